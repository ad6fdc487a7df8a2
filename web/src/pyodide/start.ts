// Starting the engine, on whatever sort of thread the platform has.

import { Client, type Transport } from "../protocol/client.js";
import type { Engine } from "../protocol/index.js";
import { withLongCallsApart } from "../protocol/long-calls.js";
import { gunzipped, type AssetLoader } from "./assets.js";
import type { Listener, PythonAssets, Thread } from "./messages.js";
import { MOST_WORKERS, Siblings } from "./siblings.js";

export interface StartProgress {
  stage: "downloading" | "starting" | "ready";
  /** Of the whole start, from 0 to 1. */
  fraction: number;
}

export interface StartOptions {
  /** By default, the folder `engine` beside this script. */
  assets?: AssetLoader;
  onProgress?: (progress: StartProgress) => void;
  /** Also serve the methods of Turnwright's own page, which are no promise to other programs. */
  workbench?: boolean;
}

export interface Platform {
  cores: number;
  assets: AssetLoader;
  /** Takes a worker's code, and gives a function that starts one. */
  threadsOf(code: string): (listener: Listener) => Thread;
}

const ASSETS = ["worker.js", "python.wasm", "stdlib.zip", "libraries.zip", "turnwright.zip"] as const;
// Only for the progress bar.
const ROUGH_BYTES = 8e6;
const DOWNLOAD_SHARE = 0.6;

export async function startOn(platform: Platform, options: StartOptions = {}): Promise<Engine> {
  const { assets: load = platform.assets, onProgress, workbench = false } = options;
  const cores = Math.min(platform.cores, MOST_WORKERS);
  let received = 0;
  const count = (bytes: number) => {
    received += bytes;
    onProgress?.({ stage: "downloading", fraction: DOWNLOAD_SHARE * Math.min(received / ROUGH_BYTES, 1) });
  };
  count(0);
  const loaded = await Promise.all(ASSETS.map(async (name) => [name, await load(`${name}.gz`, count)] as const));
  const { "worker.js": code, ...assets } = Object.fromEntries(loaded);
  const newThread = platform.threadsOf(new TextDecoder().decode(await gunzipped(code!)));

  function spawn(listener: Listener): Thread {
    const thread = newThread((message) =>
      message.kind === "stderr" ? console.error(message.text) : listener(message),
    );
    thread.post({ kind: "start", assets: assets as PythonAssets, cores, workbench });
    return thread;
  }

  const starting = (share: number) =>
    onProgress?.({ stage: "starting", fraction: DOWNLOAD_SHARE + (0.95 - DOWNLOAD_SHARE) * share });
  starting(0);
  const main = new Client(workerTransport(spawn, starting));
  const engine = withLongCallsApart(main, () => new Client(workerTransport(spawn)));
  await engine.call("server.describe", {}).catch((error: unknown) => {
    engine.close();
    throw error;
  });
  onProgress?.({ stage: "ready", fraction: 1 });
  return engine;
}

function workerTransport(spawn: (listener: Listener) => Thread, starting?: (share: number) => void): Transport {
  return (receiver) => {
    const siblings = new Siblings(spawn);
    let isOpen = true;
    const close = () => {
      isOpen = false;
      thread.terminate();
      siblings.close();
    };
    const thread = spawn((message) => {
      if (!isOpen) return; // A message may already be on its way, and must not start a sibling.
      switch (message.kind) {
        case "starting":
          return starting?.(message.fraction);
        case "line":
          return receiver.line(message.line);
        case "share": {
          const { id, task, workers } = message;
          return siblings.share({ task, settle: (outcome) => thread.post({ kind: "shared", id, outcome }) }, workers);
        }
        case "drop":
          return siblings.drop();
        case "failed":
          close();
          return receiver.closed(`the engine has stopped: ${message.reason}`);
      }
    });
    return { send: (line) => thread.post({ kind: "line", line }), close };
  };
}
