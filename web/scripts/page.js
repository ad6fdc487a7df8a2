// Builds the page that `turnwright web` serves, which has no Pyodide.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, html, linksTo } from "./bundling.js";
import { licenceText } from "./licence-text.js";

/** @param {{ out: string }} settings */
export async function buildPage({ out }) {
  const { script, style, licences } = await bundle("local");
  await mkdir(out, { recursive: true });
  await writeFile(join(out, "page.js"), script);
  await writeFile(join(out, "page.css"), style);
  await writeFile(join(out, "LICENSES.txt"), licenceText(licences));
  await writeFile(join(out, "index.html"), await html({ head: linksTo("page.js", "page.css") }));
}
