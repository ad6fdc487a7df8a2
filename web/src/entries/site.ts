// The page on a file host.

import { SAMPLE } from "../page/sample.js";
import { startPage } from "../page/start.js";
import { startEngine } from "../pyodide/browser.js";
import { keepForOffline, siteAssets } from "./offline.js";

startPage({
  async startEngine(onProgress) {
    const engine = await startEngine({ assets: siteAssets, onProgress, workbench: true });
    void keepForOffline();
    return engine;
  },
  store: "browser",
  opening: SAMPLE,
});
