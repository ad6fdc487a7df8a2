// The fight that this tab has open: giving it commands, keeping it, and replacing it with another.

import { batch, computed, signal } from "@preact/signals";
import { ENGINE_GONE, TurnwrightError } from "../../protocol/index.js";
import type { Result } from "../../protocol/index.js";
import type { Bench } from "../bench.js";
import { keptText, NO_ORIGIN, readKept } from "./kept.js";
import type { Origin, Setup } from "./kept.js";
import { asked } from "./table.js";
import type { Menus, Outcome, Table } from "./table.js";

type Problem = Pick<Outcome["diagnostics"][number], "message"> & Partial<Outcome["diagnostics"][number]>;

/** What the engine last said, apart from the fight itself. */
export interface Reply extends Pick<Outcome, "lines" | "reasons"> {
  problems: Problem[];
}

/** The fight that a command is meant for. */
interface Aim {
  combat: number;
  revision: number;
}

const NOT_OPEN = 4;
const SILENCE: Reply = { lines: [], reasons: [], problems: [] };

export class Fight {
  readonly table = signal<Table | null>(null);
  readonly origin = signal(NO_ORIGIN);
  readonly reply = signal(SILENCE);
  /** For screen readers. */
  readonly news = signal("");
  readonly busy = signal(false);
  readonly changed = signal<Result<"table.changes">["changed"]>(null);
  /** A kept fight that could not be loaded. Nothing replaces it until the user says so. */
  readonly isStuck = signal(false);
  /** Differs for each prompt, even between fights. */
  readonly moment = signal(0);
  readonly hasMoves = computed(() => Boolean(this.table.value?.can_undo || this.table.value?.can_redo));
  /** Nothing would be lost if it began again. */
  readonly isFresh = computed(() => !this.hasMoves.value && this.origin.value.encounter !== null);
  /** The whole fight: a save, and a line for each command since. */
  #save = "";
  #combat = 0;
  #engineNumber = -1;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(readonly bench: Bench) {}

