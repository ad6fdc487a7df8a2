// Release 0.1.0's workbench kept unsaved edits and its fight for the tab and for the browser, under the folder's path.

import type { Page } from "../page.js";
import { notify } from "../shell/messages.js";

const PREFIX = "turnwright ";

interface Kept {
  desk?: { drafts: Record<string, { text: string; original: string; new?: boolean }> };
  fight?: string | null;
}

/** Writes them as new files, so that they replace nothing. */
export async function recoverWork({ engine, workspace }: Page): Promise<void> {
  const stores = storages();
  for (const key of new Set(stores.flatMap((each) => Object.keys(each)).filter((each) => each.startsWith(PREFIX)))) {
    const { id } = await engine.call("folder.list", {});
    if (!(await sha256(key.slice(PREFIX.length))).startsWith(id)) continue;
    const kept = [...new Set(stores.flatMap((each) => each.getItem(key) ?? []))];
    for (const [place, files] of kept.map(filesIn).entries()) {
      const folder = place ? `recovered-${place + 1}` : "recovered";
      // With one more folder than this, a file would not be listed.
      const shallow = (name: string) => name.replace(/\/(?=.*\/)/g, "-");
      for (const [name, text] of files) await workspace.createNumbered(`${folder}/${shallow(name)}`, text);
      if (files.length) notify(`What the earlier workbench held unsaved is now in the folder \`${folder}\`.`);
    }
    for (const each of stores) each.removeItem(key);
  }
}

function filesIn(kept: string): (readonly [string, string])[] {
  const { desk, fight } = JSON.parse(kept) as Kept;
  const drafts = Object.entries(desk?.drafts ?? {});
  // The unedited files go too, or an edited encounter would not find its rules.
  const isEdited = drafts.some(([, each]) => each.new || each.text !== each.original);
  const files = isEdited ? drafts.map(([name, { text }]) => [name, text] as const) : [];
  return fight && (JSON.parse(fight) as { revision: number }).revision ? [...files, ["fight.save.json", fight]] : files;
}

function storages(): Storage[] {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return []; // A browser that refuses storage has kept nothing.
  }
}

async function sha256(text: string): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
