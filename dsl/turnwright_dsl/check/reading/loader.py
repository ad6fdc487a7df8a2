"""Finding and parsing a rule file and those that it extends."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from turnwright_dsl.check.reading.broken_files import can_be_checked
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.files import SUFFIX, is_file, path_within, read_source, rule_files_in
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import closest, fold
from turnwright_dsl.syntax.heading import not_a_ruleset, opens_as_ruleset, redacted_start
from turnwright_dsl.syntax.parser import parse_leniently


@dataclass
class Loader:
    """Loads one ruleset. `bundled` maps folded names to files. With `within`, it reads only `.rules` files there."""

    bundled: Mapping[str, Path]
    limits: Limits
    within: Path | None = None
    _loaded: dict[Path, Layer] = field(default_factory=dict)
    _stack: list[tuple[Path, Span | None]] = field(default_factory=list)
    _names: set[str] = field(default_factory=set)  # a `file:line` must mean one file
    _size: int = 0

    def load(self, name: str, folder: Path | None, wanted_at: Span | None = None) -> Layer:
        """Load a file of `folder`, with or without its suffix, or else a bundled ruleset."""
        path = self._find(name, folder, wanted_at)
        real = path.resolve()
        if real in self._loaded:
            return self._loaded[real]
        self._refuse_cycle(real, name, wanted_at)
        if len(self._stack) > self.limits.extends_depth:
            raise TurnwrightError(self.limits.exceeded("extends_depth", "too many files extend another", wanted_at))
        shown = path.name if path in self.bundled.values() else str(path)
        if shown in self._names:
            shown += " (extended)"
        source = read_source(path, self.limits, shown, wanted_at)
        if real.suffix.lower() != SUFFIX and not opens_as_ruleset(source):
            raise TurnwrightError(not_a_ruleset(source))
        self._stack.append((real, wanted_at))
        self._loaded[real] = self.parse(source, path.parent, path)
        self._stack.pop()
        return self._loaded[real]

    def parse(self, source: Source, folder: Path | None, path: Path | None = None) -> Layer:
        """Parse text that is already read. With no `folder`, it can extend only bundled rulesets."""
        self._count(source, path)
        self._names.add(source.name)
        file, syntax_errors = parse_leniently(source, self.limits)
        layer = Layer(source, path, file, (), syntax_errors)
        if not can_be_checked(layer):
            raise TurnwrightError(*syntax_errors)
        names = layer.parent_names
        if len(names) > self.limits.extends_depth:
            raise TurnwrightError(self.limits.exceeded("extends_depth", "this extends too many files", names[-1].span))
        try:
            return replace(layer, parents=tuple(self.load(name.text, folder, name.span) for name in names))
        except TurnwrightError as error:
            raise TurnwrightError(*syntax_errors, *error.diagnostics) from None

    def _count(self, source: Source, path: Path | None) -> None:
        earlier = self._size
        self._size += 0 if path in self.bundled.values() else len(source.text)
        if earlier and self._size > self.limits.file_size:
            what = f"`{source.name}` and the other files of this ruleset are too long together"
            raise TurnwrightError(self.limits.exceeded("file_size", what, redacted_start(source)))

    def _find(self, name: str, folder: Path | None, wanted_at: Span | None) -> Path:
        bundled = self.bundled.get(fold(name).removesuffix(SUFFIX))
        for path in [folder / name, folder / f"{name}{SUFFIX}"] if folder else []:
            try:
                real, exists = path.resolve(), is_file(path)
            except (OSError, ValueError, RuntimeError):
                continue
            if path not in self.bundled.values() and not path_within(path, self.within):
                if bundled:
                    break
                message, advice = f"`{name}` is outside the folder that may be read", "copy the file into that folder"
                raise TurnwrightError.of("outside-folder", message, wanted_at, advice)
            exists = exists and (self.within is None or real.suffix.lower() == SUFFIX)
            # A house rule saved as `atb.rules` may say `extends atb`, and mean the bundled one.
            if exists and not (bundled and self._stack and real == self._stack[-1][0]):
                return path
        if bundled:
            return bundled
        # A host that confines the reading has not offered to list the folder.
        beside = [each.name for each in rule_files_in(folder)] if folder and not self.within else []
        as_typed = beside if name.lower().endswith(SUFFIX) else [each.removesuffix(SUFFIX) for each in beside]
        near = closest(name, [*self.bundled, *as_typed])
        advice = f"did you mean `{near}`?" if near else "`turnwright list` shows the bundled rulesets"
        message = f"there is no rule file or bundled ruleset called `{name}`"
        raise TurnwrightError.of("unknown-ruleset", message, wanted_at, advice)

    def _refuse_cycle(self, path: Path, name: str, wanted_at: Span | None) -> None:
        paths = [each for each, _ in self._stack]
        if path in paths:
            links = [span for _, span in self._stack[paths.index(path) + 1 :] if span]
            related = tuple(Related(span, "which is extended here") for span in links)
            message = f"`{name}` ends up extending itself"
            advice = "move what the files share into a third, and let both extend that"
            raise TurnwrightError(Diagnostic("extends-cycle", message, wanted_at, advice, related))
