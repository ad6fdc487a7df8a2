"""What the picture shows of a timeline: which entries and details get marks, and in which lanes and columns."""

from collections.abc import Iterator
from dataclasses import replace

from turnwright import events as e
from turnwright.rendering import wording
from turnwright.rendering.changes import Detail, add_change
from turnwright.rendering.consequences import consequences, fact, reveals_itself
from turnwright.rendering.picture.marks import GAP, LABEL_SIZE, Column, Lane, Mark, statement
from turnwright.rendering.picture.spans import SpanTracker
from turnwright.rendering.picture.text_fit import short_names
from turnwright.rendering.secrecy import audience, marked
from turnwright.rendering.timeline import Entry, Timeline

_WIDEST_TARGET = 84
_WIDEST_COLUMN = 480
_MOST_CHANGES = 2


class Scene:
    def __init__(self, timeline: Timeline, entries: list[Entry]) -> None:
        self.timeline = timeline
        self.columns: list[Column] = []
        self.lines = SpanTracker(entries)
        self.has_secret = any(entry.has_secret() for entry in entries if entry.kind not in ("start", "end"))
        self._targets = short_names(timeline.sides, LABEL_SIZE, _WIDEST_TARGET)
        self._drawn: dict[Entry, tuple[Column, Mark]] = {}
        for entry in entries:
            if entry.kind == "start":
                self.lines.follow_details(entry, Column(entry))  # In no band, so under way from the first.
            elif entry.kind != "end":
                self._add(entry, is_last=entry is entries[-1])

    def _add(self, entry: Entry, *, is_last: bool) -> None:
        last = self.columns[-1] if self.columns else None
        origin_column, origin = self._drawn.get(entry.origin or entry, (None, None))
        is_sequel = entry.kind in ("reaction", "outcome") or (
            entry.kind == "cancel" and entry.origin not in self.lines.waits
        )
        joins_last = is_sequel and origin_column is last
        column = last if last and joins_last and last.width < _WIDEST_COLUMN else Column(entry)
        if mark := self._main_mark(entry):
            mark.cause = origin if is_sequel else None
            column.place(mark)
            self._drawn[entry] = column, mark
        elif origin and entry.details:
            origin.tooltip.append(_sentence(entry))
        for each in self._consequences(entry):
            each.cause = mark or origin
            column.place(each)
        has_spans = self.lines.follow_details(entry, column)
        self._follow_wait(entry, column, mark)
        if column is not last and (column.marks or has_spans or (is_last and entry.kind == "turn")):
            column.width = max(column.width, GAP)
            self.columns.append(column)

    def _follow_wait(self, entry: Entry, column: Column, mark: Mark | None) -> None:
        if entry.kind in ("landing", "cancel") and entry.origin:
            self.lines.end_wait(entry.origin, column, mark)
        if delayed := entry if entry.wait else entry.origin if isinstance(entry.event, e.Wait) else None:
            label = marked(wording.command(delayed, self._targets), wording.secrecy_of(delayed))
            self.lines.begin_wait(delayed, label, *self._drawn[delayed])

    def _main_mark(self, entry: Entry) -> Mark | None:
        event, shape = entry.event, str(entry.kind)
        label, remark = wording.what_was_done(entry), wording.cost(entry)
        if entry.kind in ("automatic", "turn", "outcome", "total"):
            return None
        if entry.kind == "pass":
            label = ""
        elif entry.kind == "postponement":
            shape, label = "change", "postponed"
        elif isinstance(event, e.Action):
            label = wording.command(entry, self._targets)
        elif isinstance(event, e.Resolve):
            place = wording.landing_place(entry, event)
            label = wording.ending_action(entry, event)
            remark = f"lands on {self._targets.get(place, place)}" if place else "lands"
        elif isinstance(event, e.Cancel):
            label, remark = wording.ending_action(entry, event), "cancelled"
        label = marked(label, wording.secrecy_of(entry))
        return Mark(shape, entry.actor, entry.index, event.rule, _tooltip(entry), label, remark)

    def _consequences(self, entry: Entry) -> Iterator[Mark]:
        """For each lane, the few details that matter most. The tooltip has them all."""
        lanes: dict[Lane, list[Detail]] = {}
        for index, event in entry.details:
            if not reveals_itself(entry, event) and not _is_cleared_secret(event):
                lanes.setdefault(self._lane(entry, event), []).append((index, event))
        for lane, details in lanes.items():
            tooltip = [wording.named_values(wording.clock_values(entry)), *(statement(event) for _, event in details)]
            changes = self._changes(details)
            for index, event in self._notable(details, changes[:_MOST_CHANGES], is_automatic=entry.kind == "automatic"):
                shape = "out" if isinstance(event, e.Leave) else "change"
                label, remark = _labels(event, lane, self.timeline.pools)
                yield Mark(shape, lane, index, event.rule, list(tooltip), marked(label, event.known_to), remark)
            if rest := changes[_MOST_CHANGES:]:
                yield Mark("change", lane, rest[0][0], rest[0][1].rule, list(tooltip), f"+{len(rest)}", "more")

    def _lane(self, entry: Entry, event: e.Event) -> Lane:
        """What a group shares is drawn with the member who acts, or else with its first who is in the fight."""
        who = entry.actor if isinstance(event, e.Note) else fact(event)[0]
        if who in self.timeline.sides:
            return who
        members = [
            name for name, group in self.timeline.groups.items() if group == who and name not in self.lines.absent
        ]
        return entry.actor if entry.actor in members else next(iter(members), None)

    def _changes(self, details: list[Detail]) -> list[Detail]:
        """Those of pools come first. A reveal counts as a change."""
        pools: list[Detail] = []
        others: list[Detail] = []
        for index, event in details:
            if isinstance(event, e.Change):
                add_change(pools if event.field in self.timeline.pools else others, index, event)
            elif isinstance(event, e.RevealValue | e.RevealAction):
                others = [*(each for each in others if not _is_shown_by(each[1], event)), (index, event)]
        return pools + others

    def _notable(self, details: list[Detail], changes: list[Detail], *, is_automatic: bool) -> list[Detail]:
        chosen = list(changes)
        if not chosen:
            lesser = (e.Draw, e.Answer, e.Roll) if is_automatic else (e.Draw, e.Answer)
            chosen = [each for each in details if isinstance(each[1], lesser) or _is_effect(each[1])][-1:]
        chosen += [each for each in details if isinstance(each[1], e.Note)][:1]
        chosen += [each for each in details if isinstance(each[1], e.Join | e.Leave | e.SideChange)][-1:]
        return sorted(chosen, key=lambda each: each[0])


