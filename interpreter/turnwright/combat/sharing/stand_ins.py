"""A viewer's forecast, which is played with a stand-in for each secret."""

from dataclasses import replace

from turnwright.combat.forecast import ASSUMPTION, Forecast, change_dice, check_turns, forecast
from turnwright.combat.sharing.hiding import (
    HiddenSlot,
    drop_secret_actions,
    hidden_slots,
    reads_any,
    rules_keep_secrets,
)
from turnwright.engine import replay
from turnwright.engine.snapshots import restore, take
from turnwright.engine.state.errors import CommandError, FightOver, RuleError, locate_errors
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.records import ActionUse, StatusCopy
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.types import Sort

_GUESSING = " It knows no secret, and takes each to be as it might have started."
_BLIND = Forecast((), "What comes next depends on a secret.")


def guessed_forecast(pause: replay.Pause, viewer: str | None, turns: int, command: str | None) -> Forecast:
    """It starts from before the action in progress, whose own working may hold a secret."""
    check_turns(turns, pause.fight.program.limits)
    if pause.question is None:
        return forecast(pause, turns, command)
    if pause.checkpoint.snapshot["entrants"]:
        return _BLIND
    try:
        guessed = replay.resume(pause.fight.program, _with_stand_ins(pause, viewer))
        # Tactics stand in for the answers that came before the viewer's.
        for _ in range(len(pause.checkpoint.replies) + len(pause.fight.everyone) if command is not None else 0):
            if guessed.question and _asked(guessed) != _asked(pause):
                guessed = replay.reply(guessed.fight.program, guessed.checkpoint, None)
        if guessed.question is None or (command is not None and _asked(guessed) != _asked(pause)):
            return _BLIND
        found = forecast(guessed, turns, command)
    except (CommandError, RuleError, FightOver):
        return _BLIND
    return replace(found, note=found.note.replace(ASSUMPTION, ASSUMPTION + _GUESSING))


def _asked(pause: replay.Pause) -> tuple[str, str] | None:
    return (pause.question.kind, pause.question.actor_name) if pause.question else None


def _with_stand_ins(pause: replay.Pause, viewer: str | None) -> replay.Checkpoint:
    program = pause.fight.program
    fight, position = restore(program, Host(), pause.checkpoint.snapshot)
    change_dice(fight)
    fight.real_dice, fight.random_choices, fight.commands, fight.autopilot = False, 0, 0, {}
    drop_secret_actions(fight, viewer)
    if rules_keep_secrets(fight):
        fight.given_turns = ()  # No event tells of one until it is taken.
    hidden = hidden_slots(fight, viewer)
    places = {(each.holder, each.slot) for each in hidden}
    for each in hidden:
        setattr(each.holder, each.slot, _like_the_others(fight, each, places) if each.field else 0)
    with locate_errors(program.limits):
        for holder, slot, field in hidden:
            if field and field.starts:
                setattr(holder, slot, _start(fight, holder, field))
        _forget_traces(fight, hidden)
    return replay.Checkpoint(take(fight, position))


def _like_the_others(fight: Fight, hidden: HiddenSlot, places: set[tuple[object, str]]) -> object:
    """The value of someone whose is no secret, or else the plainest of its type."""
    _, slot, field = hidden
    assert field
    others = fight.holders(field.level) if field.key in fight.program.ruleset.fields else ()
    plainest = {Sort.TEXT: "", Sort.TRUTH: False}.get(field.type.sort, 1 if field.type.numeric else None)
    values = (getattr(each, slot) for each in others if (each, slot) not in places)
    return next(values, () if field.type.item else plainest)


def _start(fight: Fight, holder: object, field: Field) -> object:
    program = fight.program
    if isinstance(holder, ActionUse | StatusCopy) and field.starts:
        shape, me = (holder.action, holder.actor) if isinstance(holder, ActionUse) else (holder.status, holder.bearer)
        return program.read(fight, field.starts, {shape.me: me, shape.this: holder})
    return program.start[field.key](fight, holder)


def _forget_traces(fight: Fight, hidden: list[HiddenSlot]) -> None:
    """No `whenever` may fire for a stand-in, and none may remember a secret."""
    layout, reads, fields = fight.program.layout, Reads(), {each.field for each in hidden}
    for who in {each.holder for each in hidden} & {*fight.everyone}:
        who.standing_rolls = {}
    for holder, _, field in hidden:
        if field and (slot := layout.given(field)):
            setattr(holder, slot, False)
    for watch in fight.program.ruleset.watches:
        if watch.holder is None and reads_any(reads, watch.condition, fields):
            for holder in fight.roster if watch.me else [fight]:
                bindings = {watch.me: holder} if watch.me else {}
                setattr(holder, layout.watch(watch), fight.program.read(fight, watch.condition, bindings))
