// Telling the user something, and asking before anything is lost.

import { signal } from "@preact/signals";
import type { Notice, Question } from "../bench.js";
import { messageOf } from "../engine-link.js";

export interface ShownNotice extends Notice {
  text: string;
}

interface OpenQuestion extends Question<string> {
  answer: (label: string | null) => void;
}

const MOST_NOTICES = 3;
const [READING_MILLISECONDS, WEIGHING_MILLISECONDS] = [7000, 30_000];

export const notices = signal<ShownNotice[]>([]);
/** The first is on the screen. */
export const questions = signal<OpenQuestion[]>([]);

export function notify(text: string, notice: Notice = {}): void {
  const shown = { ...notice, text };
  // An Undo may hold the only copy of something, so no other notice takes its place.
  const all = [...notices.peek().filter((each) => each.action || each.text !== text), shown];
  const latest = all.filter((each) => !each.action).slice(-MOST_NOTICES);
  notices.value = all.filter((each) => each.action || latest.includes(each));
  setTimeout(() => dismiss(shown), notice.action || notice.error ? WEIGHING_MILLISECONDS : READING_MILLISECONDS);
}

export function dismiss(notice: ShownNotice): void {
  notices.value = notices.peek().filter((each) => each !== notice);
}

export function offerUndo(text: string, undo: () => unknown): void {
  notify(text, { action: { label: "Undo", run: () => void attempt(undo) } });
}

export function confirm<Answer extends string>(question: Question<Answer>): Promise<Answer | null> {
  return new Promise((resolve) => {
    const open: OpenQuestion = {
      ...question,
      answer(label) {
        questions.value = questions.peek().filter((each) => each !== open);
        resolve(label as Answer | null);
      },
    };
    questions.value = [...questions.peek(), open];
  });
}

/** Does what the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    notify(sentence(messageOf(error)), { error: true });
  }
}

/** The engine's messages have no capital and no full stop. */
export const sentence = (text: string) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
