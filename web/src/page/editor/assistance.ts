// What the engine adds to a rule file's editor: completion, hovers, and going to a declaration.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Page } from "../page.js";
import { attempt, notify } from "../shell/messages.js";

const WORD = /[\p{L}\p{M}\p{N}_]*$/u;

export function assistance({ engine, workspace, opened }: Page, path: string): Extension {
  const at = (offset: number) => ({ path, offset, files: workspace.files.peek() });
  const isReady = () => engine.state.peek().stage === "ready";

  const complete: CompletionSource = async (context) => {
    if (!isReady() || !(context.explicit || context.matchBefore(WORD)?.text)) return null;
    const found = await engine.call("editor.complete", at(context.pos)).catch(() => null);
    const options = found?.suggestions.map(({ text, sort, code, comment }, index) => ({
      label: text,
      detail: sort,
      sortText: String(index).padStart(5, "0"),
      info: code || comment ? () => description(code, comment) : undefined,
    }));
    return found && options ? { from: found.from, options, validFor: new RegExp(`^${WORD.source}`, "u") } : null;
  };

  const hover = hoverTooltip(async (_, offset) => {
    const found = isReady() && (await engine.call("editor.hover", at(offset)).catch(() => null))?.hover;
    if (!found) return null;
    return { pos: found.from, end: found.to, create: () => ({ dom: description(found.code, found.comment) }) };
  });

  function goToDeclaration(offset: number): true {
    void attempt(async () => {
      const { place } = await engine.call("editor.definition", at(offset));
      await (place ? opened.showPlace(place) : notify("No name that a rule file declares is at the cursor."));
    });
    return true;
  }

  function explain(view: EditorView): true {
    activateHover(view, view.state.selection.main.head, 1, { until: (it) => it.docChanged || !!it.selection });
    return true;
  }

  return [
    autocompletion({ override: [complete], icons: false }),
    hover,
    keymap.of([
      { key: "F12", run: (view) => goToDeclaration(view.state.selection.main.head) },
      { key: "F1", run: explain },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        return offset !== null && goToDeclaration(offset);
      },
    }),
  ];
}

function description(code: string, comment: string): HTMLElement {
  const element = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });
  const box = Object.assign(document.createElement("div"), { className: "description" });
  box.append(element("code", code), element("p", comment));
  return box;
}
