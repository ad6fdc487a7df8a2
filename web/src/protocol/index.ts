// All that a user of the protocol needs, with no Pyodide in it. The package exports it, so it is a promise.

export type * from "../generated/protocol.js";
export * from "./engine.js";
