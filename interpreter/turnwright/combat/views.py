"""A read-only view of a fight's state."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from turnwright.engine.runtime.announce import clock_of, fields_of, held_by, target_of, values_of
from turnwright.engine.runtime.autopilot import is_on_autopilot
from turnwright.engine.runtime.secrets import secret_fields, who_know_action, who_know_value
from turnwright.engine.runtime.timers import describe_durations
from turnwright.engine.runtime.values import plain, show
from turnwright.engine.state.errors import RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import WAITING, ActionUse, Combatant, StatusCopy, Timer
from turnwright.events import Plain
from turnwright.records import Record
from turnwright_dsl.model.rules import Formula, Level
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Term, Variable

_Timers = defaultdict[StatusCopy, list[tuple[str, Timer]]]
# The name of each value that is a secret just now, and the combatants who may know it.
KnownTo = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class HeldStatus(Record):
    """One copy of a status. It ends at the first of the things that it lasts `until`."""

    name: str
    values: dict[str, Plain]
    source: str
    until: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.name, *(show(value) for value in self.values.values() if value is not None)])


@dataclass(frozen=True)
class CombatantState(Record):
    """`stats` and `pools` are as stored. `derived` has the formulas, and the stats that have modifiers, as they stand.

    `caps` has the `max` of each pool that has one. `statuses` names each status once, and `held` has every copy.
    `group` is None under rules that do not speak of groups.
    """

    name: str
    side: str
    present: bool
    stats: dict[str, Plain]
    pools: dict[str, Plain]
    caps: dict[str, int]
    derived: dict[str, Plain]
    statuses: tuple[str, ...]
    held: tuple[HeldStatus, ...]
    group: str | None = None
    known_to: KnownTo = field(default_factory=dict)
    id: str | None = None
    autopilot: bool = False


@dataclass(frozen=True)
class WaitingAction(Record):
    """`id` is that of its `wait` event, and `name` is what a command calls it.

    `known_to` is None unless it is a secret, and `owed` is None unless it is paid in parts.
    """

    id: int
    actor: str
    action: str
    arguments: dict[str, Plain]
    target: str | None
    name: str = ""
    known_to: tuple[str, ...] | None = None
    owed: int | None = None


@dataclass(frozen=True)
class SharedSecrets(Record):
    """Who may know the secrets among a state's `groups`, `sides` and `fight`. Those that have none are left out."""

    groups: dict[str, KnownTo] = field(default_factory=dict)
    sides: dict[str, KnownTo] = field(default_factory=dict)
    fight: KnownTo = field(default_factory=dict)


@dataclass(frozen=True)
class State(Record):
    """`actor` has the turn in progress. `groups`, `sides` and `fight` hold the stats and pools that those share."""

    clock: dict[str, Plain]
    actor: str | None
    combatants: tuple[CombatantState, ...]
    sides: dict[str, dict[str, Plain]]
    fight: dict[str, Plain]
    waiting: tuple[WaitingAction, ...]
    over: bool
    winner: str | None
    groups: dict[str, dict[str, Plain]] = field(default_factory=dict)
    known_to: SharedSecrets = field(default_factory=SharedSecrets)


def state_of(fight: Fight, known: Fight | None = None) -> State:
    """`known` is the same fight with some secrets hidden. Formulas and caps are read there."""
    timers: _Timers = defaultdict(list)
    for event, running in fight.timers.items():
        for timer in running:
            timers[timer.held].append((event, timer))
    formulas, known = _derived(fight.program.ruleset), known or fight
    with read_only(known):
        combatants = tuple(_combatant(fight, known, who, formulas, timers) for who in fight.everyone)
    return State(
        clock=clock_of(fight),
        actor=fight.actor.name if fight.actor and not fight.outcome else None,
        combatants=combatants,
        sides={side.name: values_of(fight, side, "side") for side in fight.sides_by_name.values()},
        fight=values_of(fight, fight, "fight"),
        waiting=tuple(_waiting(fight, use) for use in fight.waiting if use.stage == WAITING),
        over=fight.outcome is not None,
        winner=fight.winner.name if fight.winner else None,
        groups={group.name: values_of(fight, group, "group") for group in fight.groups_by_name.values()},
        known_to=SharedSecrets(
            _known_to_by_name(fight, "group"), _known_to_by_name(fight, "side"), _known_to(fight, fight, "fight")
        ),
    )


def _known_to(fight: Fight, holder: object, level: Level) -> KnownTo:
    secrets = secret_fields(fight, level)
    return {each.name: tuple(known) for each in secrets if (known := who_know_value(fight, each, holder)) is not None}


def _known_to_by_name(fight: Fight, level: Level) -> dict[str, KnownTo]:
    return {each.name: known for each in fight.holders(level) if (known := _known_to(fight, each, level))}


def _combatant(fight: Fight, known: Fight, who: Combatant, formulas: list[Formula], timers: _Timers) -> CombatantState:
    shown = [each for each in fight.program.ruleset.fields.values() if each.level == "combatant" and not each.hidden]
    pools = [each for each in shown if each.keyword == "pool"]
    held = tuple(
        HeldStatus(
            each.status.name,
            fields_of(fight, each, each.status.parameters),
            each.source.name,
            tuple(describe_durations(fight, each, timers[each])),
        )
        for each in held_by(fight, who)
    )
    return CombatantState(
        name=who.name,
        side=who.side.name,
        present=who.present,
        stats=fields_of(fight, who, [each for each in shown if each.keyword != "pool"]),
        pools=fields_of(fight, who, pools),
        caps=_evaluate(known, known.everyone[who.listed], [(each.name, each.maximum, each.owner) for each in pools]),
        derived=_evaluate(known, known.everyone[who.listed], [(each.name, each.body, each.me) for each in formulas]),
        statuses=tuple(dict.fromkeys(each.name for each in held)),
        held=held,
        group=who.group.name if fight.program.ruleset.has_groups else None,
        known_to=_known_to(fight, who, "combatant"),
        id=fight.ids.get(who.name),
        autopilot=is_on_autopilot(fight, who),
    )


def _evaluate(fight: Fight, who: Combatant, terms: list[tuple[str, Term | None, Variable | None]]) -> dict[str, Any]:
    found = {}
    for name, term, me in terms:
        if term and me and not fight.setting_up:
            # A formula may have no value just now, as when it divides by a pool that is empty.
            with suppress(RuleError), locate_errors(fight.program.limits):
                found[name] = plain(fight.program.read(fight, term, {me: who}))
    return found


def _derived(ruleset: Ruleset) -> list[Formula]:
    hidden = {key for key, each in ruleset.fields.items() if each.hidden}
    return [each for key, each in ruleset.formulas.items() if each.variables == (each.me,) and key not in hidden]


def _waiting(fight: Fight, use: ActionUse) -> WaitingAction:
    action, known_to = use.action, who_know_action(fight, use)
    return WaitingAction(
        id=use.serial,
        actor=use.actor.name,
        action=action.name,
        arguments=fields_of(fight, use, action.parameters),
        target=target_of(fight, use),
        name=show(use),
        known_to=None if known_to is None else tuple(known_to),
        owed=getattr(use, fight.program.layout.field(action.owed)) if action.owed else None,
    )


@contextmanager
def read_only(fight: Fight) -> Iterator[None]:
    """Whatever is read inside has one budget of steps, and fails as a `RuleError`. The fight's own budget is kept."""
    steps_left, fight.steps_left = fight.steps_left, fight.program.limits.steps
    try:
        with locate_errors(fight.program.limits):
            yield
    finally:
        fight.steps_left = steps_left
