// Which encounter is open, which file the editor shows, and going to a place in one.

import { batch, computed, signal } from "@preact/signals";
import type { Place, UsedFile } from "../../generated/workbench.js";
import type { Engine } from "../../protocol/index.js";
import { revealEditor } from "../shell/layout.js";
import { notify } from "../shell/messages.js";
import { kindOf, stemOf } from "./names.js";
import type { Workspace } from "./workspace.js";

/** One of the user's files, or a bundled one. */
export type FileName = Pick<UsedFile, "path" | "bundled">;

export const own = (path: string): FileName => ({ path, bundled: null });
export const nameOf = (file: FileName) => file.path ?? file.bundled ?? "";
export const isSameFile = (a?: FileName | null, b?: FileName | null) =>
  !!a && !!b && a.path === b.path && a.bundled === b.bundled;

const MOST_ENCOUNTERS_TRIED = 20;

export class Opened {
  readonly encounter = signal<string | null>(null);
  readonly shown = signal<FileName | null>(null);
  /** The files that the encounter uses, as last seen. Its rules come first. */
  readonly uses = signal<FileName[]>([]);
  /** What the editor is to select. It clears this once it has. */
  readonly target = signal<{ from: number; to: number } | null>(null);
  readonly #bundledTexts = signal<Record<string, string>>({});
  readonly #engine: Engine;
  readonly #workspace: Workspace;

  readonly shownText = computed(() => {
    const file = this.shown.value;
    return file?.path ? this.#workspace.text(file.path) : this.#bundledTexts.value[file?.bundled ?? ""];
  });

  constructor(engine: Engine, workspace: Workspace) {
    this.#engine = engine;
    this.#workspace = workspace;
  }

  async show(file: FileName): Promise<string> {
    const text = file.path ? await this.#workspace.load(file.path) : await this.#bundledText(nameOf(file));
    if (!isSameFile(file, this.shown.peek())) this.shown.value = { path: file.path, bundled: file.bundled };
    return text;
  }

  /** Opens files that belong together, with no need of the engine. */
  async openTogether(encounter: string, paths: string[]): Promise<void> {
    const rules = paths.filter((path) => kindOf(path) === "rules");
    batch(() => {
      this.encounter.value = encounter;
      this.uses.value = [...new Set([...rules, encounter, ...paths])].map(own);
    });
    await this.show(own(rules[0] ?? encounter));
  }

  /** Shows a file, and opens the encounter that goes with it. */
  async open(path: string): Promise<void> {
    await this.show(own(path));
    const current = this.encounter.peek();
    if (kindOf(path) === "sheet" || this.uses.peek().some((each) => each.path === path)) return;
    const found = kindOf(path) === "rules" ? await this.#encounterUsing(path) : await this.#itselfOr(current, path);
    if (found === current || this.shown.peek()?.path !== path) return;
    batch(() => {
      this.encounter.value = found;
      this.uses.value = [];
    });
  }

  /** For a tab with nothing open. */
  async openAnything(): Promise<void> {
    const paths = this.#workspace.paths.peek();
    const [rules, encounter] = ["rules", "encounter"].map((kind) => paths.find((path) => kindOf(path) === kind));
    if (rules ?? encounter) await this.open((rules ?? encounter)!);
  }

  /** Lets go of a file that is no longer there. */
  async forget(path: string): Promise<void> {
    batch(() => {
      this.uses.value = this.encounter.peek() === path ? [] : this.uses.peek().filter((each) => each.path !== path);
      if (this.encounter.peek() === path) this.encounter.value = null;
      if (this.shown.peek()?.path === path) this.shown.value = null;
    });
    const encounter = this.encounter.peek();
    if (!this.shown.peek()) await (encounter ? this.show(own(encounter)) : this.openAnything());
  }

  async showPlace(place: Place): Promise<void> {
    await this.show(place);
    revealEditor();
    this.target.value = { from: place.from, to: place.to };
  }

  /** With the line's text as it was, this follows it to where it is now, and says so. */
  async showLine(file: FileName, line: number, text?: string): Promise<void> {
    const lines = (await this.show(file)).split("\n");
    const matches = lines.flatMap((each, index) => (each.trim() === text?.trim() ? [index + 1] : []));
    const [nearest] = matches.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
    if (nearest && nearest !== line) notify(`That rule has moved from line ${line} to line ${nearest}.`);
    else if (!nearest && (text !== undefined || line > lines.length))
      notify(`Line ${line} has changed since it was played, so this may be another rule.`);
    const index = Math.min(nearest ?? line, lines.length) - 1;
    const from = lines.slice(0, index).reduce((sum, each) => sum + each.length + 1, 0);
    revealEditor();
    this.target.value = { from, to: from + lines[index]!.length };
  }

  /** `rule` is a `file:line`, as events cite them. */
  async showRule(rule: string, text?: string): Promise<void> {
    const [, name = rule, extended, line = "1"] = /^(.*?)( \(extended\))?:(\d+)(?::\d+)?$/.exec(rule) ?? [];
    const uses = this.uses.peek();
    const isBundled = !!extended || (!uses.some((it) => it.path === name) && uses.some((it) => it.bundled === name));
    const path = [...uses.map((it) => it.path), ...this.#workspace.paths.peek()].find(
      (each) => each === name || each?.endsWith(`/${name}`),
    );
    await this.showLine(path && !isBundled ? own(path) : { path: null, bundled: name }, Number(line), text);
  }

  async #bundledText(bundled: string): Promise<string> {
    const text = this.#bundledTexts.peek()[bundled] ?? (await this.#engine.call("gallery.read", { bundled })).text;
    this.#bundledTexts.value = { ...this.#bundledTexts.peek(), [bundled]: text };
    return text;
  }

  async #encounterUsing(rules: string): Promise<string | null> {
    const isNamesake = (path: string) => Number(stemOf(path) === stemOf(rules));
    const encounters = this.#workspace.paths.peek().filter((path) => kindOf(path) === "encounter");
    encounters.sort((a, b) => isNamesake(b) - isNamesake(a));
    for (const encounter of encounters.slice(0, MOST_ENCOUNTERS_TRIED)) {
      const found = await this.#engine.call("editor.describe", { encounter, files: this.#workspace.files.peek() });
      // A namesake whose `rules:` is wrong is still opened, so that its mistake is seen.
      if (found.uses.some((each) => each.path === rules) || (isNamesake(encounter) && !found.rules)) return encounter;
    }
    return null;
  }

  /** A party file or a bestiary is no encounter, and leaves the open one as it is. */
  async #itselfOr(current: string | null, path: string): Promise<string> {
    if (!current) return path;
    const { note } = await this.#engine.call("editor.check", {
      path,
      encounter: current,
      files: this.#workspace.files.peek(),
    });
    return note ? current : path;
  }
}
