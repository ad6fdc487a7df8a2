// What files may be called.

import type { FileKind } from "../../generated/workbench.js";

const KINDS: [FileKind, RegExp][] = [
  ["rules", /\.rules$/i],
  ["save", /\.save\.json$/i],
  ["encounter", /\.(ya?ml|json)$/i],
  ["sheet", /\.[ct]sv$/i],
];
const LONGEST_PATH = 200;
// As far down as the local server lists.
const MOST_FOLDERS = 2;

export const SUFFIXES = ".rules,.yaml,.yml,.json,.csv,.tsv";

export const kindOf = (path: string) => KINDS.find(([, suffix]) => suffix.test(path))?.[0];
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
export const isTooDeep = (path: string) => path.split("/").length > MOST_FOLDERS + 1;
export const stemOf = (path: string) => path.replace(/(\.save)?\.\w+$/i, "");

/** One bad path among a call's `files` would have the engine refuse every call, so none is let in. */
export function checkName(path: string): void {
  if (!kindOf(path)) throw new Error(`\`${path.slice(0, 80)}\` must end in one of ${SUFFIXES.replaceAll(",", ", ")}`);
  const isOdd = /[\p{Cc}\p{Cs}\\:]/u.test(path) || path.split("/").some((part) => !part || part.startsWith("."));
  if (isOdd || new Blob([path]).size > LONGEST_PATH)
    throw new Error(`\`${path.slice(0, 80)}\` cannot be a file's name`);
  if (isTooDeep(path))
    throw new Error(`\`${path}\` is more than ${MOST_FOLDERS} folders down, where no file is listed`);
}

/** `duel.yaml`, `duel-2.yaml` and so on. */
export function numbered(path: string, number: number): string {
  const stem = stemOf(path);
  return number === 1 ? path : `${stem}-${number}${path.slice(stem.length)}`;
}

/** The deepest folder that holds them all. */
export function commonFolder(paths: string[]): string {
  let folder = folderOf(paths[0] ?? "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

/** How the file at `from` names the one at `path`. */
export function relativePath(from: string, path: string): string {
  const { length } = commonFolder([from, path]);
  return "../".repeat(from.slice(length).split("/").length - 1) + path.slice(length);
}
