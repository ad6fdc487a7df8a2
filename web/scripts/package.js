// Lays out the JavaScript package, ready for `npm pack`.

import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { buildEngine } from "./engine.js";
import { inProject, run } from "./places.js";

const ENTRIES = ["browser", "node"].map((name) => inProject(`src/pyodide/${name}.ts`));

/** @param {{ python: string, out: string, cache: string }} settings */
export async function buildPackage({ python, out, cache }) {
  const version = await buildEngine({ python, out: join(out, "engine"), cache });
  await build({
    entryPoints: ENTRIES,
    outdir: out,
    bundle: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
  });
  const declarations = ["--declaration", "--emitDeclarationOnly", "--noCheck", "--ignoreConfig", "--strict"];
  const places = ["--rootDir", inProject("src"), "--outDir", join(out, "types"), inProject("src/pyodide/browser.ts")];
  run(process.execPath, inProject("node_modules/typescript/bin/tsc"), ...declarations, ...places);
  await copyFile(inProject("../LICENSE"), join(out, "LICENSE"));
  await copyFile(inProject("../docs/javascript.md"), join(out, "README.md"));
  const manifest = {
    name: "turnwright",
    version,
    description: "The timing rules of tabletop combat, in a browser or in Node, with no Python installed",
    license: "MIT AND MPL-2.0 AND Python-2.0.1",
    type: "module",
    engines: { node: ">=18.18" },
    exports: {
      ".": { types: "./types/pyodide/browser.d.ts", node: "./node.js", default: "./browser.js" },
      "./engine/*": "./engine/*",
    },
  };
  await writeFile(join(out, "package.json"), JSON.stringify(manifest, null, 2));
}
