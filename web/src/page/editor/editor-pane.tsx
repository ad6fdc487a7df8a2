// The editor, with a tab for each of the encounter's files above it and the mistakes below it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { isError } from "../checks.js";
import { copyBundled, discard, rewrite } from "../files/actions.js";
import { kindOf } from "../files/names.js";
import { isSameFile, nameOf } from "../files/opened.js";
import type { Page } from "../page.js";
import { IconButton } from "../shell/icon.js";
import { attempt, notify } from "../shell/messages.js";
import { Failure, Problems } from "../shell/problems.js";
import { startEditor } from "./code-editor.js";

export function EditorPane({ page }: { page: Page }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => startEditor(page, parent.current!), [page]);
  return (
    <>
      <FileTabs page={page} />
      <BundledNote page={page} />
      <div class="code" ref={parent} />
      <Mistakes page={page} />
    </>
  );
}

function FileTabs({ page }: { page: Page }) {
  const { opened, workspace, engine, checks } = page;
  const [shown, drafts] = [opened.shown.value, workspace.drafts.value];
  const path = shown?.path;
  const tabs = opened.uses.value.filter((each) => each.path || isSameFile(each, checks.checked.value?.rules));
  if (shown && !tabs.some((each) => isSameFile(each, shown))) tabs.push(shown);

  async function tidy(path: string): Promise<void> {
    const format = () => engine.call("editor.format", { path, files: workspace.files.peek() });
    if (!(await rewrite(page, path, format))) notify("The layout is already tidy.");
  }

  return (
    <div class="file-tabs">
      <div role="group" aria-label="Open files">
        {tabs.map((file) => (
          <button
            key={JSON.stringify([file.path, file.bundled])}
            aria-current={isSameFile(file, shown)}
            onClick={() => void attempt(() => opened.show(file))}
          >
            {nameOf(file)}
            {file.path && drafts[file.path] && <span class="edited" role="img" aria-label="unsaved" />}
          </button>
        ))}
      </div>
      {path && drafts[path]?.base && (
        <IconButton name="discard" label="Discard edits" onClick={() => void attempt(() => discard(page, path))} />
      )}
      {path && kindOf(path) === "rules" && (
        <IconButton name="tidy" label="Tidy the layout" onClick={() => void attempt(() => tidy(path))} />
      )}
    </div>
  );
}

function BundledNote({ page }: { page: Page }) {
  const shown = page.opened.shown.value;
  if (!shown?.bundled) return null;
  return (
    <div class="strip note">
      <p>This file comes with Turnwright, and is only for reading.</p>
      {isSameFile(shown, page.checks.checked.value?.rules) && (
        <button onClick={() => void attempt(() => copyBundled(page, nameOf(shown)))}>Edit a copy</button>
      )}
    </div>
  );
}

function Mistakes({ page: { checks, opened } }: { page: Page }) {
  const [problems, failure, shown] = [checks.problems.value, checks.failure.value, checks.shownChecked.value];
  const errors = problems.filter(isError).length;
  const count = (number: number, noun: string) => (number ? [`${number} ${noun}${number > 1 ? "s" : ""}`] : []);
  const found = [...count(errors, "error"), ...count(problems.length - errors, "warning")].join(" and ");
  const isPending = (opened.shown.value?.path && !shown) || (opened.encounter.value && !checks.checked.value);
  const verdict = found || (isPending ? "Not checked yet" : (shown?.value.note ?? "No mistakes"));
  return (
    <section class="mistakes" aria-label="Mistakes" aria-busy={checks.busy.value} tabIndex={found ? 0 : undefined}>
      {failure ? (
        <Failure error={failure} />
      ) : (
        <>
          <p
            role="status"
            class={errors ? "verdict error" : found ? "verdict warning" : isPending ? "verdict" : "verdict good"}
          >
            {verdict}
          </p>
          <Problems problems={problems} opened={opened} />
        </>
      )}
    </section>
  );
}
