// Every file, with what can be done to it.

import { useEffect, useRef, useState } from "preact/hooks";
import type { FileKind } from "../../generated/workbench.js";
import type { Page } from "../page.js";
import { IconButton } from "../shell/icon.js";
import { dialog, isWide, revealEditor } from "../shell/layout.js";
import { attempt } from "../shell/messages.js";
import { drop, rename } from "./actions.js";
import { kindOf, stemOf } from "./names.js";
import { download } from "./text.js";

const HEADINGS: Record<FileKind, string> = {
  rules: "Rules",
  encounter: "Encounters and parties",
  sheet: "Bestiaries",
  save: "Saved fights, which open from Play",
};

export function FileList({ page, chooseFiles }: { page: Page; chooseFiles: () => void }) {
  const { workspace, opened, host } = page;
  // The path that is being renamed, or "" for a new file.
  const [naming, setNaming] = useState<string | null>(null);
  useEffect(() => void attempt(() => workspace.refresh()), [workspace]);
  // The control that had the focus may have gone with its file.
  const first = useRef<HTMLButtonElement>(null);
  useEffect(() => void (document.activeElement === document.body && first.current?.focus()));

  async function open(path: string): Promise<void> {
    dialog.value = null;
    if (isWide.peek() || kindOf(path) !== "encounter") revealEditor();
    await opened.open(path);
  }

  async function create(path: string): Promise<void> {
    if (kindOf(path) === "save") throw new Error("a fight is saved from Play");
    workspace.add(path, kindOf(path) === "rules" ? `language 1\nruleset ${JSON.stringify(stemOf(path))}\n` : "");
    revealEditor();
    await open(path);
  }

  const row = (path: string) => (
    <li key={path}>
      <button class="quiet name" disabled={kindOf(path) === "save"} onClick={() => void attempt(() => open(path))}>
        {path}
        {workspace.drafts.value[path] && <span class="edited" role="img" aria-label="unsaved" />}
      </button>
      <IconButton
        name="download"
        label={`Download ${path}`}
        onClick={() => void attempt(async () => download(path, await workspace.exactText(path)))}
      />
      <IconButton name="Edit" label={`Rename ${path}`} onClick={() => setNaming(path)} />
      <IconButton name="bin" label={`Drop ${path}`} onClick={() => void attempt(() => drop(page, path))} />
      {naming === path && <NameForm name={path} take={(to) => rename(page, path, to)} done={() => setNaming(null)} />}
    </li>
  );

  return (
    <>
      <div class="row">
        <button ref={first} class="primary" autofocus onClick={() => (dialog.value = "gallery")}>
          Gallery
        </button>
        <button onClick={() => setNaming("")}>New file</button>
        <button onClick={chooseFiles}>Import</button>
      </div>
      {naming === "" && <NameForm name="" take={create} done={() => setNaming(null)} />}
      {Object.entries(HEADINGS).map(([kind, heading]) => {
        const paths = workspace.paths.value.filter((path) => kindOf(path) === kind);
        return (
          paths.length > 0 && (
            <section key={kind}>
              <h3 class="muted">{heading}</h3>
              <ul class="file-list">{paths.map(row)}</ul>
            </section>
          )
        );
      })}
      {host.store === "browser" && (
        <p class="muted">These are kept in this browser alone. Download any that you could not bear to lose.</p>
      )}
    </>
  );
}

function NameForm({ name, take, done }: { name: string; take: (path: string) => Promise<void>; done: () => void }) {
  const [path, setPath] = useState(name);
  const [field, setField] = useState<HTMLInputElement | null>(null);
  useEffect(() => field?.focus(), [field]);
  return (
    <form
      class="row name-form"
      onSubmit={(event) => {
        event.preventDefault();
        void attempt(() => (path.trim() === name ? done() : take(path.trim()).then(done)));
      }}
    >
      <input
        ref={setField}
        aria-label="File's name"
        placeholder="house.rules, party.yaml or monsters.csv"
        autocapitalize="off"
        required
        value={path}
        onInput={(event) => setPath(event.currentTarget.value)}
      />
      <button>{name ? "Rename" : "Create"}</button>
      <IconButton name="close" label="Cancel" onClick={done} />
    </form>
  );
}
