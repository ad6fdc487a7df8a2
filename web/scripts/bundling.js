// Makes one of src/entries/ into a script and a style sheet, and writes the HTML around them.

import { readdir, readFile } from "node:fs/promises";
import { build } from "esbuild";
import { inProject } from "./places.js";

/**
 * src/generated/ holds only types, so a user's build can do without it and its generator.
 * @type {import("esbuild").Plugin}
 */
const withoutTypes = {
  name: "without-types",
  setup(builder) {
    builder.onResolve({ filter: /\.\.\/generated\// }, ({ path }) => ({ path, namespace: "types" }));
    builder.onLoad({ filter: /./, namespace: "types" }, () => ({ contents: "" }));
  },
};

/**
 * `licences` are those of the libraries that ended up in it.
 * @param {string} entry
 * @param {Record<string, unknown>} [constants] Values for the names that the entry declares.
 */
export async function bundle(entry, constants = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: inProject(""),
    entryPoints: [`src/entries/${entry}.ts`],
    outdir: "unwritten",
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".svg": "dataurl", ".png": "dataurl", ".woff2": "dataurl" },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    plugins: [withoutTypes],
    logLevel: "error",
  });
  const text = (/** @type {string} */ suffix) => outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? "";
  return { script: text(".js"), style: text(".css"), licences: await licencesOf(Object.keys(metafile.inputs)) };
}

/** @param {string[]} inputs */
async function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  /** @type {Record<string, string>} */
  const texts = { Turnwright: await readFile(inProject("../LICENSE"), "utf8") };
  for (const folder of [...folders].sort()) {
    const file = (await readdir(inProject(folder))).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    texts[folder.replace(/^.*node_modules\//, "")] = await readFile(inProject(`${folder}/${file}`), "utf8");
  }
  return texts;
}

/** @param {{ title?: string, head: string[] }} parts */
export async function html({ title = "Turnwright", head }) {
  const page = await readFile(inProject("src/entries/page.html"), "utf8");
  return page.replace("{title}", title).replace("<!-- head -->", () => head.join("\n"));
}

/** @type {(script: string, style: string) => string[]} */
export const linksTo = (script, style) => [
  `<link rel="stylesheet" href="${style}" />`,
  `<script type="module" src="${script}"></script>`,
  '<link rel="license" href="LICENSES.txt" />',
];

/**
 * Lets a page run Python in a worker, and ask nothing of another origin.
 * @param {string} own Where its other files come from.
 * @param {string} scripts
 */
export function policy(own, scripts) {
  const rules = [
    `default-src ${own} data: blob:`,
    `script-src ${scripts} 'wasm-unsafe-eval'`,
    `worker-src ${own} data: blob:`,
    `style-src ${own} 'unsafe-inline'`,
    "object-src 'none'; base-uri 'none'; form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${rules.join("; ")}" />`;
}
