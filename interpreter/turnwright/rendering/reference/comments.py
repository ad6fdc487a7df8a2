"""Which line of the rules each of the author's comments is about."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from turnwright.rendering.reference.document import code
from turnwright_dsl.check.inheritance.identity import identify
from turnwright_dsl.lint.allow_comments import allow_comments_in
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import printable
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.lalr import start_of
from turnwright_dsl.syntax.lexer import scan, with_line_ends
from turnwright_dsl.trees import descendants

_LINES = (n.Item, n.Step, n.Key, n.Row, n.TestStep)
_DIVIDER = re.compile(r"[-=*#_~]{3}")


class Comments:
    """A comment is about the line that it ends or stands just above.

    Those that open a file are about all of it. Any other that stands apart is about nothing in particular.
    """

    def __init__(self, root: Layer) -> None:
        self.openings: dict[Layer, tuple[str, ...]] = {}
        self._notes: dict[Span, list[str]] = defaultdict(list)
        self._extensions: dict[tuple[str, str], list[n.Item]] = defaultdict(list)
        self._ranks = {layer.source: rank for rank, layer in enumerate(root.lineage())}
        self._kept: set[tuple[str, str]] = set()
        for layer in root.lineage():
            self._read(layer)
            for item in layer.file.items:
                if isinstance(item, n.Keep):
                    self._kept.add(identify(item.reference).key)
                elif isinstance(item, n.Extend):
                    extension = _meant(item)
                    names = extension.signatures if isinstance(extension, n.Declared) else ()
                    identity = identify(extension)
                    for key in [(identity.family, each.name.key) for each in names] or [identity.key]:
                        self._extensions[key].append(item)

    def on(self, node: n.Node) -> tuple[str, ...]:
        return tuple(self._notes.get(node.span, ()))

    def within(self, *nodes: n.Node) -> tuple[str, ...]:
        return tuple(note for node in nodes for each in descendants(node, n.Node) for note in self._own(each))

    def on_declaration(self, node: n.Node) -> tuple[str, ...]:
        """With those of each house rule that extends it, unless it has since been replaced, or kept from another."""
        key = identify(node).key
        later = [each for each in self._extensions.get(key, ()) if self._place(each) > self._place(node)]
        if key in self._kept:
            sources = {each.span.source for each in descendants(node, n.Node)}
            later = [each for each in later if each.span.source in sources]
        return tuple(note for each in (node, *map(_meant, later)) for note in self.on(each))

    def _own(self, node: n.Node) -> tuple[str, ...]:
        return self.on(node) if isinstance(node, _LINES) else ()

    def _place(self, node: n.Node) -> tuple[int, int]:
        return self._ranks[node.span.source], node.span.start

    def _read(self, layer: Layer) -> None:
        owners: dict[int, n.Node] = {}
        for node in descendants(layer.file, n.Node):
            if isinstance(node, _LINES):
                owners.setdefault(node.span.line, _meant(node))
        lines = sorted(owners)
        first = next((line for line in lines if not isinstance(owners[line], n.Language | n.Header)), None)
        opening: list[str] = []
        for line, is_beside, notes in _runs(layer):
            if first is None or line < first:
                opening += notes
            elif is_beside:
                # A line that starts nothing goes on from an earlier one.
                self._notes[owners[lines[bisect_right(lines, line) - 1]].span] += notes

        self.openings[layer] = tuple(opening)


def _meant(node: n.Node) -> n.Node:
    """What is left of a line once the house rules are applied."""
    if isinstance(node, n.Extend | n.Replace | n.Labelled):
        return _meant(node.item)
    return node.steps[0] if isinstance(node, n.Insert) and node.steps else node


def _runs(layer: Layer) -> Iterator[tuple[int, bool, list[str]]]:
    """Each run of comments, with the line that it ends or stands above, and whether that line has rules on it."""
    source = layer.source
    allowing = {each.span.line for each in allow_comments_in(layer, ())}
    written: set[int] = set()
    comments: dict[int, str] = {}
    for lexeme in scan(Span(source, 0, len(source.text))):
        span = Span(source, lexeme.start, lexeme.end)
        if lexeme.terminal == "COMMENT":
            comments[span.line] = "" if span.line in allowing else span.text[1:].rstrip()
        else:
            written.add(span.line)
    run: list[str] = []
    for line, text in comments.items():
        if line in written:
            yield line, True, _paragraphs([text])
            continue
        run.append(text)
        if line + 1 in written or line + 1 not in comments:
            yield line + 1, line + 1 in written, _paragraphs(run)
            run = []


def _paragraphs(lines: list[str]) -> list[str]:
    """Lines run on, except for indented ones, which are a list. Dividers and rules that are commented out go."""
    paragraphs: list[str] = []
    for is_prose, run in groupby(lines, _is_prose):
        for is_listed, group in groupby(run if is_prose else (), lambda line: line.startswith(("  ", " - "))):
            texts = list(group)
            paragraphs += texts if is_listed else [" ".join(texts)]
    return [
        re.sub(r"`([^`]+)`", lambda found: code(found[1]), printable(each).strip()) for each in map(_tidy, paragraphs)
    ]


def _tidy(paragraph: str) -> str:
    """An indented line such as `word   its meaning` would lose its columns."""
    return " ".join(re.sub(r"^  +(\w+)  +", r"\1: ", paragraph).split())


def _is_prose(line: str) -> bool:
    text = line.strip()
    if not text.strip("{} ") or _DIVIDER.match(text):
        return False
    closed = text + "}" * text.endswith("{")
    # Without the test of its case, a sentence such as `Drop everything` would pass for a rule.
    return not (text[0].islower() and (_parses(closed) or _parses(f"do {{ {closed} }}")))


def _parses(text: str) -> bool:
    lexemes = (each for each in scan(Span(Source("", text), 0, len(text))) if each.terminal != "COMMENT")
    return start_of("file").read(list(with_line_ends(lexemes))).end is not None
