// What the page's shell hands to the Play view, as `<Play bench={bench} />`.
//
// Play is mounted when its tab is first chosen and the engine has first started. It then stays mounted, and is only
// hidden while another view is shown. Its parent is a column (flexbox) that scrolls, and is a container for
// `@container` queries.

import type { ReadonlySignal } from "@preact/signals";
import type { Engine } from "../protocol/index.js";

/** The protocol's `files`. */
export type Files = Record<string, string | null>;

export interface OpenEncounter {
  /** Send it as `encounter`, together with `files`. */
  path: string;
  files: Files;
  /** Neither it nor its rules have an error. */
  sound: boolean;
  /** Differs whenever the path, or the text of a file that it uses, does. It is the same after a reload. */
  fingerprint: string;
}

export interface Question<Answer extends string> {
  title: string;
  text?: string;
  /** The buttons' labels. The first is the main one. "Cancel" is added. */
  answers: Answer[];
}

export interface Notice {
  /** An error stays longer. */
  error?: boolean;
  /** Such as Undo. */
  action?: { label: string; run(): void };
}

/** In bytes. */
export const LARGEST_SAVE = 20_000_000;

export interface Saves {
  /** The paths of the `.save.json` files, in the folder or in the browser. */
  list(): Promise<string[]>;
  read(path: string): Promise<string>;
  /** Gives the path that was used, which ends in `.save.json` and is numbered if it was taken (`duel-2.save.json`). */
  create(path: string, text: string): Promise<string>;
  /** Replaces a save that this tab has read or written. If it has not, or the file has changed since, as `create`. */
  write(path: string, text: string): Promise<string>;
}

export interface Bench {
  /** Always the same object. A call waits while the engine starts, and rejects with `ENGINE_GONE` if it dies. */
  engine: Engine;
  /** Goes up each time that a lost engine has been replaced. Every handle is then void: load the kept fight again. */
  restarts: ReadonlySignal<number>;
  /** As it was last checked, so it lags a little behind typing. Null until then, or if none is open. */
  encounter: ReadonlySignal<OpenEncounter | null>;
  /** Whether Play is the view that is shown. */
  visible: ReadonlySignal<boolean>;
  /** Keeps any text, of any size, as this tab's fight. Null drops it. It never rejects: the shell tells of a failure. */
  keepFight(text: string | null): Promise<void>;
  /** What this tab last kept, even before a reload, or what the closed tab kept whose work it took up. */
  keptFight(): Promise<string | null>;
  saves: Saves;
  /** Hands a file to the browser's downloads. */
  download(name: string, text: string): void;
  /** Shows a `file:line` in the editor. Given the line's text as it was played, it follows a line that has moved. */
  showRule(rule: string, lineText?: string): void;
  /** A modal dialog. Gives the label that was pressed, or null for Cancel and Escape. */
  confirm<Answer extends string>(question: Question<Answer>): Promise<Answer | null>;
  /** A line at the foot of the page, which screen readers announce. */
  notify(text: string, notice?: Notice): void;
}
