"""Reading the keys of an order one by one, as they stood at a selection."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from turnwright import events as e
from turnwright.combat.why.explanation import short_list
from turnwright.combat.why.selections import Selection
from turnwright.engine.commands.fields import Bindings
from turnwright.engine.compile.terms import LINE
from turnwright.engine.decisions.asking import who_answers
from turnwright.engine.decisions.selection import places_in, standing_choice
from turnwright.engine.runtime.announce import name_of
from turnwright.engine.runtime.values import show
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Entry
from turnwright_dsl.model import flow as m

Label = Callable[[Entry], str]


class KeyResult(NamedTuple):
    """`left` are the entries that a key puts first, and none if it is waiting for an answer."""

    key: m.Key
    left: list[Entry]
    detail: str

    @property
    def name(self) -> str:
        return re.sub("^`(order by|then) ", "`", self.key.span.quoted)


def eligible(fight: Fight, block: m.Turns) -> list[Entry]:
    """In the order that settles whatever the keys leave tied, and without those who have been moved beside another."""
    return places_in(fight, block).ranked


def key_results(selection: Selection, block: m.Turns, tied: list[Entry]) -> Iterator[KeyResult]:
    for key in block.keys:
        if len(tied) > 1:
            tied, detail = _apply_key(selection, block, key, tied)
            yield KeyResult(key, tied, detail)


def labeller(block: m.Turns, entries: list[Entry]) -> Label:
    """Someone who has several turns among the entries is named with each."""
    turns = Counter(who for _, who, use in entries if not use)

    def label(entry: Entry) -> str:
        line, who, use = entry
        return f"{who.name} ({block.lines[line].name})" if turns[who] > 1 and not use else show(use or who)

    return label


def bindings_for(block: m.Turns, entry: Entry) -> Bindings:
    return {LINE: entry[0], block.me: entry[1], block.action: entry[2]}


def _apply_key(selection: Selection, block: m.Turns, key: m.Key, tied: list[Entry]) -> tuple[list[Entry], str]:
    fight, label = selection.before, labeller(block, tied)
    among = short_list(map(label, tied))
    if isinstance(key, m.Ranking):
        values = {entry: fight.program.read(fight, key.value, bindings_for(block, entry)) for entry in tied}
        ranked = sorted(tied, key=lambda entry: _rank(values[entry], key.lowest))
        first = [entry for entry in ranked if values[entry] == values[ranked[0]]]
        if key.value.span == key.span:  # Such as `listed`, whose numbers are the engine's own.
            behind = short_list(map(label, ranked[len(first) :]))
            return first, short_list(map(label, first)) + (f" before {behind}" if behind else "")
        scores = [_with_score(label(entry), show(values[entry])) for entry in ranked]
        if 1 < len(first) < len(ranked):
            return first, f"{short_list(scores[: len(first)])}, ahead of {short_list(scores[len(first) :])}"
        return first, short_list(scores)
    if isinstance(key, m.Together):
        return tied[:1], f"{among} go together"
    if isinstance(key, m.RollOff):
        return _apply_roll_off(selection, block.standing_name(key), tied, label)
    if isinstance(key, m.Choice) and (key.scope or key.between_groups):
        return _apply_standing_choice(selection, block, key, tied)
    picked = _picked(selection, block, tied)
    if not picked:
        return [], f"it is between {among}"
    if isinstance(key, m.Choice):
        return picked, f"{_chooser(fight, block, key, tied)} chose {label(picked[0])} from among {among}"
    return picked, f"{label(picked[0])} was drawn from among {among}"


def _chooser(fight: Fight, block: m.Turns, key: m.Choice, tied: list[Entry]) -> str:
    return name_of(who_answers(fight, fight.program.read(fight, key.chooser, bindings_for(block, tied[0]))))


def _apply_standing_choice(
    selection: Selection, block: m.Turns, key: m.Choice, tied: list[Entry]
) -> tuple[list[Entry], str]:
    fight, layout = selection.before, selection.before.program.layout
    parties = {who: (who.group if key.between_groups else who).name for _, who, _ in tied}
    names = list(dict.fromkeys(parties.values()))
    if len(names) == 1:
        return tied, f"there is only {names[0]} to choose, so nobody is asked"
    starts = layout.starts(key.scope) if key.scope and key.scope != "fight" else None
    stamp = 0 if key.scope == "fight" else getattr(fight, starts or layout.slot("fight", f"runs of {block.key}"))

    def first_chosen(moment: Fight) -> str | None:
        twins = (moment.everyone[who.listed] for who in parties)
        among = [who.group if key.between_groups else who for who in twins]
        party = standing_choice(moment, block.standing_name(key), stamp, among)
        return party.name if party else None

    if chosen := first_chosen(fight):
        when = f"earlier this {key.scope}" if key.scope else "earlier"
        others = short_list(each for each in names if each != chosen)
        detail = f"the choice of {chosen}, made {when}, stands against {others}"
    elif chosen := first_chosen(selection.after):
        detail = f"{_chooser(fight, block, key, tied)} chose {chosen} from among {short_list(names)}"
    else:
        detail = f"it is between {short_list(names)}"
    return [entry for entry in tied if parties[entry[1]] == chosen], detail


def _apply_roll_off(selection: Selection, name: str, tied: list[Entry], label: Label) -> tuple[list[Entry], str]:
    owners = {who for _, who, _ in tied}
    if len(owners) == 1:
        return tied, "nobody rolls against themselves"
    rolls = {who: selection.after.everyone[who.listed].standing_rolls.get(name, (0, ()))[1] for who in owners}
    is_past_it = any(isinstance(each, e.Answer) for each in selection.events) or not selection.awaits_roll
    if selection.after.entries == selection.before.entries and not is_past_it:
        return [], f"it is between {short_list(map(label, tied))}"
    ranked = sorted(tied, key=lambda entry: rolls[entry[1]], reverse=True)
    detail = short_list(_with_score(label(entry), " then ".join(map(str, rolls[entry[1]]))) for entry in ranked)
    return [entry for entry in tied if entry[1] is ranked[0][1]], detail


def _picked(selection: Selection, block: m.Turns, tied: list[Entry]) -> list[Entry]:
    """The entry that was in fact chosen or drawn, if that has happened."""
    after = selection.after
    if after.entries == selection.before.entries:
        return []
    waiting = {use.serial for use in after.waiting}
    resolved = [entry for entry in tied if entry[2] and entry[2].serial not in waiting]
    places, actor = places_in(selection.before, block), after.actor and after.actor.name
    turns = [entry for entry in tied if places.run_of(entry)[0][1].name == actor and not entry[2]]
    return ([entry for entry in turns if block.lines[entry[0]].key == after.turn_name] or resolved)[:1]


def _rank(value: Any, lowest: bool) -> tuple[bool, Any]:
    return (True, 0) if value is None else (False, value if lowest else -value)


def _with_score(label: str, score: str) -> str:
    """`Guard 3 with 3` is clearer than `Guard 3 3`."""
    return f"{label} with {score}" if label[-1:].isdigit() else f"{label} {score}"
