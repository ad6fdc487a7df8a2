// The page as `turnwright web` serves it.

import { startPage } from "../page/start.js";
import { Client } from "../protocol/client.js";
import { socketTransport } from "../protocol/socket.js";

startPage({ startEngine: () => new Client(socketTransport(`ws://${location.host}/engine`)), store: "folder" });
