// The page as `turnwright web` serves it.

import { startPage } from "../page/start.js";
import { Client, socketTransport } from "../protocol/index.js";

startPage({ startEngine: () => new Client(socketTransport(`ws://${location.host}/engine`)), store: "folder" });
