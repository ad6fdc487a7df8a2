"""The timeline as headings, rows and rosters of plain words, which text and Markdown each lay out in their own way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from turnwright import events as e
from turnwright.rendering import secrecy, wording
from turnwright.rendering.changes import Detail
from turnwright.rendering.consequences import Phrase, consequences, fact
from turnwright.rendering.timeline import Entry, Kind, Timeline


@dataclass(frozen=True)
class Heading:
    title: str
    remark: str = ""


@dataclass(frozen=True)
class Row:
    """`who` is empty where it would repeat the row above. A nested row names its actor in `what`."""

    kind: Kind
    when: str
    is_later: bool  # than the row above, by the clocks in `when`
    who: str
    depth: int
    what: str
    cost: str
    waits: str
    consequences: list[Phrase]


@dataclass(frozen=True)
class RosterLine:
    """A combatant as the fight starts or ends or, with no name, what they all have in common."""

    name: str | None
    side: str
    facts: list[str]
    is_out: bool = False


@dataclass(frozen=True)
class Key:
    """What a sign means. It comes once, before the first row that has the sign."""

    words: str


Block = Heading | Row | RosterLine | Key


class RowBuilder:
    """Puts a timeline's entries into words, leaving out whatever the rows before have said."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._outer: list[object] = []
        self._inner: list[object] = []
        self._who: str | None = None
        self._turn: Entry | None = None
        self._at_first: dict[str, dict[str, e.Plain]] = {}
        self._has_key = False

    def blocks(self, entries: list[Entry]) -> Iterator[Block]:
        needs_key = not self._has_key and any(each.has_secret() for each in entries)
        self._has_key |= needs_key
        for entry in entries:
            if isinstance(entry.event, e.Start):
                yield from self._opening(entry.event, entry)
            if needs_key and entry is entries[0]:
                yield Key(secrecy.KEY)
            if isinstance(entry.event, e.End):
                yield from self._closing(entry.event, entry)
            elif entry.kind != "start" and _is_worth_showing(entry):
                yield from self._entry_blocks(entry)

    def _entry_blocks(self, entry: Entry) -> Iterator[Block]:
        outer = self._timeline.split_clock(wording.clock_values(entry))[0]
        if outer and entry.time(outer) != self._outer:
            self._outer, self._inner = entry.time(outer), []
            yield Heading(wording.heading(outer), _waiting(entry))
        opens_turn = entry.turn is not None and entry.turn is not self._turn
        if opens_turn and entry.turn and (entry.depth or entry.actor != entry.turn.actor):
            yield self._row(replace(entry.turn, kind="turn", details=[]))
        for details in _split_into_rows(entry.details) if entry.kind == "automatic" else [entry.details]:
            yield self._row(replace(entry, details=details))

    def _row(self, entry: Entry) -> Row:
        inner = self._timeline.split_clock(wording.clock_values(entry))[1]
        is_later, opens_turn = entry.time(inner) != self._inner, entry.turn is not self._turn
        self._inner, self._turn = entry.time(inner), entry.turn
        who, what = "", wording.what_was_done(entry)
        if entry.depth and (entry.kind != "outcome" or entry.depth > 1):
            what = f"{entry.actor}: {what}" if entry.kind == "reaction" else f"{entry.actor}'s {what}"
        elif not entry.depth and entry.actor and (opens_turn or entry.turn is None or entry.actor != self._who):
            who = self._who = entry.actor
        if opens_turn and (name := self._timeline.unusual_turn(entry)):
            what = f"({name}) {what}"
        elif entry.kind == "reaction" and not entry.depth:
            what = f"(out of turn) {what}"
        when, cost = wording.named_values(inner), wording.cost(entry)
        waits = wording.waits(entry.wait) if entry.wait else ""
        return Row(entry.kind, when, is_later, who, entry.depth, what, cost, waits, consequences(entry))

    def _opening(self, start: e.Start, entry: Entry) -> Iterator[Block]:
        self._at_first = start.combatants
        seed = "" if start.seed is None else f"seed {start.seed}"
        yield Heading(start.title, ", ".join(filter(None, [start.rules, seed])))
        everyone = list(start.combatants.values())
        first = everyone[0] if len(everyone) > 1 else {}
        shared = dict(item for item in first.items() if all(item in other.items() for other in everyone))
        applied = [event for _, event in entry.details if isinstance(event, e.Apply)]
        for name, values in start.combatants.items():
            own = {field: each for field, each in values.items() if field not in shared}
            held = [wording.status(each) for each in applied if each.who == name]
            yield self._roster_line(name, own, start.secrets, held)
        if worth_saying := {field: each for field, each in shared.items() if each}:
            secrets = {field: known for own in (start.secrets or {}).values() for field, known in own.items()}
            yield RosterLine(None, "", self._facts(worth_saying, secrets))

    def _closing(self, end: e.End, entry: Entry) -> Iterator[Block]:
        yield Heading(wording.verdict(end), "; ".join(filter(None, [end.note, _waiting(entry)])))
        changed = {
            name: {field for field, each in values.items() if each != self._at_first.get(name, {}).get(field)}
            for name, values in end.combatants.items()
        }
        pools = set(self._timeline.pools) & set().union(*changed.values())
        for name, values in end.combatants.items():
            shown = {field: each for field, each in values.items() if field in pools | changed[name]}
            statuses = shown.pop("statuses", [])
            held = [wording.value(each) for each in statuses] if isinstance(statuses, list) else []
            is_out = name not in end.standing
            line = self._roster_line(name, shown, end.secrets, ["out"] if is_out else held)
            yield replace(line, side=self._timeline.affiliation(name, is_at_end=True), is_out=is_out)

    def _roster_line(
        self, name: str, values: dict[str, e.Plain], secrets: e.Secrets | None, states: list[str]
    ) -> RosterLine:
        facts = self._facts(values, (secrets or {}).get(name, {}))
        return RosterLine(name, self._timeline.affiliation(name), facts + states)

    def _facts(self, values: Mapping[str, e.Plain], secrets: Mapping[str, list[str]]) -> list[str]:
        pools_first = sorted(values, key=lambda field: field not in self._timeline.pools)
        return [wording.named_values({field: values[field]}, secrets) for field in pools_first]


def _split_into_rows(details: list[Detail]) -> Iterator[list[Detail]]:
    """Each topic gets a row. So does each of several combatants, when much happens to each."""
    for topic, run in groupby(details, key=lambda detail: _topic(detail[1])):
        whole = list(run)
        clauses = [list(each) for _, each in groupby(whole, key=lambda detail: fact(detail[1])[0])]
        yield from clauses if topic is None and len(whole) >= 2 * len(clauses) else [whole]


def _topic(event: e.Event) -> tuple[str, ...] | None:
    """Secrets are revealed and reset for many at once, which can be said once."""
    match event:
        case e.RevealAction():
            return (event.event,)
        case e.RevealValue() | e.Change(cause="reset", known_to=list()):
            return event.event, event.field
    return None


def _is_worth_showing(entry: Entry) -> bool:
    is_news = bool(entry.details) or isinstance(entry.event, e.Wait) or wording.is_redirected(entry)
    return is_news or entry.kind not in ("turn", "outcome", "automatic")


def _waiting(entry: Entry) -> str:
    return f"waiting: {wording.waiting(entry.waiting)}" if entry.waiting else ""
