// The engine in a browser's workers.

import type { Engine } from "../protocol/index.js";
import { assetsAt } from "./assets.js";
import type { FromWorker } from "./messages.js";
import { startOn, type Platform, type StartOptions } from "./start.js";

export * from "../protocol/index.js";
export { assetsAt, assetsInPage, type AssetLoader } from "./assets.js";
export type { StartOptions, StartProgress } from "./start.js";

const threadsOf: Platform["threadsOf"] = (code) => {
  // A page that is opened as a file cannot start a module worker from a blob.
  const url =
    location.protocol === "file:"
      ? `data:text/javascript,${encodeURIComponent(code)}`
      : URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return (listener) => {
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = (event: MessageEvent<FromWorker>) => listener(event.data);
    worker.onerror = (event) => listener({ kind: "failed", reason: event.message || "a worker could not start" });
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  };
};

export function startEngine(options?: StartOptions): Promise<Engine> {
  const assets: Platform["assets"] = (...given) => assetsAt(new URL("engine", import.meta.url))(...given);
  return startOn({ cores: navigator.hardwareConcurrency || 1, assets, threadsOf }, options);
}
