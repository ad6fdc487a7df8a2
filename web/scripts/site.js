// Builds the static site. Files are named by their content, so no cache can mix two versions.

import { createHash } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, html, linksTo, policy } from "./bundling.js";
import { engineFiles } from "./engine.js";
import { licenceText } from "./licence-text.js";

const HASHED = /^[0-9a-f]{12}-/;

/** @param {import("./build.js").Settings} settings */
export async function buildSite(settings) {
  const { out } = settings;
  await mkdir(out, { recursive: true });
  /** @type {string[]} */
  const files = [];

  /** @type {(name: string, content: string | Uint8Array) => Promise<string>} */
  async function ship(name, content) {
    const hashed = `${createHash("sha256").update(content).digest("hex").slice(0, 12)}-${name}`;
    await writeFile(join(out, hashed), content);
    files.push(hashed);
    return hashed;
  }

  const engine = await engineFiles(settings);
  /** @type {Record<string, string>} */
  const names = {};
  for (const [name, content] of engine.assets) names[name] = await ship(name, content);
  const { script, style, licences } = await bundle("site", { ENGINE_FILES: names });
  const links = linksTo(await ship("page.js", script), await ship("page.css", style));
  await writeFile(join(out, "LICENSES.txt"), `${licenceText(licences)}\n\n${engine.licences}`);
  await writeFile(join(out, "index.html"), await html({ head: [policy("'self'", "'self'"), ...links] }));
  await writeFile(join(out, "service-worker.js"), (await bundle("service-worker", { SITE_FILES: files })).script);
  for (const name of await readdir(out)) if (HASHED.test(name) && !files.includes(name)) await rm(join(out, name));
}
