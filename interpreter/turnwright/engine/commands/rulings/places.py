"""Where the referee's moves put the entries of a `turns` block."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Entry
from turnwright_dsl.model import flow as m
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.terms import Term
from turnwright_dsl.model.types import Sort

BEFORE, AFTER = "before", "after"


def own_fields(block: m.Turns, term: Term | None) -> list[Field]:
    """The values of an entry's owner that a term is made from."""
    causes = (each.cause for each in (Reads().of(term, block.me) if term else ()) if each.own)
    return sorted((each for each in causes if isinstance(each, Field)), key=lambda each: each.key)


def first_ranking(block: m.Turns) -> m.Ranking | None:
    return block.keys[0] if block.keys and isinstance(block.keys[0], m.Ranking) else None


@lru_cache(maxsize=64)
def only_ties_move(block: m.Turns, number: int) -> bool:
    """On a running clock, the order also says how often each acts. To take another's place would change that."""
    line, key = block.lines[number], first_ranking(block)
    if line.actions is not None or line.once:
        return not line.once
    if any(each.type.sort is Sort.TRUTH for each in own_fields(block, line.condition)):
        return False  # Such as `when not acted`.
    return line.condition is None or any(each.type.numeric for each in own_fields(block, key.value if key else None))


def first_rank(f: Fight, block: m.Turns, entry: Entry) -> Any:
    """Two entries are tied if these are equal, and higher is sooner."""
    return f.program.first_rank[block.key](f, *entry)


class Places:
    """One who has been moved is left out of the pick, and goes when the other is picked.

    `ranked` are the entries that the order is to pick from. `following` are the rest of those from the last pick.
    """

    def __init__(self, f: Fight, block: m.Turns, entries: list[Entry]) -> None:
        self._f, self._block, self._entries = f, block, entries
        self._own: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._beside: defaultdict[tuple[Entry, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._own[entry[1].name, block.lines[entry[0]].key].append(entry)
        self.moved: set[Entry] = set()
        for name, (way, other) in f.moves.items():
            for entry in (each for line in block.lines for each in self._own.get((name, line.key), ())):
                if entry not in self.moved and (anchor := self._anchor(entry, other)):
                    self._beside[anchor, way].append(entry)
                    self.moved.add(entry)
        self.ranked = [entry for entry in entries if entry not in self.moved]
        self.following = [due for name, line in f.following if (due := self._still_due(name, line))]

    def run_of(self, picked: Entry) -> list[Entry]:
        """All who go in this entry's place, in order. Of two moves beside one combatant, the later is the nearer."""
        run, waiting = [], [(picked, False)]
        while waiting:
            entry, is_opened = waiting.pop()
            if is_opened:
                run.append(entry)
                continue
            waiting += [(each, False) for each in self._beside[entry, AFTER]]
            waiting.append((entry, True))
            waiting += [(each, False) for each in reversed(self._beside[entry, BEFORE])]
        return run

    def ahead_of(self, picked: list[Entry]) -> list[Entry]:
        return [each for entry in picked for run in [self.run_of(entry)] for each in run[: run.index(entry)]]

    def _anchor(self, entry: Entry, other: str) -> Entry | None:
        f, block = self._f, self._block
        for anchor in self._own.get((other, block.lines[entry[0]].key), ()):
            if not only_ties_move(block, entry[0]) or first_rank(f, block, entry) == first_rank(f, block, anchor):
                return anchor
        return None

    def _still_due(self, name: str, line: str) -> Entry | None:
        f, block = self._f, self._block
        for entry in self._own.get((name, line), ()):
            ranks = (first_rank(f, block, each) for each in self._entries)
            if not only_ties_move(block, entry[0]) or first_rank(f, block, entry) == max(ranks):
                return entry
        return None
