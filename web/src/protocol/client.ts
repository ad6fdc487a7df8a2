// A JSON-RPC client for anything that carries lines.

import type { ErrorObject } from "../generated/protocol.js";
import { ENGINE_GONE, TurnwrightError } from "./engine.js";
import type { CallOptions, CallProgress, Engine, Method, Params, Result } from "./engine.js";

export interface Receiver {
  line(text: string): void;
  /** No more lines will come. */
  closed(reason: string): void;
}

/** Opens a connection. Lines that are sent before it is ready must be kept until it is. */
export type Transport = (receiver: Receiver) => { send(line: string): void; close(): void };

interface Message {
  id?: number | null;
  result?: unknown;
  error?: ErrorObject;
  method?: string;
  params?: CallProgress & { id?: number };
}

interface Waiting extends CallOptions {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

/** One connection. A signal sends `cancel`, which only the workbench's server heeds. Others need `withLongCallsApart`. */
export class Client implements Engine {
  readonly #connection: ReturnType<Transport>;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;
  #gone?: TurnwrightError;

  constructor(transport: Transport) {
    this.#connection = transport({ line: (text) => this.#receive(text), closed: (reason) => this.#end(reason) });
  }

  call<M extends Method>(method: M, params: Params<M>, options: CallOptions = {}): Promise<Result<M>> {
    const { signal } = options;
    let abort = () => {};
    return new Promise<Result<M>>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#gone) throw this.#gone;
      const id = ++this.#lastId;
      const line = JSON.stringify({ jsonrpc: "2.0", id, method, params: withOnlookers(params) });
      abort = () => {
        if (!options.partial) reject(signal?.reason as Error);
        this.#connection.send(JSON.stringify({ jsonrpc: "2.0", method: "cancel", params: { id } }));
      };
      signal?.addEventListener("abort", abort);
      this.#waiting.set(id, { ...options, resolve, reject });
      this.#connection.send(line);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  close(): void {
    this.#end("the engine was closed");
    this.#connection.close();
  }

  #receive(line: string): void {
    const message = JSON.parse(line) as Message;
    // A server that names no request carries them out in order, so it means the oldest.
    const [oldest = 0] = this.#waiting.keys();
    const id = message.id ?? message.params?.id ?? oldest;
    const call = this.#waiting.get(id);
    if (message.method) {
      if (message.method === "progress" && message.params && !call?.signal?.aborted) call?.onProgress?.(message.params);
      return;
    }
    this.#waiting.delete(id);
    if (message.error) call?.reject(new TurnwrightError(message.error));
    else call?.resolve(message.result);
  }

  #end(message: string): void {
    this.#gone ??= new TurnwrightError({ code: ENGINE_GONE, message });
    for (const call of this.#waiting.values()) call.reject(this.#gone);
    this.#waiting.clear();
  }
}

/** JSON would leave out a `by` or `viewer` that is undefined, and a failed look-up would then speak as the referee. */
function withOnlookers(params: object): object {
  const failed = Object.entries(params).filter(([key, it]) => ["by", "viewer"].includes(key) && it === undefined);
  return { ...params, ...Object.fromEntries(failed.map(([key]) => [key, null])) };
}
