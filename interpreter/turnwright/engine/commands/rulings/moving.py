"""`gm move`, which also settles ties."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from turnwright.engine.commands.rulings.giving import usual_turn
from turnwright.engine.commands.rulings.places import (
    AFTER,
    BEFORE,
    first_rank,
    first_ranking,
    only_ties_move,
    own_fields,
)
from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.words import Words, quoted
from turnwright.engine.runtime.announce import note
from turnwright.engine.runtime.values import show
from turnwright.engine.state.errors import RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant
from turnwright_dsl.model import flow as m
from turnwright_dsl.model.reads import has_chance
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.terms import Constant, Term
from turnwright_dsl.trees import descendants

FORM = "gm move WHO before|after OTHER, or gm move WHO back"
BACK = "back"
WAYS = (BEFORE, AFTER, BACK)
_Obstacle = tuple[str, list[Field]]  # why a move would do nothing, and the values that would do it instead


def read(f: Fight, words: Words) -> Ruling:
    who, ways = take_combatant(f, words), words.take_one_of({each: each for each in WAYS})
    if ways == [BACK]:
        return _read_lifting(f, words, who)
    if not (ways and words):
        raise words.refusal("illegal-command", f"move {who.name} where?", f"write `{FORM}`")
    way, other = ways[0], take_combatant(f, words)
    if other is who:
        raise words.refusal("illegal-command", f"{who.name} cannot go {way} themselves")
    if who.name in list(_leaders(f, other.name))[1:]:
        message = f"{other.name}'s place already rests on {who.name}'s, through {f.moves[other.name][1]}"
        raise words.refusal("illegal-command", message, f"first write `gm move {quoted(other.name, last=True)} back`")
    _object_if_idle(f, words, who, other)
    return partial(_move, f, who, way, other)


def _leaders(f: Fight, name: str) -> Iterator[str]:
    while name in f.moves:
        name = f.moves[name][1]
        yield name


def _read_lifting(f: Fight, words: Words, who: Combatant) -> Ruling:
    """Either name will lift a settled tie."""
    lifted = {who.name} & f.moves.keys() or {name for name, (_, other) in f.moves.items() if other == who.name}
    if not lifted and not f.postponed:
        words.object("illegal-command", f"{who.name} has not been moved")

    def lift() -> None:
        f.moves = {name: each for name, each in f.moves.items() if name not in lifted}
        f.following = [each for each in f.following if each[0] not in lifted] if f.moves else []

    return lift


def _move(f: Fight, who: Combatant, way: str, other: Combatant) -> None:
    # To swap two who are side by side leaves the pair where it is.
    is_swap = next(_leaders(f, other.name), None) == who.name
    mover, move = (other, [AFTER if way == BEFORE else BEFORE, who.name]) if is_swap else (who, [way, other.name])
    f.moves = {name: each for name, each in f.moves.items() if name != mover.name} | {mover.name: move}
    following = [each for each in f.following if each[0] != who.name]
    if (place := next((at for at, each in enumerate(following) if each[0] == other.name), None)) is not None:
        following.insert(place + (way == AFTER), [who.name, following[place][1]])
    elif other is f.actor and (way == AFTER or is_swap):
        following.insert(0, [who.name, f.turn_name])
    f.following = following
    if f.actor is (other if way == BEFORE else who):
        note(f, f"{show(f.actor)}'s turn has begun, so this counts from the next")
    elif any(entry[1] in (who, other) for entry in f.batch):
        note(f, "those who are acting together still do, so this counts from the next time")


def _object_if_idle(f: Fight, words: Words, who: Combatant, other: Combatant) -> None:
    """A move orders two who are due at once. It never makes anyone due."""
    ruleset, name = f.program.ruleset, quoted(who.name, last=True)
    giving = [f"`gm give {name}` gives a turn out of order"] if usual_turn(ruleset) else []
    lines = [(block, number) for block in reversed(ruleset.blocks) for number in range(len(block.lines))]
    if not lines:
        advice = giving[0] if giving else "`gm cancel` takes away an action that waits"
        raise words.refusal("illegal-command", "these rules keep no order of turns to move anyone in", advice)
    if f.setting_up or not giving:
        return
    obstacles: list[_Obstacle] = []
    with suppress(RuleError), locate_errors(f.program.limits):  # What cannot be worked out yet is no obstacle.
        for block, number in lines:
            if (obstacle := _obstacle(f, block, number, who, other)) is None:
                return
            obstacles.append(obstacle)
        message, fields = next((each for each in obstacles if each[0]), ("they are not due at the same time", []))
        setting = [f"`gm set {name} {fields[0].name} VALUE` changes when they act"] if fields else []
        words.object("illegal-command", message, ", and ".join(setting + giving))


def _obstacle(f: Fight, block: m.Turns, number: int, who: Combatant, other: Combatant) -> _Obstacle | None:
    """None if a move can order the two on this line. A line that is nothing to either of them has no message."""
    line, key, both = block.lines[number], first_ranking(block), f"{who.name} and {other.name}"
    if line.actions is not None:
        pairs = product(*([(number, each, use) for use in _waiting(f, line, each)] for each in (who, other)))
        return None if any(first_rank(f, block, one) == first_rank(f, block, two) for one, two in pairs) else ("", [])
    if isinstance(line.condition, Constant) and not line.condition.value:
        return "", []
    is_tied = first_rank(f, block, (number, who, None)) == first_rank(f, block, (number, other, None))
    ours, theirs = (_times_due(f, block, number, each) for each in (who, other))
    if only_ties_move(block, number) and key and not is_tied:
        message = f"these rules run on a clock, where a move only settles a tie, and {both} are not tied"
        return f"{message} by `{key.value.span.text}`", _numbers(block, key.value)
    if not line.once or ours & theirs or (key and is_tied and not (ours or theirs)):
        return None
    message = f"a move orders those who are due at once, and {line.span.quoted} does not hold for {both} together"
    timing = _numbers(block, line.condition)
    return message if ours or theirs or timing else "", timing


def _waiting(f: Fight, line: m.Line, who: Combatant) -> list[ActionUse]:
    return [use for use in f.waiting if use.actor is who and use.key in (line.actions or ())]


def _numbers(block: m.Turns, term: Term | None) -> list[Field]:
    """Pools first, since they are what a clock spends."""
    numbers = (each for each in own_fields(block, term) if each.type.numeric)
    return sorted(numbers, key=lambda each: (each.hidden, each.keyword != "pool"))


def _times_due(f: Fight, block: m.Turns, number: int, who: Combatant) -> set[object]:
    """The values of the scope around the block, such as the beats of a round, at which a line's condition holds."""
    holds, layout = partial(f.program.line_holds[block.key], f, number, who), f.program.layout
    around = [each for each in f.program.ruleset.scopes.values() if block in descendants(each, m.Stage)]
    if not (around and (items := around[-1].items)):
        return {None} if holds() else set()
    slot, times = layout.coordinates[around[-1].key].value, set()
    now = getattr(f, slot)
    try:
        for time in getattr(f, layout.slot("fight", f"items of {around[-1].key}")) or _planned(f, items):
            setattr(f, slot, time)
            times |= {time} if holds() else set()
    finally:
        setattr(f, slot, now)
    return times


def _planned(f: Fight, items: Term) -> tuple[object, ...]:
    """The list of a scope that has yet to start, unless it is to be rolled."""
    return () if has_chance(items) else f.program.read(f, items, {})
