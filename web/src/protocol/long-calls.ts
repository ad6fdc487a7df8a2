// Simulations and playtests run on a connection of their own, so that they hold nothing up and can be stopped.

import { ENGINE_GONE, TurnwrightError } from "./engine.js";
import type { CallOptions, Engine, Method, Params, Result } from "./engine.js";

const LONG_METHOD = /^(encounter\.(simulate|compare|sweep|playtest)$|study\.)/;

/** `open` makes another engine, whose work must end when it is closed. One is kept for the next long call. */
export function withLongCallsApart(main: Engine, open: () => Engine): Engine {
  const busy = new Set<Engine>();
  let spare: Engine | undefined;
  let isClosed = false;

  async function callApart<M extends Method>(method: M, params: Params<M>, options?: CallOptions): Promise<Result<M>> {
    options?.signal?.throwIfAborted();
    const engine = spare ?? open();
    spare = undefined;
    busy.add(engine);
    let isIdle = true;
    try {
      return await engine.call(method, params, options);
    } catch (error) {
      isIdle = error instanceof TurnwrightError && error.code !== ENGINE_GONE;
      throw error;
    } finally {
      busy.delete(engine);
      if (isIdle && !spare && !isClosed) spare = engine;
      else engine.close();
    }
  }

  return {
    call: (method, params, options) =>
      LONG_METHOD.test(method) && !isClosed && !namesHandle(params)
        ? callApart(method, params, options)
        : main.call(method, params, options),
    close() {
      isClosed = true;
      for (const engine of [main, spare, ...busy]) engine?.close();
    },
  };
}

/** A handle means something only to the engine that gave it out. */
function namesHandle(params: object): boolean {
  const { rules, other } = params as { rules?: unknown; other?: { rules?: unknown } };
  return typeof rules === "number" || typeof other?.rules === "number";
}
