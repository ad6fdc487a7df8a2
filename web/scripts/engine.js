// Builds the files that a worker starts from: Pyodide, and the Python packages as bytecode.

import { copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";
import { cached } from "./cache.js";
import { licences } from "./licences.js";
import { inProject, packageFolder, run } from "./places.js";

const inPyodide = (/** @type {string} */ name) => inProject(`node_modules/pyodide/${name}`);

/**
 * Writes the engine's files and their licences into `out`, and gives Turnwright's version.
 * @param {{ python: string, out: string, cache: string }} settings
 * @returns {Promise<string>}
 */
export async function buildEngine({ python, out, cache }) {
  await Promise.all([out, cache].map((folder) => mkdir(folder, { recursive: true })));
  const { info } = JSON.parse(await readFile(inPyodide("pyodide-lock.json"), "utf8"));
  const packing = await readFile(join(packageFolder(python), "frontends/pyodide/packing.py"), "utf8");
  const sources = await mkdtemp(join(cache, "sources-"));

  /** @type {(name: string, content: Uint8Array) => Promise<void>} */
  async function ship(name, content) {
    const folder = await cached(join(cache, `${name}.gz`), [content], async (draft) =>
      writeFile(join(draft, "gz"), await promisify(gzip)(content)),
    );
    await copyFile(join(folder, "gz"), join(out, `${name}.gz`));
  }

  /** @type {(folder: string, name: string) => Promise<void>} */
  const shipFrom = async (folder, name) => ship(name, await readFile(join(folder, name)));

  async function packPython() {
    run(python, "-P", "-m", "turnwright.frontends.pyodide.sources", sources);
    const facts = JSON.parse(await readFile(join(sources, "facts.json"), "utf8"));
    const wheel = join(await cached(join(cache, "rpds"), [JSON.stringify(info)], downloadRpds), "rpds.zip");

    const inputs = [inPyodide("package.json"), join(sources, "libraries.zip"), wheel].map((path) => readFile(path));
    const imports = JSON.stringify(facts.imports);
    const libraries = await cached(
      join(cache, "libraries"),
      [packing, imports, ...(await Promise.all(inputs))],
      async (draft) => {
        const given = { "libraries.zip": join(sources, "libraries.zip"), "rpds.zip": wheel };
        await runPacking(`pack_libraries(Path("/tmp"), ${imports})`, given, draft, ["stdlib.zip", "libraries.zip"]);
      },
    );
    // Bytecode and parse tables are of use only with the libraries that they were made by, so they are kept with those.
    const own = await cached(
      join(libraries, "turnwright"),
      [await readFile(join(sources, "turnwright.zip"))],
      async (draft, previous) => {
        const given = {
          "libraries.zip": join(libraries, "libraries.zip"),
          "turnwright.zip": join(sources, "turnwright.zip"),
          ...(previous && { "previous.zip": join(previous, "turnwright.zip") }),
        };
        await runPacking(`pack_turnwright(Path("/tmp"))`, given, draft, ["turnwright.zip"], libraries);
      },
    );
    await Promise.all([
      shipFrom(libraries, "stdlib.zip"),
      shipFrom(libraries, "libraries.zip"),
      shipFrom(own, "turnwright.zip"),
      writeFile(join(out, "LICENSES.txt"), await licences(facts.licences, wheel)),
    ]);
    return facts.version;
  }

  /** jsonschema needs this one package of native code. @param {string} folder */
  async function downloadRpds(folder) {
    const platform = ["--platform", `pyemscripten_${info.abi_version}_${info.arch}`, "--python-version", info.python];
    const flags = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary", ":all:", "--dest", folder];
    run(python, "-P", "-m", "pip", "download", ...platform, ...flags, "rpds-py");
    const [name = ""] = await readdir(folder);
    await rename(join(folder, name), join(folder, "rpds.zip"));
  }

  /**
   * Calls a function of packing.py in Pyodide, with files copied in and out of its /tmp.
   * @param {string} call
   * @param {Record<string, string>} given
   * @param {string} folder
   * @param {string[]} made
   * @param {string} [libraries] With these, Python starts sooner.
   */
  async function runPacking(call, given, folder, made, libraries) {
    const pyodide = await loadPyodide({
      stdLibURL: libraries && join(libraries, "stdlib.zip"),
      // Bytecode is much smaller if it notes only lines, and not columns.
      env: { PYTHONNODEBUGRANGES: "1" },
    });
    for (const [name, path] of Object.entries(given)) pyodide.FS.writeFile(`/tmp/${name}`, await readFile(path));
    pyodide.runPython(`${packing}\n${call}`, { filename: "packing.py" });
    for (const name of made) await writeFile(join(folder, name), pyodide.FS.readFile(`/tmp/${name}`));
  }

  try {
    const [version] = await Promise.all([
      packPython(),
      readFile(inPyodide("pyodide.asm.wasm")).then((wasm) => ship("python.wasm", wasm)),
      bundleWorker(info).then((code) => ship("worker.js", code)),
    ]);
    return version;
  } finally {
    await rm(sources, { recursive: true });
  }
}

/**
 * The same files in memory, for a build that names or packs them in its own way.
 * @param {{ python: string, cache: string }} settings
 */
export async function engineFiles({ python, cache }) {
  await mkdir(cache, { recursive: true });
  const out = await mkdtemp(join(cache, "engine-"));
  try {
    await buildEngine({ python, out, cache });
    const names = (await readdir(out)).filter((name) => name.endsWith(".gz")).sort();
    const read = names.map(async (name) => /** @type {const} */ ([name, await readFile(join(out, name))]));
    return { assets: await Promise.all(read), licences: await readFile(join(out, "LICENSES.txt"), "utf8") };
  } finally {
    await rm(out, { recursive: true });
  }
}

/** @param {object} info What Pyodide's lock file says of Pyodide itself. */
async function bundleWorker(info) {
  const { outputFiles } = await build({
    entryPoints: [inProject("src/pyodide/worker.ts")],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    write: false,
    // Pyodide is told that it is never in Node, so it has no use for these.
    external: ["node:*", "ws"],
    define: {
      process: "undefined",
      "globalThis.process": "undefined",
      "import.meta.url": '"file:///"',
      PYODIDE_INFO: JSON.stringify(info),
    },
    logLevel: "error",
  });
  return Buffer.concat(outputFiles.map((file) => file.contents));
}
