// The files as this tab sees them: those that are saved, with its own drafts laid over them.

import { batch, computed, signal } from "@preact/signals";
import type { Files } from "../bench.js";
import type { Store, Stored } from "../storage/stores.js";
import { checkName, kindOf, numbered } from "./names.js";
import { laidOut, layoutOf, plainText, type Layout } from "./text.js";

export interface Draft {
  text: string;
  /** The version that it was begun from. Null for a file that has never been saved. */
  base: string | null;
  layout: Layout;
}

export type Drafts = Record<string, Draft>;

export class Workspace {
  readonly drafts = signal<Drafts>({});
  readonly store: Store;
  readonly #isOnDisk: boolean;
  readonly #listed = signal<string[]>([]);
  /** From a folder, only those that have been needed. */
  readonly #saved = signal<Record<string, Stored>>({});
  readonly #changesOnDisk = signal(0);

  readonly paths = computed(() =>
    [...new Set([...this.#listed.value, ...Object.keys(this.drafts.value)])].sort(
      (a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b),
    ),
  );
  readonly hasEdits = computed(() => Object.keys(this.drafts.value).length > 0);
  /** What the engine needs in order to see the saved files. The local server reads the disk for itself. */
  readonly savedFiles = computed<Files>(() => {
    void this.#changesOnDisk.value;
    return this.#isOnDisk ? {} : mapValues(this.#saved.value, (each) => plainText(each.exact));
  });
  readonly files = computed<Files>(() => ({
    ...this.savedFiles.value,
    ...mapValues(this.drafts.value, (each) => each.text),
  }));

  constructor(store: Store, isOnDisk: boolean) {
    this.store = store;
    this.#isOnDisk = isOnDisk;
  }

  /** Undefined until it has been loaded. */
  text(path: string): string | undefined {
    const saved = this.#saved.value[path];
    return this.drafts.value[path]?.text ?? (saved && plainText(saved.exact));
  }

  async load(path: string): Promise<string> {
    if (!this.#saved.peek()[path] && !this.drafts.peek()[path]) this.#remember(path, await this.store.read(path));
    return this.text(path)!;
  }

  /** The saved file as it is now, listed or not. Undefined if there is none. */
  async stored(path: string): Promise<Stored | undefined> {
    try {
      return await this.store.read(path);
    } catch (error) {
      if ((await this.store.list()).includes(path)) throw error;
      return undefined;
    }
  }

  /** As it would be saved. */
  async exactText(path: string): Promise<string> {
    const draft = this.drafts.peek()[path];
    return draft ? laidOut(draft.text, draft.layout) : (await this.store.read(path)).exact;
  }

  /** Takes in what other tabs and programs have done. */
  async refresh(): Promise<void> {
    const before = this.#saved.peek();
    const listed = await this.store.list();
    const wanted = this.#isOnDisk ? Object.keys({ ...before, ...this.drafts.peek() }) : listed;
    const saved: Record<string, Stored> = {};
    const read = async (path: string) => (saved[path] = await this.store.read(path));
    await Promise.allSettled(wanted.filter((path) => kindOf(path) !== "save").map(read));
    // What was loaded or saved in the meantime is newer than what was read here.
    if (this.#saved.peek() !== before) return this.refresh();
    const isSame = (path: string) => before[path]?.version === saved[path]?.version;
    batch(() => {
      const isListChanged = listed.join("\n") !== this.#listed.peek().join("\n");
      this.#listed.value = listed;
      if (!isListChanged && Object.keys({ ...before, ...saved }).every(isSame)) return;
      this.#saved.value = saved;
      this.#changesOnDisk.value++;
    });
  }

  edit(path: string, text: string): void {
    const [saved, draft] = [this.#saved.peek()[path], this.drafts.peek()[path]];
    if (saved && plainText(saved.exact) === text) return this.setDraft(path, undefined);
    this.setDraft(path, { base: saved?.version ?? null, layout: layoutOf(saved?.exact ?? ""), ...draft, text });
  }

  /** Begins a new file, which is a draft until it is saved. */
  add(path: string, exact: string): void {
    this.checkFree(path);
    this.setDraft(path, { text: plainText(exact), base: null, layout: layoutOf(exact) });
  }

  checkFree(path: string): void {
    checkName(path);
    if (this.has(path)) throw new Error(`there is already a file called \`${path}\``);
  }

  /** Some disks take no notice of letter case. */
  has(path: string): boolean {
    return this.paths.peek().some((each) => each.toLowerCase() === path.toLowerCase());
  }

  freePath(wanted: string): string {
    return this.#freePaths(wanted).next().value;
  }

  *#freePaths(wanted: string): Generator<string, never> {
    for (let number = 1; ; number++) if (!this.has(numbered(wanted, number))) yield numbered(wanted, number);
  }

  setDraft(path: string, draft: Draft | undefined): void {
    this.drafts.value = withValue(this.drafts.peek(), path, draft);
  }

  /** False if something else has changed the saved file, which is then left as it is. */
  async save(path: string): Promise<boolean> {
    const draft = this.drafts.peek()[path];
    if (!draft) return true;
    const exact = laidOut(draft.text, draft.layout);
    const version = await (draft.base
      ? this.store.write(path, draft.text, draft.base)
      : this.store.create(path, exact));
    if (!version) return false;
    batch(() => {
      // There may have been more typing meanwhile.
      const text = this.text(path) ?? draft.text;
      this.#remember(path, { exact, version });
      this.setDraft(path, text === draft.text ? undefined : { ...draft, text, base: version });
    });
    return true;
  }

  /** Never overwrites. Gives the path that was used, and the version. */
  async createNumbered(wanted: string, exact: string): Promise<[string, string]> {
    await this.refresh();
    for (const paths = this.#freePaths(wanted); ;) {
      const path = paths.next().value;
      const version = await this.store.create(path, exact);
      if (version) return this.refresh().then(() => [path, version]);
    }
  }

  #remember(path: string, stored: Stored): void {
    batch(() => {
      this.#saved.value = withValue(this.#saved.peek(), path, stored);
      if (!this.#listed.peek().includes(path)) this.#listed.value = [...this.#listed.peek(), path];
    });
  }
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

function withValue<Value>(record: Record<string, Value>, key: string, value?: Value): Record<string, Value> {
  const changed = { ...record };
  if (value === undefined) delete changed[key];
  else changed[key] = value;
  return changed;
}
