// The site's engine files, downloaded once for both the page and its service worker.

import { assetsAt, type AssetLoader, type Bytes } from "../pyodide/assets.js";
import { siteCache } from "./site-cache.js";

/** What the site calls each of the engine's files. */
declare const ENGINE_FILES: Record<string, string>;

// Held so that the engine can start again after the host has moved on to another version.
const downloaded = new Map<string, Bytes>();

export const siteAssets: AssetLoader = async (name, received) => {
  const file = ENGINE_FILES[name]!;
  if (!downloaded.has(file)) downloaded.set(file, await assetsAt(new URL(".", location.href))(file, received));
  return downloaded.get(file)!;
};

/** Call this once the engine has started, which shows that its files are sound. */
export async function keepForOffline() {
  // A browser does not try a failed install again until the next visit, which may be the one with no network.
  for (const seconds of [0, 2, 15]) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    try {
      return await install();
    } catch (error) {
      // Browsers also refuse over plain HTTP, in some private windows, and when the disk is full.
      console.warn("This site could not be kept for use offline.", error);
    }
  }
}

async function install() {
  const cache = await siteCache();
  for (const [file, bytes] of downloaded) if (!(await cache.match(file))) await cache.put(file, new Response(bytes));
  const { installing } = await navigator.serviceWorker.register("service-worker.js");
  if (installing) await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  if (installing?.state === "redundant") throw new Error("its service worker could not be installed");
}
