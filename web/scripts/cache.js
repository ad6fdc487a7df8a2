// Keeps what slow steps of the build have made.

import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";

// Another build may be reading an older result, so that is kept for a while.
const KEPT_MILLISECONDS = 10 * 60 * 1000;

/**
 * The folder that `make` fills for these inputs. It is also given the folder that it last filled, if there is one.
 * @param {string} home One step's results.
 * @param {(string | Uint8Array)[]} inputs
 * @param {(folder: string, previous?: string) => Promise<void>} make
 */
export async function cached(home, inputs, make) {
  const hash = createHash("sha256");
  for (const input of inputs) hash.update(input).update("\0");
  const folder = join(home, hash.digest("hex").slice(0, 16));
  if (existsSync(folder)) return folder;

  const draft = `${home}-${randomUUID()}`;
  await Promise.all([home, draft].map((each) => mkdir(each, { recursive: true })));
  const paths = (await readdir(home)).map((name) => join(home, name));
  const older = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
  older.sort((one, other) => other.time - one.time);
  try {
    await make(draft, older[0]?.path);
    await rename(draft, folder).catch((error) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  for (const { path, time } of older.slice(1)) {
    if (time < Date.now() - KEPT_MILLISECONDS) await rm(path, { recursive: true, force: true });
  }
  return folder;
}
