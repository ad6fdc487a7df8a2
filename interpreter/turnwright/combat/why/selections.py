"""Finding the latest pick of who goes next, and playing it again on a copy."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from turnwright import events as e
from turnwright.combat.history import History
from turnwright.engine.decisions import together
from turnwright.engine.replay import Checkpoint, Pause, ReplayHost, Unanswered, reopen, run_to
from turnwright.engine.state.errors import FightOver
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import Program
from turnwright_dsl.model import flow as m

_SELECTING = ": selecting"


@dataclass(frozen=True)
class Selection:
    """The fight just before a selection and just after, with the events between. `block` is None for given turns."""

    block: m.Turns | None
    before: Fight
    after: Fight
    events: list[e.Event]
    awaits_roll: bool = False


class Past(NamedTuple):
    """What an explanation may know of a fight's history."""

    events_newest_first: Callable[[], Iterator[e.Event]]
    latest_selection: Callable[[], tuple[Selection | None, bool]]
    lacks_secrets: bool


def is_selection(event: e.Event) -> bool:
    """A turn starts, or a waiting action has come up."""
    return isinstance(event, e.Turn) or (isinstance(event, e.Resolve) and event.id is not None)


def latest_selection(history: History, pause: Pause) -> tuple[Selection | None, bool]:
    """The selection, and whether what it picks is still to come or under way."""
    selection, is_current = _last_selection(pause.fight.program, pause.checkpoint)
    if selection:
        return selection, is_current
    picks = (
        _last_selection(edition.program, checkpoint)[0]
        for edition, checkpoint, events in history.checkpoints_newest_first()
        if any(map(is_selection, events))
    )
    return next(filter(None, picks), None), is_current and pause.fight.actor is not None


def _last_selection(program: Program, checkpoint: Checkpoint) -> tuple[Selection | None, bool]:
    """The last that picked something, or was interrupted, as a checkpoint plays out.

    The second value is False if the fight has since paused on its way to another, with nothing yet to pick from.
    """
    fight, position = reopen(program, ReplayHost(checkpoint.replies), checkpoint)
    numbers: list[int] = []
    with suppress(Unanswered, FightOver):
        for number in count():
            entries, is_selecting = fight.entries, program.position_names[position].endswith(_SELECTING)
            numbers += [number] * is_selecting
            position = position(fight)
            if is_selecting and fight.entries == entries:
                numbers.pop()
    for number in reversed(numbers):
        if selection := _selection_at(program, checkpoint, number):
            return selection, number == numbers[-1]
    return None, not numbers


def _selection_at(program: Program, checkpoint: Checkpoint, number: int) -> Selection | None:
    (before, _), (after, position) = run_to(program, checkpoint, number), run_to(program, checkpoint, number)
    blocks = {f"turns {block.key}{_SELECTING}": block for block in program.ruleset.blocks}
    block = blocks.get(program.position_names[position])
    if block and not _reaches_a_pick(before, block):
        return None
    awaits_roll = False
    try:
        with suppress(FightOver):
            position(after)
    except Unanswered as unanswered:
        awaits_roll = unanswered.question.kind == "roll"
    return Selection(block, before, after, after.log[len(before.log) :], awaits_roll)


def _reaches_a_pick(fight: Fight, block: m.Turns) -> bool:
    """Those who act together first hand over to the next of them, or put together what they did. This does that."""
    candidates = fight.program.candidates[block.key]
    try:
        if fight.together:
            together.advance(fight, lambda _, *entry: entry in candidates(fight))
    except (Unanswered, FightOver):
        return False
    return bool(fight.batch or fight.given_turns or candidates(fight))
