"""Places and diagnostics as the page needs them: by the file's path, and with offsets in UTF-16."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from turnwright import Diagnostic, Source, Span, TurnwrightError, bundled, read_file
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.workbench.paths import plain_path
from turnwright_dsl.files import path_within

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


@lru_cache(maxsize=8)
def _wide_places(text: str) -> list[int]:
    return [match.start() for match in _TWO_UNITS.finditer(text)]


def to_utf16(text: str, offset: int) -> int:
    return offset + bisect_left(_wide_places(text), offset)


def from_utf16(text: str, offset: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * offset].decode("utf-16-le", "ignore"))


def stretch(span: Span) -> Json:
    return {"from": to_utf16(span.source.text, span.start), "to": to_utf16(span.source.text, span.end)}


def origin(source: Source) -> Json:
    """A bundled file is cited by its bare name, which a file in the folder may have too. The text tells them apart."""
    name = source.name.removesuffix(" (extended)")
    original = bundled_file(name)
    if original and _text_of(Path(name)) != source.text and read_file(original) == source.text:
        return {"path": None, "bundled": name}
    return {"path": plain_path(name), "bundled": None}


def bundled_file(name: str) -> Path | None:
    return next(
        (each for each in (*bundled.rule_files().values(), *bundled.examples().values()) if each.name == name), None
    )


def _text_of(path: Path) -> str | None:
    with suppress(TurnwrightError):
        return read_file(path) if path_within(path, None) else None
    return None


def place(span: Span) -> Json:
    return {**origin(span.source), "line": span.line, **stretch(span)}


def problems(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    return [
        {
            "code": each.code,
            "severity": each.severity,
            "message": each.message,
            "help": each.help,
            "place": each.span and place(each.span),
            "related": [{"message": other.label, "place": place(other.span)} for other in each.related],
        }
        for each in diagnostics
    ]
