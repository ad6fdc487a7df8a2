"""Giving each new stat and pool its `starts`, with dice that leave the fight's own alone."""

from hashlib import sha256

from turnwright import events as e
from turnwright.engine.commands.lineup import start_values
from turnwright.engine.runtime.announce import changed, held_by
from turnwright.engine.snapshots import Snapshot, restore_values, take
from turnwright.engine.state.errors import locate_errors
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import START, Program
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.records import ActionUse, Combatant, StatusCopy
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import ActionOrStatus, Field
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.starting_order import StartingOrder


def with_starts(state: Snapshot, old: Ruleset, program: Program) -> tuple[Snapshot, list[e.Event]]:
    """The state as the new rules would write it, and a `change` for each new value that is not hidden."""
    # An action that is over may still be named by a value, and the list of waiting ones is the only way to them all.
    f = restore_values(program, Host(), state | {"waiting": range(len(state["deeds"]))})
    uses, f.waiting = f.waiting, tuple(f.waiting[place] for place in state["waiting"])
    luck, fixed_rolls = (f.randomness, f.real_dice, f.referee_rolls), [who.rolls for who in f.everyone]
    f.real_dice, f.referee_rolls = False, ()
    for who in f.everyone:
        who.rolls = ()
    is_set_up = state["position"] != START
    new = [each for each in program.starting_order.fields if is_set_up and not _is_carried(each, old)]
    with locate_errors(program.limits):
        start_values(f, lambda it: f.holders(it.level) if it in new else (), lambda it: _use_own_dice(f, state, it.key))
        f.setting_up = True
        for who in f.everyone:
            for held in held_by(f, who):
                _start_own_stats(f, state, held, who, held.status)
        for use in uses:
            _start_own_stats(f, state, use, use.actor, use.action)
    f.log, f.rule = [], None
    for field in (each for each in new if not each.hidden):
        for holder in f.holders(field.level):
            if getattr(holder, "present", True) and (value := getattr(holder, program.layout.field(field))) is not None:
                changed(f, holder, field.name, None, value, "referee")
    f.randomness, f.real_dice, f.referee_rolls = luck
    for who, rolls in zip(f.everyone, fixed_rolls, strict=True):
        who.rolls = rolls
    return take(f, program.positions[state["position"]]), f.log


def _is_carried(field: Field, old: Ruleset) -> bool:
    return field.key in old.fields and old.fields[field.key].level == field.level


def _start_own_stats(
    f: Fight, state: Snapshot, record: ActionUse | StatusCopy, me: Combatant, now: ActionOrStatus
) -> None:
    for field in StartingOrder(now.stats, Reads()).fields:
        slot = f.program.layout.field(field)
        if field.starts and not hasattr(record, slot):
            _use_own_dice(f, state, f"{me.name}/{now.key}/{field.key}")
            setattr(record, slot, f.program.read(f, field.starts, {now.me: me, now.this: record}))


def _use_own_dice(f: Fight, state: Snapshot, name: str) -> None:
    source = f"{state['seed']}/{state['entries']}/{name}"
    f.randomness = Randomness(int.from_bytes(sha256(source.encode()).digest()[:8]))
    f.random = f.randomness.next
