// All that a user of the protocol needs, with no Pyodide in it. The package exports all of it.

export type * from "../generated/protocol.js";
export * from "./engine.js";
