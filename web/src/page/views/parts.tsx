// What several views share.

import { makeEncounter } from "../files/actions.js";
import { kindOf } from "../files/names.js";
import type { Page } from "../page.js";
import { revealEditor } from "../shell/layout.js";
import { attempt } from "../shell/messages.js";

/** Why a view has nothing new to show, if that is so. */
export function Hindrance({ page }: { page: Page }) {
  const [encounter, shown] = [page.checks.encounter.value, page.opened.shown.value?.path];
  if (!page.opened.encounter.value)
    return (
      <div class="strip note">
        <p>No encounter is open, so there is nobody to fight.</p>
        {shown && kindOf(shown) === "rules" && (
          <button onClick={() => void attempt(() => makeEncounter(page, shown))}>Make an encounter</button>
        )}
      </div>
    );
  if (!encounter) return <p class="muted">Waiting for the engine…</p>;
  return encounter.sound ? null : (
    <p class="note warning">
      The files have errors, so this waits until they are mended.{" "}
      <button class="link" onClick={revealEditor}>
        See the errors
      </button>
    </p>
  );
}

/** The rules that are tested and explained: the encounter's, or else the rule file that is shown. */
export function rulesInUse({ checks, opened, workspace }: Page) {
  const [encounter, shown] = [checks.encounter.value, opened.shown.value?.path];
  if (opened.encounter.value) return encounter?.sound ? { path: encounter.path, files: encounter.files } : null;
  return shown && kindOf(shown) === "rules" ? { path: shown, files: workspace.files.value } : null;
}

/** One of the engine's whole pages. The sandbox lets nothing in it run. */
export function Report({ title, html }: { title: string; html: string }) {
  // Otherwise a link to one of its own headings would load the workbench into the frame.
  return (
    <iframe class="report" title={title} sandbox="" srcdoc={html.replaceAll('<a href="#', '<a href="about:srcdoc#')} />
  );
}
