// Keeping one of the engine's answers up to date with what it is asked about.

import { effect, signal, type ReadonlySignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { isGone } from "./engine-link.js";

export interface Answer<Question, Value> {
  /** The last that succeeded, with what it was asked. It outlives a later error. */
  last?: { question: Question; value: Value };
  error?: unknown;
  /** A newer answer is on its way. */
  busy: boolean;
}

/**
 * Asks again `delay` milliseconds after any signal that `question` reads has changed, and never while it is null.
 * Only one call is under way at a time, so fast typing builds no queue.
 */
export function follow<Question, Value>(
  question: () => Question | null,
  ask: (question: Question) => Promise<Value>,
  delay = 0,
): ReadonlySignal<Answer<Question, Value>> & { stop(): void } {
  const answer = signal<Answer<Question, Value>>({ busy: false });
  let queue = Promise.resolve();
  const stop = effect(() => {
    const asked = question();
    answer.value = { ...answer.peek(), busy: asked !== null };
    if (asked === null) return;
    let isWanted = true;
    const carryOut = async () => {
      if (!isWanted) return;
      try {
        // Only once more, since these very files may be what ends the engine.
        const value = await ask(asked).catch((error: unknown) => {
          if (isWanted && isGone(error)) return ask(asked);
          throw error;
        });
        if (isWanted) answer.value = { last: { question: asked, value }, busy: false };
      } catch (error) {
        if (isWanted) answer.value = { last: answer.peek().last, error, busy: false };
      }
    };
    const timer = setTimeout(() => void (queue = queue.then(carryOut)), delay);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  });
  return Object.assign(answer, { stop });
}

/** The same, for as long as a component lives. */
export function useFollow<Question, Value>(...given: Parameters<typeof follow<Question, Value>>) {
  const answer = useMemo(() => follow(...given), []);
  useEffect(() => () => answer.stop(), [answer]);
  return answer.value;
}