  /** Opens the fight that the browser has kept, if there is one. */
  restore(): Promise<boolean> {
    return this.#inTurn(async () => {
      try {
        const kept = await this.bench.keptFight();
        if (!kept) return;
        this.#save = kept; // If even its first line is damaged, all of it can still be downloaded.
        const { origin, save } = readKept(kept);
        this.#save = save;
        await this.#adopt(await this.#load(), origin);
      } catch (error) {
        this.isStuck.value = true;
        throw error;
      }
    });
  }

  /** Begins again from the files if that loses nothing, and otherwise finds how they differ from the fight. */
  followFiles(): Promise<boolean> {
    return this.#inTurn(async () => {
      const open = this.bench.encounter.value;
      const { encounter, fingerprint, setup } = this.origin.value;
      if (!open?.sound || this.isStuck.value) {
        this.changed.value = null;
      } else if (this.table.value && !this.isFresh.value) {
        const params = { combat: this.#combat, encounter: open.path, files: open.files };
        // Files that cannot start a fight have nothing to offer this one, and the editor shows why.
        const found = await this.bench.engine.call("table.changes", params).catch(() => null);
        this.changed.value = found?.changed ?? null;
      } else if (open.fingerprint !== fingerprint) {
        await this.#begin(open.path === encounter ? setup : { ...setup, seed: undefined });
      }
    });
  }

  /**
   * `change` is given the setup as it is by then, since an earlier change may still be under way. The dice stay as they
   * fell unless it gives a seed.
   */
  restart(change?: (setup: Setup) => Partial<Setup>): Promise<boolean> {
    return this.#inTurn(async () => {
      const setup = { ...this.origin.value.setup, ...change?.(this.origin.value.setup) };
      if (await this.#mayLeave("Restart the fight?")) await this.#begin(setup, change && this.table.value?.seed);
    });
  }

  open(name: string, read: () => Promise<string>, path: string | null): Promise<boolean> {
    return this.#inTurn(async () => {
      const text = await read();
      if (!text.trim()) throw new Error(`\`${name}\` is empty, so there is no fight in it`);
      const update = await this.bench.engine.call("combat.loads", { text }).catch((error: unknown) => {
        const [first] = problemsOf(error);
        throw new Error(`\`${name}\` cannot be opened: ${[first?.message, first?.help].filter(Boolean).join("; ")}`);
      });
      if (await this.#mayLeave(`Open ${name}?`)) {
        const { setup } = this.origin.value;
        await this.#adopt(update, { ...NO_ORIGIN, setup, path, savedAt: update.revision });
      } else {
        await this.bench.engine.call("combat.close", { combat: update.combat });
      }
    });
  }

  /** Its own file or, until it has one, a name beside its encounter. */
  get path(): string {
    const { path, encounter } = this.origin.value;
    return path ?? `${(encounter ?? "fight").replace(/\.(ya?ml|json)$/i, "")}.save.json`;
  }

  saveAs(path: string): Promise<boolean> {
    return this.#inTurn(() => this.#write(path));
  }

  download(): Promise<boolean> {
    return this.#inTurn(async () => this.bench.download(this.path.replace(/.*\//, ""), await this.#folded()));
  }

  /** Carries out whatever `play` takes. Says whether it went well. */
  command(line: string, width?: number): Promise<boolean> {
    const files = this.bench.encounter.value?.files;
    return this.#move((aim) => this.bench.engine.call("table.command", { ...aim, line, width, files }));
  }

  choose(command: string, numbers: number[] = []): Promise<boolean> {
    return this.#move((aim) => this.bench.engine.call("table.choose", { ...aim, command, numbers }));
  }

  changeRules(): Promise<boolean> {
    const { path: encounter, files } = this.#openEncounter();
    return this.#move((aim) => this.bench.engine.call("table.change_rules", { ...aim, encounter, files }));
  }

  async menus(): Promise<Menus | undefined> {
    let menus;
    await this.#inTurn(async () => (menus = await this.bench.engine.call("table.rulings", { combat: this.#combat })));
    return menus;
  }

  complete(typed: string): Promise<Result<"table.complete">> {
    return this.bench.engine.call("table.complete", { combat: this.#combat, typed });
  }

  clearReply(): void {
    this.reply.value = SILENCE;
  }

  /** A command that comes while another is under way was meant for a prompt that is about to go, so it is dropped. */
  async #move(give: (aim: Aim) => Promise<Outcome>): Promise<boolean> {
    const revision = this.table.value?.revision;
    const moment = this.moment.value;
    if (this.busy.value || revision === undefined) return false;
    this.busy.value = true;
    let isCarriedOut = false;
    await this.#inTurn(async () => {
      if (moment !== this.moment.value) throw new Error("the fight had changed, so that command was not given");
      const { table, lines, reasons, diagnostics, journal, news, download } = await give({
        combat: this.#combat,
        revision,
      });
      this.#save += journal;
      batch(() => {
        this.table.value = table;
        this.reply.value = { lines: lines.filter(Boolean), reasons, problems: diagnostics };
        if (journal) this.#announce(news, table);
      });
      if (journal) this.#keep();
      if (download) this.bench.download(download.name, download.text);
      isCarriedOut = !diagnostics.length;
    });
    this.busy.value = false;
    return isCarriedOut;
  }

  async #begin(setup: Setup, spareSeed?: string): Promise<void> {
    const { engine } = this.bench;
    const { path: encounter, files, fingerprint } = this.#openEncounter();
    if (setup.autopilot.length) {
      // An edit may have done away with a side.
      const { settings } = await engine.call("editor.describe", { encounter, files });
      setup = { ...setup, autopilot: setup.autopilot.filter((side) => settings?.sides.includes(side) ?? true) };
    }
    const update = await engine.call("combat.start", { encounter, files, ...setup, seed: setup.seed ?? spareSeed });
    await this.#adopt(update, { ...NO_ORIGIN, encounter, fingerprint, setup });
  }

  async #adopt({ combat, warnings }: Result<"combat.start">, origin: Origin): Promise<void> {
    const { engine, restarts } = this.bench;
    const table = await engine.call("table.show", { combat });
    const { text } = await engine.call("combat.dumps", { combat });
    // A new engine gives out the same handles again.
    const old = this.#engineNumber === restarts.value ? this.#combat : null;
    [this.#combat, this.#engineNumber, this.#save] = [combat, restarts.value, text];
    batch(() => {
      this.table.value = table;
      this.origin.value = origin;
      this.isStuck.value = false;
      this.changed.value = null;
      // A sheet's spare columns are a matter for its author, who is told in the editor.
      this.reply.value = { ...SILENCE, problems: warnings.filter(({ code }) => code !== "unused-column") };
      this.#announce([], table);
    });
    this.#keep();
    if (old !== null) await engine.call("combat.close", { combat: old });
  }

  #announce(news: string[], table: Table): void {
    this.news.value = [...news, asked(table)].join(". ");
    this.moment.value++;
  }

  async #mayLeave(title: string): Promise<boolean> {
    const isSaved = this.origin.value.savedAt === this.table.value?.revision;
    if (!this.isStuck.value && (isSaved || !this.hasMoves.value)) return true;
    const text = "The moves of this fight will be lost, unless you keep them in a file of their own.";
    const answer = await this.bench.confirm({ title, text, answers: ["Save it first", "Discard it"] });
    if (answer === "Save it first") await this.#write(this.path);
    return answer !== null;
  }

  async #write(wanted: string): Promise<void> {
    const { saves } = this.bench;
    const isOwn = wanted === this.origin.value.path && (await this.#supersedes(wanted));
    const text = await this.#folded();
    const path = await (isOwn ? saves.write(wanted, text) : saves.create(wanted, text));
    this.origin.value = { ...this.origin.value, path, savedAt: this.table.value?.revision ?? null };
    this.#keep();
    const stem = (name: string) => name.replace(/(\.save)?(\.json)?$/i, "");
    const isAsWanted = stem(path) === stem(wanted);
    this.bench.notify(isAsWanted ? `Saved ${path}` : `Saved as ${path}, since ${wanted} holds another fight`);
  }

  /** The save as one JSON document, if the engine has the fight. */
  async #folded(): Promise<string> {
    if (this.table.value) this.#save = (await this.bench.engine.call("combat.dumps", { combat: this.#combat })).text;
    if (!this.#save) throw new Error("the browser would not give up the fight that it keeps, so try a reload");
    return this.#save;
  }

  /** Whether the file holds an earlier moment of this fight. Another tab may have played on in it. */
  async #supersedes(path: string): Promise<boolean> {
    const { engine, saves } = this.bench;
    try {
      const { combat: other } = await engine.call("combat.loads", { text: await saves.read(path) });
      const { supersedes } = await engine.call("combat.supersedes", { combat: this.#combat, other });
      await engine.call("combat.close", { combat: other });
      return supersedes;
    } catch {
      return false;
    }
  }

  #keep(): void {
    const { setup } = this.origin.value;
    const isWorthKeeping = !this.isFresh.value || setup.real_dice || setup.autopilot.length > 0;
    void this.bench.keepFight(isWorthKeeping ? keptText(this.origin.value, this.#save) : null);
  }

  async #load(): Promise<Result<"combat.loads">> {
    try {
      return await this.bench.engine.call("combat.loads", { text: this.#save });
    } catch (error) {
      this.isStuck.value = true;
      this.table.value = null;
      throw error;
    }
  }

  #openEncounter() {
    const open = this.bench.encounter.value;
    if (!open) throw new Error("no encounter is open, so there is no fight to begin");
    return open;
  }

  /** Runs one job at a time, and shows why if it fails. Says whether it went well. */
  #inTurn(job: () => Promise<unknown>): Promise<boolean> {
    const done = this.#queue
      .then(() => this.#despiteLostEngine(job))
      .then(
        () => true,
        (error: unknown) => {
          this.reply.value = { ...SILENCE, problems: problemsOf(error) };
          return false;
        },
      );
    this.#queue = done;
    return done;
  }

  /** Whatever a lost engine did is in no save, so the job is safe to do once more on the next. */
  async #despiteLostEngine(job: () => Promise<unknown>): Promise<void> {
    const { restarts } = this.bench;
    const attempt = async () => {
      if (this.table.value && this.#engineNumber !== restarts.value) {
        this.#combat = (await this.#load()).combat;
        this.#engineNumber = restarts.value;
      }
      await job();
    };
    const before = restarts.value;
    try {
      await attempt();
    } catch (error) {
      const code = error instanceof TurnwrightError ? error.code : null;
      if (code !== ENGINE_GONE && !(code === NOT_OPEN && restarts.value !== before)) throw error;
      let stop = () => {};
      await new Promise<void>((resolve) => (stop = restarts.subscribe((now) => now !== before && resolve())));
      stop();
      await attempt();
    }
  }
}

function problemsOf(error: unknown): Problem[] {
  if (error instanceof TurnwrightError && error.diagnostics.length) return error.diagnostics;
  return [{ message: error instanceof Error ? error.message : String(error) }];
}
