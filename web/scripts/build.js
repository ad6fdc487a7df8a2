// The build's command line: node scripts/build.js TARGET [--python PATH] [--out FOLDER] [--cache FOLDER] [--no-types]

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { inProject, packageFolder } from "./places.js";

/** @typedef {{ python: string, out: string, cache: string }} Settings */

// Each is imported only when it is asked for. So is the generator of types, which a user's build lacks.
/** @type {Record<string, (settings: Settings) => Promise<unknown>>} */
const TARGETS = {
  types: async () => {},
  engine: async (settings) => (await import("./engine.js")).buildEngine(settings),
  package: async (settings) => (await import("./package.js")).buildPackage(settings),
  page: async (settings) => (await import("./page.js")).buildPage(settings),
  site: async (settings) => (await import("./site.js")).buildSite(settings),
  published: async (settings) => (await import("./published.js")).buildPublished(settings),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string" },
    out: { type: "string" },
    cache: { type: "string" },
    "no-types": { type: "boolean" },
  },
});
const [name = ""] = positionals;
const target = TARGETS[name];
if (!target) {
  console.error(`Name one of these to build: ${Object.keys(TARGETS).join(", ")}`);
  process.exit(2);
}
const python = values.python ?? [inProject("../.venv/bin/python")].find(existsSync) ?? "python3";
try {
  if (!values["no-types"]) {
    const { writeProtocolTypes } = await import("./protocol-types.js");
    await writeProtocolTypes(join(packageFolder(python), "schemas"), inProject("src/generated"));
  }
  await target({
    python,
    out: resolve(values.out ?? inProject(`build/${name}`)),
    cache: resolve(values.cache ?? inProject("node_modules/.cache/turnwright")),
  });
} catch (error) {
  // Node would also print the line that threw, which in Pyodide is a megabyte long.
  console.error(error instanceof Error ? error.stack : error);
  process.exit(1);
}
