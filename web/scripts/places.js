// Where the build finds things, and how it runs other programs.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @param {string} path From the folder that holds package.json. */
export function inProject(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/**
 * What it prints. Its complaints go straight to the user.
 * @param {string} program
 * @param {string[]} given
 */
export function run(program, ...given) {
  return execFileSync(program, given, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

/**
 * The folder of the `turnwright` package that a Python imports.
 * @param {string} python
 */
export function packageFolder(python) {
  return JSON.parse(run(python, "-P", "-c", "import json, turnwright; print(json.dumps(turnwright.__path__[0]))"));
}