def _is_effect(event: e.Event) -> bool:
    return isinstance(event, e.Apply) and event.effect


def _is_cleared_secret(event: e.Event) -> bool:
    return isinstance(event, e.Change) and event.cause == "reset" and event.new is None and event.known_to is not None


def _is_shown_by(change: e.Event, reveal: e.Event) -> bool:
    """Whether a reveal says all that an earlier change does."""
    if not isinstance(change, e.Change) or not isinstance(reveal, e.RevealValue):
        return False
    return (change.who, change.field, change.old, change.new) == (reveal.who, reveal.field, None, reveal.value)


def _labels(event: e.Event, lane: Lane, pools: list[str]) -> tuple[str, str]:
    """A consequence in two short lines."""
    match event:
        case e.Change(old=old, new=new):
            name = _field(event, lane)
            now = "together, now" if event.cause == "together" else "now"
            if event.field in pools and isinstance(old, int) and isinstance(new, int):
                return f"{name} {'+' if new >= old else '−'}{abs(new - old)}", f"{now} {new}".replace("-", "−")
            if event.cause == "together":
                return f"{name} {wording.value(new)}", "together"
            return f"{name} {wording.value(new)}", "" if old is None else f"was {wording.value(old)}"
        case e.Roll():
            return str(event.total), event.dice
        case e.Draw():
            return wording.value(event.item), "drawn"
        case e.Answer():
            return wording.value(event.answer), "chosen"
        case e.Apply():
            return wording.status(event), ""
        case e.RevealValue():
            return f"{_field(event, lane)} {wording.value(event.value)}", "revealed"
        case e.RevealAction():
            given = (each for each in event.arguments.values() if each != event.target)
            return wording.with_values(event.action, given), "revealed"
        case e.Leave():
            return "out", ""
    return fact(replace(event, known_to=None))[1], ""


def _field(event: e.Change | e.RevealValue, lane: Lane) -> str:
    return event.field if event.who == lane else f"{event.who} {event.field}"


def _sentence(entry: Entry) -> str:
    return " ".join(words for words, _ in consequences(entry))


def _tooltip(entry: Entry) -> list[str]:
    action = ": ".join(filter(None, [entry.actor, wording.what_was_done(entry)]))
    when, known_to = wording.named_values(wording.clock_values(entry)), audience(wording.secrecy_of(entry))
    owed = wording.waits(entry.wait) if entry.wait and entry.wait.owed else ""
    return [when, action, known_to, wording.cost(entry), owed, _sentence(entry)]
