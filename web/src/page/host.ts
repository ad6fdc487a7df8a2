// What an entry tells the page about where it runs.

import type { Engine } from "../protocol/index.js";
import type { StartProgress } from "../pyodide/start.js";

/** An encounter and the files that it uses, by path. Bundled files are left out. */
export interface Bundle {
  encounter: string;
  files: Record<string, string>;
}

export interface Host {
  /**
   * Is called again whenever the engine is lost. For the local server, give a bare `Client` on a socket: the page waits
   * for its first answer. For Pyodide, pass `workbench: true`.
   */
  startEngine(onProgress: (progress: StartProgress) => void): Engine | Promise<Engine>;
  /** Where files are: in the local server's folder, or in the browser. */
  store: "folder" | "browser";
  /** What a browser's store begins with. The site gives `SAMPLE` from sample.ts, and a published fight its own files. */
  opening?: Bundle;
  /** Opens on Play, with the rules reference beside it. Its work is kept apart from that of any other address. */
  published?: boolean;
}
