// CodeMirror, kept in step with the file that is shown.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, type IndentContext } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type ChangeSpec } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { kindOf } from "../files/names.js";
import { isSameFile, nameOf, type FileName } from "../files/opened.js";
import { follow } from "../follow.js";
import type { Page } from "../page.js";
import { assistance } from "./assistance.js";
import { colours, setHighlights } from "./colours.js";

/** It lives as long as the page. */
export function startEditor(page: Page, parent: HTMLElement): void {
  const { opened, checks, engine } = page;
  const view = new EditorView({ parent });
  // Each file keeps its own undo history and cursor.
  const states = new Map<string, EditorState>();
  let current = "";
  const holds = (text?: string | null) => text === view.state.doc.toString();

  function showCurrentText(): void {
    const [file, text] = [opened.shown.value, opened.shownText.value];
    const key = text === undefined ? "" : JSON.stringify(file);
    if (key !== current) {
      states.set(current, view.state);
      current = key;
      const blank = EditorState.create({ extensions: EditorView.editable.of(false) });
      view.setState(file && key ? (states.get(key) ?? newState(page, file, text!)) : blank);
      view.dispatch({ scrollIntoView: true });
    }
    if (text !== undefined && !holds(text)) view.dispatch({ changes: difference(view.state.doc.toString(), text) });
  }
  effect(showCurrentText);

  effect(() => {
    const checked = checks.shownChecked.value;
    if (!checked) return;
    untracked(showCurrentText);
    const diagnostics = checked.value.problems.flatMap(({ place, severity, message }) =>
      place && isSameFile(place, opened.shown.peek()) && place.to <= view.state.doc.length
        ? { from: place.from, to: place.to, severity, message }
        : [],
    );
    // An answer to older text would underline the wrong words.
    if (checked.question.files === page.workspace.files.peek()) view.dispatch(setDiagnostics(view.state, diagnostics));
  });

  const highlighted = follow(
    () => {
      const [file, text] = [opened.shown.value, opened.shownText.value];
      const isDue = file && kindOf(nameOf(file)) === "rules" && !checks.isShownBusy.value;
      return isDue && text !== undefined ? { text } : null;
    },
    (params) => engine.call("editor.highlights", params),
  );
  effect(() => {
    const { last } = highlighted.value;
    if (last && holds(last.question.text)) view.dispatch({ effects: setHighlights.of(last.value.highlights) });
  });

  effect(() => {
    const target = opened.target.value;
    if (!target) return;
    opened.target.value = null;
    // By the next frame the pane is on the screen, and can take the focus.
    requestAnimationFrame(() => {
      const [anchor, head] = [target.from, target.to].map((offset) => Math.min(offset, view.state.doc.length));
      view.dispatch({
        selection: { anchor: head!, head: anchor },
        effects: EditorView.scrollIntoView(anchor!, { y: "center" }),
      });
      view.focus();
    });
  });

  // The list of mistakes takes its room from the editor, as a phone's keyboard does.
  new ResizeObserver(() => view.hasFocus && view.dispatch({ scrollIntoView: true })).observe(parent);
}

function newState(page: Page, file: FileName, doc: string): EditorState {
  const { path } = file;
  const kind = kindOf(nameOf(file)) ?? "rules";
  const extensions = [
    lineNumbers(),
    history(),
    highlightActiveLine(),
    highlightSpecialChars(),
    bracketMatching(),
    colours(kind),
    kind === "sheet" ? [] : EditorView.lineWrapping,
    path && kind === "rules" ? assistance(page, path) : [],
    kind === "rules" ? [indentService.of(indentByBraces), indentOnInput()] : [],
    keymap.of([{ key: "F8", run: nextDiagnostic }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorState.readOnly.of(!path),
    EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ }]),
    EditorView.contentAttributes.of({ "aria-label": `Text of ${nameOf(file)}` }),
    EditorView.scrollMargins.of(() => ({ bottom: 24 })),
    EditorView.updateListener.of(({ docChanged, state }) => {
      const text = docChanged && state.doc.toString();
      if (path && text !== false && text !== page.workspace.text(path)) page.workspace.edit(path, text);
    }),
  ];
  return EditorState.create({ doc, extensions });
}

/** As the last line with any text, but further in after a `{`, and further out before a `}`. */
function indentByBraces(context: IndentContext, position: number): number {
  const above = context.state.sliceDoc(0, position).trimEnd().split("\n").at(-1)!;
  const steps = Number(/^[^#]*\{\s*(#.*)?$/.test(above)) - Number(/^\s*\}/.test(context.textAfterPos(position)));
  return Math.max(0, context.countColumn(above, above.search(/\S|$/)) + steps * context.unit);
}

/** One change that leaves the common start and end alone, so that the cursor stays where it was. */
function difference(old: string, wanted: string): ChangeSpec {
  const most = Math.min(old.length, wanted.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === wanted[start]) start++;
  while (start + end < most && old.at(-1 - end) === wanted.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: wanted.slice(start, wanted.length - end) };
}
