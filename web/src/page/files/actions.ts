// What the user can do to files. Whatever would lose an edit asks first, or can be undone.

import { batch } from "@preact/signals";
import { LARGEST_SAVE } from "../bench.js";
import type { Page } from "../page.js";
import { attempt, confirm, notify, offerUndo } from "../shell/messages.js";
import { checkName, folderOf, kindOf, relativePath } from "./names.js";
import { own } from "./opened.js";
import { laidOut } from "./text.js";
import { affectedBy } from "./users.js";

// Well over the engine's own limit, which explains itself. This only keeps the page alive.
const LARGEST_FILE = 1_000_000;

let saving = Promise.resolve();

/** One at a time, or a second press would take the first one's write for someone else's. */
export function saveAll(page: Page): Promise<void> {
  return (saving = saving.then(async () => {
    for (const path of Object.keys(page.workspace.drafts.peek())) await attempt(() => save(page, path));
  }));
}

async function save(page: Page, path: string): Promise<void> {
  const { workspace } = page;
  if (await workspace.save(path)) return;
  await workspace.refresh();
  const theirs = await workspace.stored(path);
  const answer = await confirm({
    title: `\`${path}\` has been ${theirs ? "changed" : "moved or deleted"}`,
    text: "Another tab or program did that after you began to edit it.",
    answers: theirs ? ["Keep both", "Replace it with mine", "Discard mine"] : ["Save it again"],
  });
  const draft = workspace.drafts.peek()[path];
  if (!answer || !draft) return;
  if (answer === "Discard mine") return discard(page, path);
  if (answer === "Keep both") {
    const [copy] = await workspace.createNumbered(path, laidOut(draft.text, draft.layout));
    workspace.setDraft(path, undefined);
    return notify(`Your version is saved as \`${copy}\`.`);
  }
  workspace.setDraft(path, { ...draft, base: theirs?.version ?? null });
  await save(page, path);
}

export async function discard(page: Page, path: string): Promise<void> {
  const { workspace, opened } = page;
  const draft = workspace.drafts.peek()[path];
  await workspace.refresh();
  workspace.setDraft(path, undefined);
  offerUndo(`Your edits to \`${path}\` are discarded.`, () => {
    const newer = workspace.drafts.peek()[path];
    workspace.setDraft(path, draft);
    if (newer) offerUndo("They took the place of your newer edits.", () => workspace.setDraft(path, newer));
  });
  if (!workspace.has(path)) await opened.forget(path);
}

/** A file of the same name as a draft that was never saved is someone else's. */
async function savedAs({ workspace }: Page, path: string) {
  await workspace.refresh();
  return workspace.drafts.peek()[path]?.base === null ? undefined : workspace.stored(path);
}

const listed = (paths: string[]) => new Intl.ListFormat("en-GB").format(paths.map((path) => `\`${path}\``));
const warning = (paths: string[]) =>
  paths.length ? `A name in ${listed(paths)} may then mean another file, such as a bundled one, or none.` : "";

export async function drop(page: Page, path: string): Promise<void> {
  const { workspace, opened, host } = page;
  const stored = await savedAs(page, path);
  const { naming, others } = await affectedBy(page, path);
  const text = warning([...naming, ...others]);
  const where = host.store === "folder" ? "the folder" : "this browser";
  const title = stored ? `Delete \`${path}\` from ${where}?` : `Drop \`${path}\`?`;
  if ((stored || text) && !(await confirm({ title, text, answers: [stored ? "Delete" : "Drop"] }))) return;
  const draft = workspace.drafts.peek()[path];
  if (stored && !(await workspace.store.remove(path, stored.version))) throw new Error(`\`${path}\` has just changed`);
  workspace.setDraft(path, undefined);
  await workspace.refresh();
  offerUndo(`\`${path}\` is dropped.`, async () => {
    const [back] = stored ? await workspace.createNumbered(path, stored.exact) : [workspace.freePath(path)];
    workspace.setDraft(back, draft);
    if (kindOf(back) !== "save") await opened.open(back);
  });
  void attempt(() => opened.forget(path));
}

