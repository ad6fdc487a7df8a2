"""The parse table for grammar.lark as plain data, cached on disk, so that most processes never import Lark."""

import contextlib
import json
import zlib
from pathlib import Path
from typing import TypedDict

from platformdirs import user_cache_path

from turnwright_dsl.diagnostics import TurnwrightError

# Part of the cache's name, so raise it when what a table holds changes.
_LAYOUT = 1


class Production(TypedDict):
    """One alternative of a rule of the grammar, and the tree that it makes."""

    rule: str
    length: int
    label: str | None  # None for a repetition, whose children go to the rule around it
    kept: list[int | None]  # the parts that become children, with None for an optional one that is left out
    gives_way: bool  # to its child, if it has only one


class Table(TypedDict):
    patterns: dict[str, str]
    spellings: dict[str, str]
    beginnings: dict[str, int]
    endings: list[int]
    # By state and then by symbol: the next state or, if it is negative, the complement of a production's place.
    moves: list[dict[str, int]]
    productions: list[Production]


def grammar_text() -> str:
    return Path(__file__).with_name("grammar.lark").read_text("utf-8")


def load_table() -> Table:
    text = grammar_text()
    cache = user_cache_path("turnwright") / f"grammar-{_LAYOUT}-{zlib.crc32(text.encode()):08x}.json"
    with contextlib.suppress(OSError, ValueError):
        cached: Table = json.loads(cache.read_bytes())
        return cached

    from turnwright_dsl.syntax.tabulating import tabulate
    from turnwright_dsl.writing import replace_file

    table = tabulate(text)
    with contextlib.suppress(OSError, TurnwrightError):  # Without a cache, each start is only slower.
        cache.parent.mkdir(parents=True, exist_ok=True)
        replace_file(cache, json.dumps(table, separators=(",", ":")))
    return table
