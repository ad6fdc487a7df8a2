// Keeps one whole version of the site, for when its host cannot be reached.

import { siteCache } from "./site-cache.js";

/** Each is named by its content. */
declare const SITE_FILES: string[];

// TypeScript cannot have a service worker's own types together with the DOM's.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: { addEventListener(type: string, listener: (event: WorkerEvent) => void): void };
declare function skipWaiting(): Promise<void>;

const PATIENCE_MILLISECONDS = 3000;
const urlOf = (name: string) => new URL(name, location.href).href;
const PAGE = urlOf("index.html");
const FILES = [...SITE_FILES, "LICENSES.txt"].map(urlOf);

async function install() {
  const cache = await siteCache();
  const page = await (await fetch(PAGE, { cache: "no-cache" })).text();
  // The browser tries again at the next visit, by when an upload may have finished.
  if (!SITE_FILES.some((name) => name.endsWith("page.js") && page.includes(name))) throw new Error("a stale page");
  for (const url of FILES) {
    if (url.endsWith(".txt")) await cache.add(url);
    else if (!(await cache.match(url))) await cache.add(new Request(url, { cache: "force-cache" }));
  }
  // Last, so that the page that is kept always has its files.
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html" } }));
  // An open tab holds all of its own version in memory, so it loses nothing.
  await skipWaiting();
}

async function dropOlderFiles() {
  const cache = await siteCache();
  for (const { url } of await cache.keys()) if (url !== PAGE && !FILES.includes(url)) await cache.delete(url);
}

/** The host is asked first, so that a new version shows at once. */
async function newestPage(request: Request) {
  const asked = fetch(request, { cache: "no-cache" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const answer = await Promise.race([asked.catch(() => undefined), late]);
  return answer && answer.status < 400 ? answer : ((await (await siteCache()).match(PAGE)) ?? asked);
}

async function keptFile(request: Request) {
  return (await (await siteCache()).match(request.url)) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles()));
self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (url === PAGE || url === urlOf(".")) event.respondWith(newestPage(event.request));
  else if (FILES.includes(url)) event.respondWith(keptFile(event.request));
});
