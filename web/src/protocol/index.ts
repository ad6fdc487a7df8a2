// All that a user of the protocol needs, with no Pyodide in it.

export type * from "../generated/protocol.js";
export { Client, type Receiver, type Transport } from "./client.js";
export * from "./engine.js";
export { withLongCallsApart } from "./long-calls.js";
export { socketTransport } from "./socket.js";
