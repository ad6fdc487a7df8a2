// What a program sees of the engine, wherever it runs.

import type { Diagnostic, ErrorObject, Methods } from "../generated/protocol.js";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Result<M extends Method> = Methods[M]["result"];

/** How far a long call has come. */
export interface CallProgress {
  done: number;
  total: number | null;
  stage: string | null;
}

export interface CallOptions {
  /** Rejects the call with the signal's reason. A simulation or a playtest is stopped, and open combats are kept. */
  signal?: AbortSignal;
  /** Only for the workbench's server: after the signal, wait for its report on what was done by then. */
  partial?: boolean;
  onProgress?: (progress: CallProgress) => void;
}

export interface Engine {
  /** Rejects with a `TurnwrightError` if the engine refuses. */
  call<M extends Method>(method: M, params: Params<M>, options?: CallOptions): Promise<Result<M>>;
  /** Ends the engine and its combats. Calls that are under way are rejected. */
  close(): void;
}

/** The code of a call that the engine will never answer, since it was closed or lost. The rest are the protocol's. */
export const ENGINE_GONE = -32000;

export class TurnwrightError extends Error {
  override readonly name = "TurnwrightError";
  readonly code: number;
  readonly diagnostics: Diagnostic[];
  /** As the command line would print it. */
  readonly text: string;

  constructor({ code, message, data }: ErrorObject) {
    super(message);
    this.code = code;
    this.diagnostics = data?.diagnostics ?? [];
    this.text = data?.text ?? message;
  }
}
