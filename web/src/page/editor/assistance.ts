// What the engine adds to a rule file's editor: completion, hovers, and going to a declaration.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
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

  async function tooltipAt(offset: number): Promise<Tooltip | null> {
    const found = isReady() && (await engine.call("editor.hover", at(offset)).catch(() => null))?.hover;
    if (!found) return null;
    return { pos: found.from, end: found.to, create: () => ({ dom: description(found.code, found.comment) }) };
  }

  // CodeMirror drops a tooltip that is still on its way when anything is redrawn, so a key's is fetched first.
  let fetched: Tooltip | null = null;
  const hover = hoverTooltip((_, offset) => fetched ?? tooltipAt(offset));

  function goToDeclaration(offset: number): true {
    void attempt(async () => {
      const { place } = await engine.call("editor.definition", at(offset));
      await (place ? opened.showPlace(place) : notify("No name that a rule file declares is at the cursor."));
    });
    return true;
  }

  function explain(view: EditorView): true {
    const { doc, selection } = view.state;
    void tooltipAt(selection.main.head).then((tooltip) => {
      if (view.state.doc !== doc) return;
      fetched = tooltip;
      activateHover(view, selection.main.head, 1, { until: (it) => it.docChanged || !!it.selection });
      fetched = null;
    });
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
