// The parts of the page's state, and putting them together from what the browser has kept.

import { effect } from "@preact/signals";
import { startChecks, type Checks } from "./checks.js";
import type { EngineLink } from "./engine-link.js";
import { Opened, type FileName } from "./files/opened.js";
import { takeUpPublished } from "./files/published.js";
import { digest } from "./files/text.js";
import { Workspace, type Drafts } from "./files/workspace.js";
import type { Host } from "./host.js";
import { beside, view, type View } from "./shell/layout.js";
import { attempt, notify } from "./shell/messages.js";
import { inMemory, openDatabase } from "./storage/database.js";
import { browserStore, folderStore } from "./storage/stores.js";
import { Tab } from "./storage/tab.js";

/** What a tab keeps, besides its fight. */
interface Work {
  drafts: Drafts;
  encounter: string | null;
  shown: FileName | null;
  uses: FileName[];
  view: View;
  /** Stands for the files of a published fight. */
  edition?: string;
}

export interface Page {
  host: Host;
  engine: EngineLink;
  tab: Tab<Work>;
  workspace: Workspace;
  opened: Opened;
  checks: Checks;
}

export async function openPage(host: Host, engine: EngineLink): Promise<Page> {
  const isOnDisk = host.store === "folder";
  let database = await openDatabase(await scopeOf(host, engine));
  const store = isOnDisk
    ? folderStore(engine)
    : // A store that is too full for the first files must not keep the page from opening.
      await browserStore(database, host.opening).catch(() => browserStore((database = inMemory()), host.opening));
  const { tab, work, moreLeft } = await Tab.claim<Work>(database);
  const workspace = new Workspace(store, isOnDisk);
  const opened = new Opened(engine, workspace);

  workspace.drafts.value = work?.drafts ?? {};
  await workspace.refresh();
  const edition = host.published ? digest(JSON.stringify(host.opening)) : undefined;
  const isNewEdition = edition !== work?.edition;
  if (isNewEdition) await attempt(() => takeUpPublished(workspace, database, host.opening!.files));
  if (host.published) beside.value = "Reference";
  view.value = work?.view ?? (host.published ? "Play" : view.value);
  const isThere = (file: FileName) => !file.path || workspace.has(file.path);
  if (!isNewEdition && work?.shown && isThere(work.shown)) {
    opened.encounter.value = work.encounter && workspace.has(work.encounter) ? work.encounter : null;
    opened.uses.value = work.uses.filter(isThere);
    opened.shown.value = work.shown;
    void attempt(() => opened.show(work.shown!));
  } else if (host.opening && workspace.has(host.opening.encounter)) {
    const paths = Object.keys(host.opening.files).filter((path) => workspace.has(path));
    await opened.openTogether(host.opening.encounter, paths);
  } else {
    void attempt(() => opened.openAnything());
  }
  if (moreLeft) notify("Another tab was closed with edits or a fight. Open this page in a new tab to take them up.");

  effect(() => {
    const [encounter, shown, uses] = [opened.encounter.value, opened.shown.value, opened.uses.value];
    const drafts = workspace.drafts.value;
    void tab.keep({ drafts, encounter, shown, uses, view: view.value, edition }, workspace.hasEdits.value);
  });
  const refresh = () => void workspace.refresh().catch(() => {});
  addEventListener("focus", refresh);
  effect(() => void (engine.restarts.value && refresh()));
  return { host, engine, tab, workspace, opened, checks: startChecks(engine, workspace, opened, host.store) };
}

async function scopeOf(host: Host, engine: EngineLink): Promise<string> {
  if (host.store === "folder") return `folder ${(await engine.call("folder.list", {})).id}`;
  return host.published ? `published ${location.pathname}` : "site";
}
