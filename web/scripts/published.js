// Builds the one file that `turnwright publish` fills in, at `{{title}}` and `{{fight}}`.

import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, html, policy } from "./bundling.js";
import { engineFiles } from "./engine.js";
import { licenceText } from "./licence-text.js";

/** @param {import("./build.js").Settings} settings */
export async function buildPublished(settings) {
  const [engine, { script, style, licences }] = await Promise.all([engineFiles(settings), bundle("published")]);
  // esbuild escapes `</script`, but after this a `<script` would still hide the element's end.
  const inline = script.replaceAll("<!--", "\\x3C!--");
  const hash = createHash("sha256").update(inline).digest("base64");
  const page = await html({
    title: "{{title}}",
    head: [
      policy("", `'sha256-${hash}'`),
      '<script type="application/json" id="fight">{{fight}}</script>',
      `<style>${style}</style>`,
      ...engine.assets.map(
        ([name, bytes]) => `<script type="application/gzip" data-asset="${name}">${bytes.toString("base64")}</script>`,
      ),
      `<script type="module">${inline}</script>`,
      `<script type="text/plain" id="licences">\n${licenceText(licences)}\n\n${engine.licences}</script>`,
    ],
  });
  await mkdir(settings.out, { recursive: true });
  await writeFile(join(settings.out, "template.html"), page);
}
