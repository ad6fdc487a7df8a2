// The engine in a browser's workers.

import type { Engine } from "../protocol/index.js";
import type { AssetLoader } from "./assets.js";

export { assetsAt, assetsInPage, type AssetLoader } from "./assets.js";

export interface StartProgress {
  stage: "downloading" | "starting" | "ready";
  /** Of the whole start, from 0 to 1. */
  fraction: number;
}

export interface StartOptions {
  assets: AssetLoader;
  onProgress?: (progress: StartProgress) => void;
}

export function startEngine(options: StartOptions): Promise<Engine> {
  return Promise.reject(new Error(`not built yet: ${options.assets.name}`));
}