export async function rename(page: Page, from: string, to: string, isUndo = false): Promise<void> {
  const { workspace, opened } = page;
  workspace.checkFree(to);
  if (kindOf(to) !== kindOf(from))
    throw new Error(`\`${to}\` would be another kind of file, so keep the name's ending`);
  const stored = await savedAs(page, from);
  const { naming, others } = await affectedBy(page, from, to);
  const toSave = stored ? naming.filter((path) => workspace.drafts.peek()[path]?.base !== null) : [];
  const text = [
    naming.length ? `The new name will be written into ${listed(naming)}.` : "",
    toSave.length ? `That saves ${listed(toSave)}, with any other edits.` : "",
    warning(others),
  ]
    .join(" ")
    .trim();
  const asks = isUndo ? toSave.some((path) => workspace.drafts.peek()[path]) : text;
  if (asks && !(await confirm({ title: `Rename \`${from}\` to \`${to}\`?`, text, answers: ["Rename"] }))) return;
  if (stored && !(await workspace.store.rename(from, to))) throw new Error(`there is already a file called \`${to}\``);
  batch(() => {
    const draft = workspace.drafts.peek()[from];
    workspace.setDraft(to, draft && !stored ? { ...draft, base: null } : draft);
    workspace.setDraft(from, undefined);
    if (opened.encounter.peek() === from) opened.encounter.value = to;
    opened.uses.value = opened.uses.peek().map((each) => (each.path === from ? own(to) : each));
  });
  await workspace.refresh();
  if (opened.shown.peek()?.path === from) await opened.show(own(to));
  for (const path of naming)
    await attempt(async () => {
      await setIn(page, path, "rules", relativePath(path, to));
      if (toSave.includes(path)) await save(page, path);
    });
  offerUndo(`\`${from}\` is now \`${to}\`.`, () => rename(page, to, from, true));
}

export async function importFiles({ workspace, opened }: Page, chosen: File[]): Promise<void> {
  const added: string[] = [];
  const take = async (file: File) => {
    checkName(file.name);
    const isSave = kindOf(file.name) === "save";
    const most = isSave ? LARGEST_SAVE : LARGEST_FILE;
    if (file.size > most) throw new Error(`\`${file.name}\` has more than ${most.toLocaleString("en")} bytes`);
    const exact = decode(file.name, await file.arrayBuffer());
    if (isSave) return notify(`Open \`${(await workspace.createNumbered(file.name, exact))[0]}\` from Play.`);
    const path = workspace.freePath(file.name);
    workspace.add(path, exact);
    added.push(path);
    if (path !== file.name) notify(`There is already a \`${file.name}\`, so this one is \`${path}\`.`);
  };
  for (const file of chosen) await attempt(() => take(file));
  const first = (kind: string) => added.find((path) => kindOf(path) === kind);
  const [encounter, any] = [first("encounter"), first("rules") ?? added[0]];
  if (encounter && first("rules")) await opened.openTogether(encounter, added);
  else if (encounter ?? any) await opened.open((encounter ?? any)!);
}

function decode(name: string, bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`\`${name}\` is not UTF-8 text, so save it as that and import it again`);
  }
}

export async function copyFromGallery({ engine, workspace, opened }: Page, ruleset: string, whole: boolean) {
  const { rules, encounter } = await engine.call("gallery.new", { ruleset, whole, files: workspace.files.peek() });
  batch(() => [rules, encounter].forEach((file) => workspace.add(file.path, file.text)));
  await opened.openTogether(encounter.path, [rules.path]);
  notify(`\`${rules.path}\` and \`${encounter.path}\` are yours to edit. Save them, or drop them under Files.`);
}

/** A file that has a bundled one's name stands in for it, for the encounters beside it. */
export async function copyBundled({ workspace, opened }: Page, bundled: string): Promise<void> {
  const path = folderOf(opened.encounter.peek() ?? "") + bundled;
  workspace.add(path, opened.shownText.peek() ?? "");
  await opened.show(own(path));
}

export async function makeEncounter({ engine, workspace, opened }: Page, rules: string): Promise<void> {
  const { path, text } = await engine.call("gallery.encounter", { rules, files: workspace.files.peek() });
  workspace.add(path, text);
  await opened.openTogether(path, [rules]);
}

/** Replaces a file's text by what the engine makes of it, and starts again if there was typing meanwhile. */
export async function rewrite(page: Page, path: string, change: (text: string) => Promise<{ text: string }>) {
  for (;;) {
    const before = await page.workspace.load(path);
    const { text } = await change(before);
    if (page.workspace.text(path) !== before) continue;
    page.workspace.edit(path, text);
    return text !== before;
  }
}

export async function setInEncounter(page: Page, key: string, value: string | number | boolean): Promise<void> {
  const path = page.opened.encounter.peek();
  if (path) await setIn(page, path, key, value);
}

function setIn(page: Page, path: string, key: string, value: string | number | boolean) {
  return rewrite(page, path, (text) => page.engine.call("editor.set", { text, key, value }));
}
