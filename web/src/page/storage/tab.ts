// What one tab keeps for itself: its unsaved edits, what it has open, and its fight.
//
// A tab holds a Web Lock on its own record for as long as it lives. So no two tabs write to one record, and a record
// whose lock is free is that of a closed tab.

import { signal } from "@preact/signals";
import type { Database } from "./database.js";

interface Kept<Work> {
  work: Work;
  hasEdits: boolean;
  time: number;
  /** Another tab has gone on from this, so it is no longer waiting to be taken up. */
  isCopied?: boolean;
}

// For the page that was reloaded to let go of its lock.
const RELOAD_MILLISECONDS = 3000;
const LEFT = "turnwright tab";

export class Tab<Work> {
  /** Whether something is in memory alone, because the browser's storage is refused or full. */
  readonly atRisk = signal(false);
  readonly #database: Database;
  readonly #id: string;
  /** The latest value of each key that is not known to be stored. */
  readonly #unstored = new Map<string, { value: unknown }>();
  #hasWork = { edits: false, fight: false };
  #kept?: Kept<Work>;
  #hasAskedToPersist = false;

  /** `work` is what was taken up, and `moreLeft` whether another closed tab has edits or a fight too. */
  static async claim<Work>(database: Database): Promise<{ tab: Tab<Work>; work?: Work; moreLeft: boolean }> {
    const [ids, fights] = await Promise.all([database.keys("tab/"), database.keys("fight/")]);
    const records = await Promise.all(
      ids.map(async (id) => {
        const kept = await database.get<Kept<Work>>(`tab/${id}`);
        return { id, time: kept?.time ?? 0, hasWork: !kept?.isCopied && (kept?.hasEdits || fights.includes(id)) };
      }),
    );
    records.sort((a, b) => Number(b.hasWork) - Number(a.hasWork) || b.time - a.time);
    const own = takeLeftId();
    let id = own && ids.includes(own) && (await lock(own, RELOAD_MILLISECONDS)) !== "held" ? own : undefined;
    let copied: string | undefined;
    for (const record of records) {
      if (id ?? copied) break;
      const outcome = await lock(record.id);
      if (outcome === "taken") id = record.id;
      // With no locks its tab may still be open, so the work is copied.
      if (outcome === "unknown") copied = record.id;
    }
    const source = id ?? copied;
    if (!id) await lock((id = crypto.getRandomValues(new Uint32Array(2)).join("-")));
    const tab = new Tab<Work>(database, id);
    const kept = source ? await database.get<Kept<Work>>(`tab/${source}`) : undefined;
    if (copied && kept) {
      await tab.keepFight((await database.get<string>(`fight/${copied}`)) ?? null);
      await tab.keep(kept.work, kept.hasEdits);
      const isUnchanged = (now?: Kept<Work>) => now?.time === kept.time;
      if (!tab.atRisk.peek())
        await database.swap(`tab/${copied}`, isUnchanged, { ...kept, isCopied: true }).catch(() => {});
    }
    const held = await heldLocks();
    const moreLeft = !!held && records.some((each) => each.hasWork && !held.includes(lockName(each.id)));
    return { tab, work: kept?.work, moreLeft };
  }

  private constructor(database: Database, id: string) {
    this.#database = database;
    this.#id = id;
    this.atRisk.value = !database.lasts;
    // A duplicated tab is given a copy of sessionStorage, so the id is there only while no page is using it.
    addEventListener("pagehide", () => leaveId(id));
    addEventListener("pageshow", takeLeftId);
    addEventListener("beforeunload", (event) => {
      if (this.atRisk.value && (this.#hasWork.edits || this.#hasWork.fight)) event.preventDefault();
    });
  }

  keep(work: Work, hasEdits: boolean): Promise<void> {
    this.#hasWork.edits = hasEdits;
    return this.#store("tab", (this.#kept = { work, hasEdits, time: Date.now() }));
  }

  async keepFight(text: string | null): Promise<void> {
    this.#hasWork.fight = text !== null;
    // A move makes this tab's work the latest, even if it has been copied.
    const kept = this.#kept;
    await Promise.all([this.#store("fight", text ?? undefined), kept && this.keep(kept.work, kept.hasEdits)]);
  }

  async keptFight(): Promise<string | null> {
    const key = `fight/${this.#id}`;
    const unstored = this.#unstored.get(key);
    return ((unstored ? unstored.value : await this.#database.get(key)) as string | undefined) ?? null;
  }

  /** After a failure it tries again whatever else is unstored, since there may be room by now. */
  async #store(kind: string, value: unknown): Promise<void> {
    if (!this.#hasAskedToPersist && (this.#hasWork.edits || this.#hasWork.fight)) {
      this.#hasAskedToPersist = true;
      // Otherwise a browser that is short of room may clear all that it keeps for the site.
      void navigator.storage?.persist?.().catch(() => {});
    }
    const own = `${kind}/${this.#id}`;
    this.#unstored.set(own, { value });
    const writes = [...this.#unstored]
      .filter(([key]) => key === own || this.atRisk.peek())
      .map(async ([key, entry]) => {
        await this.#database.put(key, entry.value);
        if (this.#unstored.get(key) === entry) this.#unstored.delete(key);
      });
    const hasFailed = (await Promise.allSettled(writes)).some((each) => each.status === "rejected");
    if (hasFailed || !this.#unstored.size) this.atRisk.value = hasFailed || !this.#database.lasts;
  }
}

const lockName = (id: string) => `turnwright tab ${id}`;

/** It is `unknown` where there are no locks, as on a site without HTTPS. */
function lock(id: string, patience?: number): Promise<"taken" | "held" | "unknown"> {
  return new Promise((resolve) => {
    if (!("locks" in navigator)) return resolve("unknown");
    const options = patience ? { signal: AbortSignal.timeout(patience) } : { ifAvailable: true };
    navigator.locks
      .request(lockName(id), options, (granted) => {
        resolve(granted ? "taken" : "held");
        return granted && new Promise(() => {});
      })
      .catch(() => resolve(options.signal?.aborted ? "held" : "unknown"));
  });
}

async function heldLocks(): Promise<(string | undefined)[] | undefined> {
  try {
    return (await navigator.locks.query()).held?.map((each) => each.name);
  } catch {
    return undefined;
  }
}

function leaveId(id: string): void {
  try {
    sessionStorage.setItem(LEFT, id);
  } catch {
    // The next page then takes up the latest closed tab, which is this one.
  }
}

function takeLeftId(): string | null {
  try {
    const id = sessionStorage.getItem(LEFT);
    sessionStorage.removeItem(LEFT);
    return id;
  } catch {
    return null;
  }
}
