// What passes between a worker and the thread that started it.

import type { Bytes } from "./assets.js";

export type PythonAssets = Record<"python.wasm" | "stdlib.zip" | "libraries.zip" | "turnwright.zip", Bytes>;

export interface Start {
  kind: "start";
  assets: PythonAssets;
  cores: number;
  workbench: boolean;
}

export type ToWorker =
  | Start
  | { kind: "line"; line: string }
  | { kind: "task"; task: Bytes }
  /** The answer to `share`. It has no outcome if the task was dropped, or its worker was lost. */
  | { kind: "shared"; id: number; outcome?: Bytes };

export type FromWorker =
  | { kind: "starting"; fraction: number }
  | { kind: "line"; line: string }
  | { kind: "share"; id: number; task: Bytes; workers: number }
  | { kind: "drop" }
  | { kind: "stderr"; text: string }
  | { kind: "done"; outcome: Bytes }
  | { kind: "failed"; reason: string };

export interface Thread {
  post(message: ToWorker): void;
  terminate(): void;
}

export type Listener = (message: FromWorker) => void;
