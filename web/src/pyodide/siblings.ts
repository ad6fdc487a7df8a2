// The workers among which one engine shares its simulations.

import type { Bytes } from "./assets.js";
import type { Listener, Thread } from "./messages.js";

// Each holds a Python of its own, so they are few, and are not kept for long.
export const MOST_WORKERS = 8;
const IDLE_MILLISECONDS = 30_000;

interface Job {
  task: Bytes;
  /** With no outcome if the task was dropped, or its worker was lost. */
  settle(outcome?: Bytes): void;
}

export class Siblings {
  readonly #spawn: (listener: Listener) => Thread;
  readonly #jobs = new Map<Thread, Job | undefined>();
  readonly #queue: Job[] = [];
  #wanted = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(spawn: (listener: Listener) => Thread) {
    this.#spawn = spawn;
  }

  share(job: Job, workers: number): void {
    clearTimeout(this.#idleTimer);
    this.#wanted = Math.min(workers, MOST_WORKERS);
    this.#queue.push(job);
    this.#handOut();
  }

  /** The work is over, so what has not begun is not wanted. */
  drop(): void {
    for (const job of this.#queue.splice(0)) job.settle();
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MILLISECONDS);
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    for (const thread of this.#jobs.keys()) thread.terminate();
    this.#jobs.clear();
  }

  #handOut(): void {
    const busy = () => [...this.#jobs.values()].filter(Boolean).length;
    while (this.#queue.length && busy() < this.#wanted) {
      const thread = [...this.#jobs].find(([, job]) => !job)?.[0] ?? this.#start();
      const job = this.#queue.shift()!;
      this.#jobs.set(thread, job);
      thread.post({ kind: "task", task: job.task });
    }
  }

  #start(): Thread {
    const thread = this.#spawn((message) => {
      if (!this.#jobs.has(thread) || (message.kind !== "done" && message.kind !== "failed")) return;
      this.#jobs.get(thread)?.settle(message.kind === "done" ? message.outcome : undefined);
      if (message.kind === "done") {
        this.#jobs.set(thread, undefined);
        this.#handOut();
      } else {
        thread.terminate();
        this.#jobs.delete(thread);
        this.drop();
      }
    });
    return thread;
  }
}
