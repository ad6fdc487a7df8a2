// A worker's own code. It starts Python from the bytes that it is sent, and fetches nothing.

import { unzipSync } from "fflate";
import { loadPyodide, type PyodideConfig } from "pyodide";
import type { PyCallable } from "pyodide/ffi";
// @ts-expect-error It has no types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { gunzipped, type Bytes } from "./assets.js";
import type { FromWorker, Start, ToWorker } from "./messages.js";

/** The `info` of Pyodide's lock file, which the build fills in. */
declare const PYODIDE_INFO: object;

interface Python {
  answer(line: string): unknown;
  doTask(task: Bytes): Bytes;
}

const post = (message: FromWorker) => postMessage(message);
const shared = new Map<number, (outcome?: Bytes) => void>();
let lastId = 0;

function share(task: Bytes, workers: number): Promise<Bytes | undefined> {
  post({ kind: "share", id: ++lastId, task, workers });
  return new Promise((resolve) => shared.set(lastId, resolve));
}

async function startPython({ assets, cores, workbench }: Start): Promise<Python> {
  const [wasm, stdlib, ...packages] = await Promise.all(
    (["python.wasm", "stdlib.zip", "libraries.zip", "turnwright.zip"] as const).map((name) => gunzipped(assets[name])),
  );
  // Pyodide takes these two only from addresses, and waits for ever if it cannot compile the first.
  const headers = { "content-type": "application/wasm" };
  globalThis.fetch = (url) =>
    Promise.resolve(new Response((url as URL).href.endsWith(".wasm") ? wasm : stdlib, { headers }));
  const compiled = WebAssembly.compile(wasm!);
  const [pyodide] = await Promise.all([
    loadPyodide({
      indexURL: "file:///",
      lockFileContents: JSON.stringify({ info: PYODIDE_INFO, packages: {} }),
      createPyodideModule: createPyodideModule as PyodideConfig["createPyodideModule"],
      // In Node, what a worker prints itself is lost if the program then ends.
      stderr: (text) => post({ kind: "stderr", text }),
    }),
    compiled,
  ]);
  post({ kind: "starting", fraction: 0.6 });

  const site = pyodide.runPython("import site; site.getsitepackages()[0]") as string;
  for (const [name, content] of packages.flatMap((archive) => Object.entries(unzipSync(archive)))) {
    const path = `${site}/${name}`;
    // The parse table is trusted only in a private folder.
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")), 0o700);
    pyodide.FS.writeFile(path, content);
  }
  pyodide.runPython(`
    import importlib
    importlib.invalidate_caches()
    importlib.import_module("turnwright.frontends.pyodide.preparing").prepare("${site}")
  `);
  const module = pyodide.pyimport("turnwright.frontends.pyodide.worker") as {
    Server: (host: object) => { answer: PyCallable };
    do_task: Python["doTask"];
  };
  const send = (line: string) => post({ kind: "line", line });
  const server = module.Server({ cores, workbench, send, share, drop: () => post({ kind: "drop" }) });
  post({ kind: "starting", fraction: 1 });
  const canSuspend = "Suspending" in WebAssembly;
  return {
    answer: (line): unknown => (canSuspend ? server.answer.callPromising(line) : server.answer(line)),
    doTask: module.do_task,
  };
}

let python: Python;
let queue = Promise.resolve();

async function carryOut(message: ToWorker): Promise<void> {
  if (message.kind === "start") python = await startPython(message);
  if (message.kind === "line") await python.answer(message.line);
  if (message.kind === "task") post({ kind: "done", outcome: python.doTask(message.task) });
}

globalThis.onmessage = ({ data: message }: MessageEvent<ToWorker>) => {
  if (message.kind === "shared") {
    // Python is waiting for this in the middle of a request, so it cannot join the queue.
    shared.get(message.id)?.(message.outcome);
    shared.delete(message.id);
  } else {
    queue = queue.then(() => carryOut(message)).catch((error) => post({ kind: "failed", reason: String(error) }));
  }
};
