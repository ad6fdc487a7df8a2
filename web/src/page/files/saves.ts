// Saved fights, as the Play view is given them.

import type { Saves } from "../bench.js";
import { checkName, kindOf } from "./names.js";
import { plainText } from "./text.js";
import type { Workspace } from "./workspace.js";

export function savesIn(workspace: Workspace): Saves {
  const { store } = workspace;
  const versions = new Map<string, string>();
  const saves: Saves = {
    list: async () => (await store.list()).filter((path) => kindOf(path) === "save"),
    async read(path) {
      const { exact, version } = await store.read(path);
      versions.set(path, version);
      return plainText(exact);
    },
    async create(wanted, text) {
      const name = wanted.replace(/(\.save)?(\.json)?$/i, ".save.json");
      checkName(name);
      const [path, version] = await workspace.createNumbered(name, text);
      versions.set(path, version);
      return path;
    },
    async write(path, text) {
      const known = versions.get(path);
      const version = known && (await store.write(path, text, known));
      if (!version) return saves.create(path, text);
      versions.set(path, version);
      return path;
    },
  };
  return saves;
}
