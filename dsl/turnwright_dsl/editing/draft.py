"""A rule file as it stands in an editor, mistakes and all, with the files that it extends."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from turnwright_dsl.check.checker import check
from turnwright_dsl.check.inheritance.merge import Merger
from turnwright_dsl.check.reading.broken_files import can_be_checked
from turnwright_dsl.check.reading.loader import Loader
from turnwright_dsl.check.report import Report
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.editing.declarations import Declaration, declarations_in
from turnwright_dsl.files import rule_files_in
from turnwright_dsl.limits import Limits
from turnwright_dsl.lint.linter import lint
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.parser import parse_leniently


class Draft:
    """One version of a file. `unsaved` is the text of open files, by resolved path: it wins over the disk's."""

    def __init__(self, text: str, path: Path | None, bundled: Mapping[str, Path], unsaved: Mapping[Path, str]) -> None:
        self._loader = _LenientLoader(bundled, Limits(), unsaved=unsaved)
        self.layer = self._loader.parse_root(Source(str(path or "this file"), text), path)
        self.source = self.layer.source
        self.limits = self._loader.limits

    def depends_on(self, path: Path) -> bool:
        """Whether a change to another file can matter. Any file may be the parent that is missing."""
        return self._loader.lacks_parent or path.resolve() in self._loader.paths.values()

    def path_of(self, source: Source) -> Path | None:
        return self._loader.paths.get(source.name)

    @property
    def parents(self) -> dict[Span, Layer]:
        """The file that each name after `extends` stands for."""
        return {span: layer for span, layer in self._loader.parents.items() if span.source is self.source}

    def possible_parents(self) -> list[str]:
        path = self.layer.path
        beside = sorted(each.stem for each in rule_files_in(path.parent) if each != path) if path else []
        return list(dict.fromkeys([*beside, *self._loader.bundled]))

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Each has a span in this file. One that lies in a parent is shown at its name, and points there."""
        return [self._in_this_file(each) for each in self._checked[0]]

    @cached_property
    def references(self) -> dict[Span, Span]:
        """From uses of names to declarations. With an error in the file, only what `extend` and its like point at."""
        return {**self._merged[1], **self._checked[1]}

    @cached_property
    def in_force(self) -> list[Declaration]:
        """This file's declarations and the inherited ones, less those that are dropped or replaced."""
        # Merging takes the labels off a file's own lines.
        labels = [each for each in self.written.values() if each.sort == "rule" and each.owner is None]
        return [*declarations_in(self._merged[0]), *labels]

    @cached_property
    def written(self) -> dict[Span, Declaration]:
        """Every declaration in any of the files, by the span of its name."""
        return {each.name.span: each for layer in self.layer.lineage() for each in declarations_in(layer.file.items)}

    @cached_property
    def _merged(self) -> tuple[tuple[n.Node, ...], dict[Span, Span]]:
        report = Report(self.limits)
        return Merger(self.layer, report).merge(), report.references

    @cached_property
    def _checked(self) -> tuple[list[Diagnostic], dict[Span, Span]]:
        if self._loader.lacks_parent or not all(map(can_be_checked, self.layer.lineage())):
            return self._loader.mistakes, {}
        try:
            ruleset = check(self.layer, self.limits)
        except TurnwrightError as error:
            return list(error.diagnostics), {}
        return lint(ruleset, self._loader.bundled.values()), ruleset.references

    def _in_this_file(self, diagnostic: Diagnostic) -> Diagnostic:
        span, start = diagnostic.span, Span(self.source, 0, 0)
        if span and span.source is self.source:
            return diagnostic
        if span is None or span.source.name == self.source.name:
            return replace(diagnostic, span=start)
        routes = (
            name
            for name, parent in self.parents.items()
            if any(each.source.name == span.source.name for each in parent.lineage())
        )
        return replace(
            diagnostic,
            span=next(routes, start),
            message=f"in {Path(span.source.name).name}:{span.line}, {diagnostic.message}",
            related=(Related(span, diagnostic.label or "here"), *diagnostic.related),
            label="",
        )


@dataclass
class _LenientLoader(Loader):
    """Leaves out a broken line or a missing parent, notes the mistake, and goes on."""

    unsaved: Mapping[Path, str] = field(default_factory=dict)
    mistakes: list[Diagnostic] = field(default_factory=list)
    paths: dict[str, Path] = field(default_factory=dict)  # by the source's name
    parents: dict[Span, Layer] = field(default_factory=dict)
    lacks_parent: bool = False

    def parse_root(self, source: Source, path: Path | None) -> Layer:
        if path:
            self._stack.append((path.resolve(), None))
        self._count(source, path)
        return self._layer(source.name, source.text, path)

    def parse(self, source: Source, folder: Path | None, path: Path | None = None) -> Layer:
        text = self.unsaved.get(path.resolve(), source.text) if path else source.text
        self._count(Source(source.name, text), path)
        return self._layer(source.name, text, path)

    def _layer(self, name: str, text: str, path: Path | None) -> Layer:
        source, file, mistakes = _parsed(name, text, self.limits)
        self.mistakes += mistakes
        if path:
            self.paths[name] = path.resolve()
        layer, parents = Layer(source, path, file, (), mistakes), []
        for parent in layer.parent_names:
            depth = len(self._stack)
            try:
                parents.append(self.load(parent.text, path and path.parent, parent.span))
                self.parents[parent.span] = parents[-1]
            except TurnwrightError as error:
                self.mistakes += error.diagnostics
                self.lacks_parent = True
                del self._stack[depth:]
        return replace(layer, parents=tuple(parents))


# A keystroke changes one file, so its parents need not be parsed again.
@lru_cache(maxsize=32)
def _parsed(name: str, text: str, limits: Limits) -> tuple[Source, n.File, tuple[Diagnostic, ...]]:
    source = Source(name, text)
    return source, *parse_leniently(source, limits)
