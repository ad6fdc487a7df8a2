// Which files would lead somewhere else if one were renamed or dropped.

import type { Files } from "../bench.js";
import type { Page } from "../page.js";
import { folderOf, kindOf, stemOf } from "./names.js";

export interface Affected {
  /** The encounters whose `rules` is the file itself. */
  naming: string[];
  others: string[];
}

/** A name may also come to mean the file at `to`, and a file that is moved looks for others from its new folder. */
export async function affectedBy(page: Page, from: string, to?: string): Promise<Affected> {
  const { workspace } = page;
  const affected: Affected = { naming: [], others: [] };
  if (kindOf(from) === "save") return affected;
  const textOf = (path: string) => workspace.exactText(path).catch(() => "");
  const files = workspace.files.peek();
  const filesAfter = { ...files, [from]: null, ...(to && { [to]: await textOf(from) }) };
  const moved = (path: string) => (path === from ? to : path);
  const stems = [from, to ?? from].map((path) => stemOf(path.slice(folderOf(path).length)).toLowerCase());

  for (const path of workspace.paths.peek()) {
    const pathAfter = moved(path);
    if (!pathAfter || kindOf(path) === "save" || kindOf(path) === "sheet") continue;
    // To load every file would take long.
    const text = (await textOf(path)).toLowerCase();
    if (path !== from && !stems.some((stem) => text.includes(stem))) continue;
    const before = await usedBy(page, path, files);
    if (kindOf(path) === "encounter" && before.rules === from) affected.naming.push(path);
    // A file with a mistake may name others that the engine did not get to.
    else if (path !== from && !(await before.isSound())) affected.others.push(path);
    else if (before.paths.map(moved).join() !== (await usedBy(page, pathAfter, filesAfter)).paths.join())
      affected.others.push(path);
  }
  return affected;
}

/** The engine describes only encounters, so a rule file is lent one. */
async function usedBy({ engine, workspace }: Page, path: string, files: Files) {
  const encounter = kindOf(path) === "rules" ? workspace.freePath("for these rules.yaml") : path;
  const lent = encounter === path ? {} : { [encounter]: `rules: ${JSON.stringify(path)}` };
  const { uses, rules, settings } = await engine.call("editor.describe", { encounter, files: { ...files, ...lent } });
  const isSound = async () =>
    encounter === path
      ? settings !== null
      : (await engine.call("editor.check", { path, files })).problems.every((each) => each.severity !== "error");
  return { paths: uses.flatMap((each) => each.path ?? []), rules: rules?.path, isSound };
}
