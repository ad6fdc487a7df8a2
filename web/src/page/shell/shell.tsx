// The whole page: its head, its views, and what lies over them.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Bench } from "../bench.js";
import { EditorPane } from "../editor/editor-pane.js";
import { importFiles, saveAll } from "../files/actions.js";
import { FileList } from "../files/file-list.js";
import { Gallery } from "../files/gallery.js";
import { SUFFIXES } from "../files/names.js";
import { Share } from "../files/share.js";
import type { Page } from "../page.js";
import { Play } from "../play/play.js";
import { Balance } from "../views/balance.js";
import { Options } from "../views/options.js";
import { Playtest } from "../views/playtest.js";
import { Reference } from "../views/reference.js";
import { Tests, type TestResults } from "../views/tests.js";
import { Timeline } from "../views/timeline.js";
import { Dialog, Notices, OpenQuestion } from "./dialogs.js";
import { EngineStatus } from "./engine-status.js";
import { Icon } from "./icon.js";
import { dialog, mainView, sideView, type View } from "./layout.js";
import { attempt } from "./messages.js";
import { ViewTabs } from "./view-tabs.js";

const DIALOG_TITLES = { files: "Files", gallery: "Gallery", share: "Share" };
const VIEWS_WITH_OPTIONS: View[] = ["Timeline", "Balance", "Playtest", "Reference"];

export function Shell({ page, bench, tests }: { page: Page; bench: Bench; tests: TestResults }) {
  const chooser = useRef<HTMLInputElement>(null);
  const chooseFiles = () => chooser.current?.click();
  const isEmpty = !page.opened.shown.value && page.workspace.paths.value.length === 0;
  const open = dialog.value;

  function takeChosen(input: HTMLInputElement): void {
    const chosen = [...(input.files ?? [])];
    input.value = "";
    dialog.value = null;
    void attempt(() => importFiles(page, chosen));
  }

  return (
    <>
      <Head page={page} />
      <EngineStatus engine={page.engine} host={page.host} />
      {page.tab.atRisk.value && (
        <p class="strip note warning" role="alert">
          This browser's storage is full or refused, so unsaved work will go when the tab closes.{" "}
          {page.host.store === "folder" ? "Save" : "Download"} what you want to keep.
        </p>
      )}
      {isEmpty && (
        <main class="welcome stack">
          <h2>Start from a ruleset</h2>
          <Gallery page={page} />
        </main>
      )}
      <main class={sideView.value ? "panes split" : "panes"} hidden={isEmpty}>
        <Pane view="Edit">
          <EditorPane page={page} />
        </Pane>
        <ViewTabs tests={tests} />
        {VIEWS_WITH_OPTIONS.includes(mainView.value) && <Options page={page} />}
        <Pane view="Timeline">
          <Timeline page={page} />
        </Pane>
        <Pane view="Play">{page.engine.hasStarted.value && <Play bench={bench} />}</Pane>
        <Pane view="Balance">
          <Balance page={page} />
        </Pane>
        <Pane view="Playtest">
          <Playtest page={page} />
        </Pane>
        <Pane view="Tests">
          <Tests page={page} results={tests} />
        </Pane>
        <Pane view="Reference">
          <Reference page={page} />
        </Pane>
      </main>
      <input
        ref={chooser}
        type="file"
        aria-label="Files to import"
        accept={SUFFIXES}
        multiple
        hidden
        onChange={(event) => takeChosen(event.currentTarget)}
      />
      {open ? (
        <Dialog key={open} title={DIALOG_TITLES[open]} class={open} onClose={() => (dialog.value = null)}>
          {open === "files" && <FileList page={page} chooseFiles={chooseFiles} />}
          {open === "gallery" && <Gallery page={page} />}
          {open === "share" && <Share page={page} />}
          {/* Nothing outside a dialog can be pressed, and a notice may have an Undo. */}
          <Notices />
        </Dialog>
      ) : (
        <Notices />
      )}
      <OpenQuestion />
    </>
  );
}

function Head({ page }: { page: Page }) {
  const hasEdits = page.workspace.hasEdits.value;
  return (
    <header class="head">
      <h1>Turnwright</h1>
      <button class="files-button" aria-label="Files" onClick={() => (dialog.value = "files")}>
        <Icon name="folder" />
        <span>Files</span>
        <span class="muted">{page.opened.encounter.value}</span>
      </button>
      <button disabled={!page.opened.encounter.value} onClick={() => (dialog.value = "share")}>
        Share
      </button>
      <button class={hasEdits ? "primary" : ""} aria-disabled={!hasEdits} onClick={() => void saveAll(page)}>
        {hasEdits ? "Save" : "Saved"}
      </button>
    </header>
  );
}

/** A view is made when it is first shown, and then keeps its state while it is hidden. */
function Pane({ view, children }: { view: View; children: ComponentChildren }) {
  const isBeside = sideView.value === view;
  const isShown = isBeside || mainView.value === view;
  const wasShown = useRef(false);
  wasShown.current ||= isShown;
  return (
    <section
      id={`view-${view}`}
      class={isBeside ? "pane beside" : "pane"}
      role={isBeside ? "region" : "tabpanel"}
      aria-label={view}
      hidden={!isShown}
    >
      {wasShown.current && children}
    </section>
  );
}
