// The engine in Node's worker threads.

import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Engine } from "../protocol/index.js";
import { startOn, type Platform, type StartOptions } from "./start.js";

export * from "../protocol/index.js";
export { assetsAt, assetsInPage, type AssetLoader } from "./assets.js";
export type { StartOptions, StartProgress } from "./start.js";

// The thread poses as a browser's worker, so one build of Pyodide serves both, and Python sees none of the host's files.
const AS_WEB_WORKER = `
const { parentPort } = await import("node:worker_threads");
globalThis.crypto ??= (await import("node:crypto")).webcrypto;
globalThis.self = globalThis;
globalThis.WorkerGlobalScope = Object;
globalThis.location = new URL("file:///");
globalThis.postMessage = (message) => parentPort.postMessage(message);
parentPort.on("message", (data) => globalThis.onmessage({ data }));
`;

const threadsOf: Platform["threadsOf"] = (code) => (listener) => {
  // The host's own flags, such as --input-type, are not meant for this code.
  const worker = new Worker(`(async () => {${AS_WEB_WORKER}${code}\n})()`, { eval: true, execArgv: [] });
  worker.on("message", listener);
  worker.on("error", (error) => listener({ kind: "failed", reason: error.message }));
  return { post: (message) => worker.postMessage(message), terminate: () => void worker.terminate() };
};

export function startEngine(options?: StartOptions): Promise<Engine> {
  const assets = async (name: string) => new Uint8Array(await readFile(new URL(`engine/${name}`, import.meta.url)));
  return startOn({ cores: availableParallelism(), assets, threadsOf }, options);
}
