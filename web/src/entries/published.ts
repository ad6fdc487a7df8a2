// The page as the one file that `turnwright publish` writes.

import { startPage, type Bundle } from "../page/start.js";
import { assetsInPage, startEngine } from "../pyodide/browser.js";

startPage({
  startEngine: (onProgress) => startEngine({ assets: assetsInPage, onProgress, workbench: true }),
  store: "browser",
  opening: JSON.parse(document.getElementById("fight")!.textContent) as Bundle,
  published: true,
});
