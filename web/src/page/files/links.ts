// Links that hold an encounter and its files in their fragment, which a browser sends to no host.

import type { Bundle } from "../host.js";
import type { Page } from "../page.js";
import { notify } from "../shell/messages.js";
import { checkName, commonFolder, isTooDeep, kindOf } from "./names.js";
import { plainText } from "./text.js";

const PREFIX = "#share=";
const [MOST_BYTES, MOST_FILES] = [1_000_000, 50];

export async function linkTo({ encounter, files }: Bundle): Promise<string> {
  const { length } = commonFolder(Object.keys(files));
  const entries = Object.entries(files).map(([path, text]) => [path.slice(length), text] as const);
  checkNames("shared/", entries);
  const json = new Blob([JSON.stringify({ encounter: encounter.slice(length), files: Object.fromEntries(entries) })]);
  checkSize(json.size, entries.length);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return location.href.split("#")[0] + PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Its files become drafts in a folder of their own, so they replace nothing and stand in for nothing. */
export async function openLinkInAddress({ workspace, opened, tab }: Page): Promise<void> {
  if (!location.hash.startsWith(PREFIX)) return;
  const { encounter, files } = await unpack(location.hash.slice(PREFIX.length));
  const entries = Object.entries(files);
  for (let number = 1; ; number++) {
    const folder = number === 1 ? "shared/" : `shared-${number}/`;
    const isSame = entries.every(([path, text]) => workspace.text(folder + path) === plainText(text));
    if (!isSame && workspace.paths.peek().some((path) => path.toLowerCase().startsWith(folder))) continue;
    const paths = entries.map(([path]) => folder + path);
    checkNames(folder, entries);
    if (!isSame) for (const [path, text] of entries) workspace.add(folder + path, text);
    await opened.openTogether(folder + encounter, paths);
    // Where nothing can be kept, the address is the only copy.
    if (!tab.atRisk.peek()) history.replaceState(null, "", location.href.split("#")[0]);
    return notify(`The link's files are in \`${folder}\`. Your own are as they were.`);
  }
}

function checkNames(folder: string, entries: (readonly [string, string])[]): void {
  const taken = new Set<string>();
  for (const [path] of entries) {
    if (isTooDeep(folder + path))
      throw new Error(`a link's files can be at most one folder apart, and \`${path.slice(0, 80)}\` is further`);
    checkName(folder + path);
    if (taken.has(path.toLowerCase())) throw new Error(`a link cannot hold two files called \`${path}\``);
    taken.add(path.toLowerCase());
  }
}

function checkSize(bytes: number, files = 0): void {
  if (bytes > MOST_BYTES || files > MOST_FILES)
    throw new RangeError(`a link holds at most ${MOST_FILES} files and a megabyte of text, and this has more`);
}

async function unpack(fragment: string): Promise<Bundle> {
  try {
    const { encounter, files } = JSON.parse(await inflate(fragment)) as Bundle;
    const entries = Object.entries(files);
    checkSize(0, entries.length);
    const isText = ([path, text]: [string, unknown]) =>
      typeof text === "string" && !/\p{Cs}/u.test(text) && kindOf(path) !== "save";
    const isWhole = typeof encounter === "string" && kindOf(encounter) === "encounter" && encounter in files;
    if (isWhole && entries.every(isText)) return { encounter, files };
  } catch (error) {
    if (error instanceof RangeError) throw error;
  }
  throw new Error("this link is damaged or was cut short, so ask for it again");
}

/** It is fed in small pieces, so that a few bytes cannot swell into gigabytes before they are counted. */
async function inflate(fragment: string): Promise<string> {
  const packed = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let fed = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull: (stream) => (fed < packed.length ? stream.enqueue(packed.slice(fed, (fed += 1024))) : stream.close()),
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  for (let bytes = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    checkSize((bytes += next.value.length));
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}
