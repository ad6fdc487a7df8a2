// Lines over a WebSocket, one in each text message.

import type { Transport } from "./client.js";

export function socketTransport(url: string | URL): Transport {
  return (receiver) => {
    const socket = new WebSocket(url);
    const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
    socket.addEventListener("message", (event) => receiver.line(event.data as string));
    socket.addEventListener("close", (event) =>
      receiver.closed(event.reason || "the connection to the engine was lost"),
    );
    return { send: (line) => void opened.then(() => socket.send(line)), close: () => socket.close() };
  };
}
