// The page's one engine, which waits while the real one starts, and replaces it when it is lost.

import { signal } from "@preact/signals";
import type {} from "../generated/workbench.js";
import { ENGINE_GONE, TurnwrightError } from "../protocol/index.js";
import type { CallOptions, Engine, Method, Params, Result } from "../protocol/index.js";
import type { Host } from "./host.js";

export type EngineState =
  | { stage: "downloading" | "starting" | "ready"; fraction: number }
  | { stage: "failed"; reason: string; retry: () => void };

const RECONNECT_MILLISECONDS = 1000;
// The local server has a limit of its own. A worker can only be ended from outside.
const PATIENCE_MILLISECONDS = 60_000;
const QUICK_METHOD = /^(editor|preview)\./;

export const isGone = (error: unknown) => error instanceof TurnwrightError && error.code === ENGINE_GONE;
export const hasCode = (error: unknown, code: string) =>
  error instanceof TurnwrightError && error.diagnostics.some((each) => each.code === code);
export const messageOf = (error: unknown) =>
  error instanceof TurnwrightError && error.diagnostics[0]
    ? [error.diagnostics[0].message, error.diagnostics[0].help].filter(Boolean).join(": ")
    : error instanceof Error
      ? error.message || error.name
      : String(error);

export class EngineLink implements Engine {
  readonly state = signal<EngineState>({ stage: "starting", fraction: 0 });
  readonly restarts = signal(0);
  readonly hasStarted = signal(false);
  readonly #host: Host;
  #current: Promise<Engine>;
  #folder?: string;

  constructor(host: Host) {
    this.#host = host;
    this.#current = this.#start();
  }

  async call<M extends Method>(method: M, params: Params<M>, options?: CallOptions): Promise<Result<M>> {
    const current = this.#current;
    const engine = await current;
    const isWatched = this.#host.store === "browser" && QUICK_METHOD.test(method);
    const watch = isWatched ? setTimeout(() => engine.close(), PATIENCE_MILLISECONDS) : undefined;
    try {
      return await engine.call(method, params, options);
    } catch (error) {
      // The server does not replace the process that held a socket's combats.
      if (hasCode(error, "lost-worker") && /^(combat|table)\./.test(method)) engine.close();
      else if (!isGone(error)) throw error;
      // A study's worker can be lost while the main one lives.
      const isLost = await engine.call("folder.list", {}).then(() => false, isGone);
      if (isLost && this.#current === current) this.#replace(engine);
      throw error;
    } finally {
      clearTimeout(watch);
    }
  }

  close(): void {
    void this.#current.then((engine) => engine.close());
  }

  #replace(lost: Engine): void {
    lost.close();
    this.state.value = { stage: "starting", fraction: 0 };
    this.#current = this.#start();
    void this.#current.then(() => this.restarts.value++);
  }

  async #start(): Promise<Engine> {
    for (;;) {
      try {
        const engine = await this.#host.startEngine((progress) => (this.state.value = progress));
        const { id } = await engine.call("folder.list", {});
        if ((this.#folder ??= id) !== id) {
          // The port now serves another folder, which must not be given this one's edits.
          location.reload();
          await new Promise(() => {});
        }
        this.state.value = { stage: "ready", fraction: 1 };
        this.hasStarted.value = true;
        return engine;
      } catch (error) {
        await new Promise<void>((retry) => {
          this.state.value = { stage: "failed", reason: messageOf(error), retry };
          if (this.#host.store === "folder") setTimeout(retry, RECONNECT_MILLISECONDS);
        });
      }
    }
  }
}
