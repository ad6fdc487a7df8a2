// Where saved files are: in the local server's folder, or in the browser.

import { hasCode } from "../engine-link.js";
import { digest, laidOut, layoutOf, plainText } from "../files/text.js";
import type { Engine } from "../../protocol/index.js";
import type { Bundle } from "../host.js";
import type { Database } from "./database.js";

export interface Stored {
  /** With its own line endings and byte-order mark. */
  exact: string;
  version: string;
}

/** A change gives null or false, and changes nothing, if the name is taken or the file is not at `version`. */
export interface Store {
  list(): Promise<string[]>;
  read(path: string): Promise<Stored>;
  create(path: string, exact: string): Promise<string | null>;
  /** Keeps the file's line endings and byte-order mark. Gives its new version. */
  write(path: string, text: string, version: string): Promise<string | null>;
  remove(path: string, version: string): Promise<boolean>;
  rename(path: string, to: string): Promise<boolean>;
}

export function folderStore(engine: Engine): Store {
  const nullIfRefused = (error: unknown) => {
    if (hasCode(error, "will-not-overwrite")) return null;
    throw error;
  };
  return {
    list: async () => (await engine.call("folder.list", {})).entries.map((each) => each.path),
    async read(path) {
      const { text, exact, version } = await engine.call("folder.read", { path });
      return { exact: exact ?? text, version };
    },
    create: (path, text) => engine.call("folder.create", { path, text }).then((it) => it.version, nullIfRefused),
    write: (path, text, version) =>
      engine.call("folder.write", { path, text, version }).then((it) => it.version, nullIfRefused),
    remove: async (path, version) => !!(await engine.call("folder.remove", { path, version }).catch(nullIfRefused)),
    rename: async (path, to) => !!(await engine.call("folder.rename", { path, to }).catch(nullIfRefused)),
  };
}

/** The files of `opening` are put there on the first visit only, so that they can be dropped. */
export async function browserStore(database: Database, opening?: Bundle): Promise<Store> {
  async function replace(path: string, old: string | undefined, exact: string): Promise<string | null> {
    const version = digest(plainText(exact));
    const isDone = await database.swap<Stored>(`file/${path}`, (it) => it?.version === old, { exact, version });
    return isDone ? version : null;
  }
  const store: Store = {
    list: () => database.keys("file/"),
    async read(path) {
      const stored = await database.get<Stored>(`file/${path}`);
      if (!stored) throw new Error(`there is no file called \`${path}\``);
      return stored;
    },
    create: (path, exact) => replace(path, undefined, exact),
    async write(path, text, version) {
      const old = await database.get<Stored>(`file/${path}`);
      return old ? replace(path, version, laidOut(text, layoutOf(old.exact))) : null;
    },
    remove: (path, version) => database.swap<Stored>(`file/${path}`, (it) => it?.version === version, undefined),
    async rename(path, to) {
      const { exact, version } = await store.read(path);
      if (!(await store.create(to, exact))) return false;
      if (await store.remove(path, version)) return true;
      await store.remove(to, version);
      throw new Error(`\`${path}\` has just changed`);
    },
  };
  if (opening && !(await database.get("visited"))) {
    await Promise.all(Object.entries(opening.files).map(([path, text]) => store.create(path, text)));
    await database.put("visited", true);
  }
  return store;
}
