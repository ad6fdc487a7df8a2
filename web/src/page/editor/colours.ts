// Colouring a file's text.

import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { EditorHighlightsResult, FileKind } from "../../generated/workbench.js";

// These need no engine, so they show at once. Only the engine knows which words are keywords.
const PATTERNS: Partial<Record<FileKind, RegExp>> = {
  rules: /(?<text>"[^"]*")|(?<comment>#.*)|(?<number>\b\d+\b)/g,
  encounter: /(?<text>"[^"]*")|(?<comment>(?:^|\s)#.*)|(?<keyword>\b\w+(?=:(?:\s|$)))|(?<number>\b\d+\b)/g,
};

const markOf = (sort: string) => Decoration.mark({ class: `colour-${sort}` });

export const setHighlights = StateEffect.define<EditorHighlightsResult["highlights"]>();

const highlights = StateField.define({
  create: () => Decoration.none,
  update(marks, transaction) {
    const found = transaction.effects.find((each) => each.is(setHighlights))?.value;
    const words = found?.filter(({ sort }) => sort === "keyword" || sort === "dice");
    return words
      ? Decoration.set(words.map(({ from, to, sort }) => markOf(sort).range(from, to)))
      : marks.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function colours(kind: FileKind): Extension {
  const regexp = PATTERNS[kind];
  if (!regexp) return [];
  const sortOf = ({ groups = {} }: RegExpExecArray) => Object.keys(groups).find((sort) => groups[sort])!;
  const matcher = new MatchDecorator({ regexp, decoration: (match) => markOf(sortOf(match)) });
  const matches = ViewPlugin.define(
    (view) => ({
      marks: matcher.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = matcher.updateDeco(update, this.marks);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
  return [matches, highlights];
}
