// Release 0.1.0's workbench kept unsaved edits and its fight in `localStorage`, under the folder's path.

import type { Page } from "../page.js";
import { notify } from "../shell/messages.js";

const PREFIX = "turnwright ";

interface Kept {
  desk?: { drafts: Record<string, { text: string; original: string; new?: boolean }> };
  fight?: string | null;
}

/** Writes them as new files, so that they replace nothing. */
export async function recoverWork({ engine, workspace }: Page): Promise<void> {
  for (const key of storedKeys().filter((each) => each.startsWith(PREFIX))) {
    const { id } = await engine.call("folder.list", {});
    if (!(await sha256(key.slice(PREFIX.length))).startsWith(id)) continue;
    const { desk, fight } = JSON.parse(localStorage.getItem(key)!) as Kept;
    const edited = Object.entries(desk?.drafts ?? {}).filter(([, each]) => each.new || each.text !== each.original);
    const files = edited.map(([name, { text }]) => [name, text] as const);
    if (fight && (JSON.parse(fight) as { revision: number }).revision) files.push(["fight.save.json", fight]);
    // With one more folder than this, a file would not be listed.
    const shallow = (name: string) => name.replace(/\/(?=.*\/)/g, "-");
    for (const [name, text] of files) await workspace.createNumbered(`recovered/${shallow(name)}`, text);
    localStorage.removeItem(key);
    if (files.length) notify("What the earlier workbench held unsaved is now in the folder `recovered`.");
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // A browser that refuses storage has kept nothing.
  }
}

async function sha256(text: string): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
