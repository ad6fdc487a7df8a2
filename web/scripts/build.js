// The build's command line: node scripts/build.js TARGET [--python PATH]

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { writeProtocolTypes } from "./protocol-types.js";

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const { values } = parseArgs({
  allowPositionals: true,
  options: { python: { type: "string", default: here("../../.venv/bin/python") } },
});
const code = "import turnwright.schemas as it; print(it.__path__[0])";
const schemas = execFileSync(values.python ?? "", ["-c", code], { encoding: "utf8" }).trim();
await writeProtocolTypes(schemas, here("../src/generated/protocol.ts"));
