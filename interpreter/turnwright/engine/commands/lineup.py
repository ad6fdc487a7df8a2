"""Reading entrants against a ruleset, as far as that needs no fight."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

from turnwright.engine.commands.fields import holder_name, read_stats, read_value, stat_named, with_dice_read
from turnwright.engine.commands.given_dice import places_present
from turnwright.engine.commands.statuses import read_application
from turnwright.engine.commands.words import Words
from turnwright.engine.runtime.announce import joined, started
from turnwright.engine.runtime.roster import add_combatant, rebuild_rosters
from turnwright.engine.runtime.values import check_number, show, spend
from turnwright.engine.state.amounts import is_number
from turnwright.engine.state.errors import CommandError, UnlocatedError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import DEFAULT_TACTICS, Program
from turnwright.engine.state.records import Combatant
from turnwright.engine.state.setup import ClampStep, Entrant, FromRule, Lineup, Located, SharedStat, StartStep
from turnwright.engine.state.setup_data import read_shared_stats
from turnwright_dsl.diagnostics import Diagnostic, Related
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold, suggestion

_STEPS_PER_SUMMONS = 200
_Bounded = list[tuple[object, Field, Located[object]]]  # given values that have bounds, each with its holder


def line_up(program: Program, entrants: Sequence[Entrant], shared_stats: Sequence[SharedStat] = ()) -> Lineup:
    ruleset, layout = program.ruleset, program.layout
    stats = read_stats(ruleset, entrants)
    for name in dict.fromkeys(name for each in entrants for name in each.secret):
        secret_key(ruleset, name)
    shared: dict[Field, dict[str, Located[object]]] = {}
    for level, holder, name, stat in shared_stats:
        field = stat_named(ruleset, name, level)
        shared.setdefault(field, {})[fold(holder.value)] = with_dice_read(field, stat, ruleset.limits)
    values = [dict(layout.slots["combatant"].values()) for _ in entrants]
    steps: list[StartStep | ClampStep] = []
    for field, bounded in program.starting_order.bounded_after.items():
        slot, given = layout.field(field), [each.get(field) for each in stats]
        known = [_constant_value(ruleset, field, each) for each in given]
        if field.level != "combatant" or None in known:
            # A given value that is wrong must be refused before anyone is asked for a roll.
            is_early = field.level == "combatant" and all(given) and program.starting_order.is_independent(field)
            column = StartStep(field, slot, program.start.get(field.key), given, shared.get(field, {}))
            steps.insert(0 if is_early else len(steps), column)
        else:
            for row, value in zip(values, known, strict=True):
                row[slot] = value
        steps += (ClampStep(each.level, each.key, layout.field(each), program.clamp[each.key]) for each in bounded)
    given_with_bounds: list[tuple[int, Field, Located[object]]] = []
    for index, (entrant, own) in enumerate(zip(entrants, stats, strict=True)):
        if entrant.is_exact:
            given_with_bounds += [(index, field, value) for field, value in own.items() if field.bounds]
            values[index] |= dict.fromkeys(filter(None, map(layout.given, own)), True)
    rows = [
        (each, tactics_key(ruleset, each.tactics), (*row.values(),)) for each, row in zip(entrants, values, strict=True)
    ]
    return Lineup(rows, steps, given_with_bounds, any(each.crowd for each in entrants))


def _constant_value(ruleset: Ruleset, field: Field, given: Located[object] | None) -> int | None:
    """Most values are plain numbers, within bounds that are plain numbers too."""
    if given is None:
        return (
            field.starts.value if isinstance(field.starts, Constant) and isinstance(field.starts.value, int) else None
        )
    domain, largest = field.domain, ruleset.limits.number
    if type(given.value) is not int or not field.type.numeric or (domain and domain.items):
        return None
    low, high = (
        getattr(end, "value", None) if end else default
        for end, default in ((domain and domain.low, -largest), (domain and domain.high, largest))
    )
    return given.value if isinstance(low, int) and isinstance(high, int) and low <= given.value <= high else None


def tactics_key(ruleset: Ruleset, chosen: Located[str] | None) -> str:
    if chosen is None:
        return DEFAULT_TACTICS
    name, known = chosen.value, ruleset.tactics
    if fold(name) in known or fold(name) == "random":
        return fold(name)
    advice = suggestion(name, [*(each.name for each in known.values()), "random"])
    raise CommandError.of("unknown-name", f"these rules have no tactics called `{name}`", chosen.span, advice)


def secret_key(ruleset: Ruleset, name: Located[str]) -> str:
    field = ruleset.fields.get(fold(name.value))
    if field and field.level == "combatant":
        return field.key
    own = (each.name for each in ruleset.fields.values() if each.level == "combatant" and not each.hidden)
    message = f"`{name.value}` is no stat or pool of a combatant, so it cannot be their secret"
    raise CommandError.of("unknown-name", message, name.span, suggestion(name.value, own))


def set_up(f: Fight) -> None:
    lineup = f.lineup or line_up(f.program, f.entrants, read_shared_stats(f.shared_stats))
    f.entrants, f.shared_stats = (), {}
    if lineup.has_crowds:
        lineup = _as_rolled(f, lineup)
    combatants, bounded = _add_entrants(f, lineup, [f])
    started(f)
    _apply_statuses(f, lineup, combatants)
    if faults := _hold_to_bounds(f, bounded):
        raise CommandError(*faults)
    if f.program.clamp:
        f.program.update_dependents(f, None)
    carry_out_postponed(f)


def _as_rolled(f: Fight, lineup: Lineup) -> Lineup:
    """Without those of a crowd who do not turn up."""
    places = places_present((entrant for entrant, _, _ in lineup.rows), f.randomness.seed, f.program.limits)
    moved = {old: new for new, old in enumerate(places)}
    steps = [
        each._replace(given=[each.given[place] for place in places]) if isinstance(each, StartStep) else each
        for each in lineup.steps
    ]
    bounded = [(moved[place], field, given) for place, field, given in lineup.bounded if place in moved]
    return Lineup([lineup.rows[place] for place in places], steps, bounded, has_crowds=False)


def _apply_statuses(f: Fight, lineup: Lineup, combatants: list[Combatant]) -> None:
    faults: list[Diagnostic] = []
    for who, (entrant, _, _) in zip(combatants, lineup.rows, strict=True):
        for text in entrant.statuses:
            try:
                apply = read_application(f, who, Words(text))
            except CommandError as error:
                faults += error.diagnostics
            else:
                f.rule = None
                apply()
    if faults:
        raise CommandError(*dict.fromkeys(faults))


def join(f: Fight, entrant: Entrant) -> None:
    lineup = line_up(f.program, [entrant])
    [who], bounded = _add_entrants(f, lineup, [])
    joined(f, who)
    _apply_statuses(f, lineup, [who])
    if (faults := _hold_to_bounds(f, bounded)) and not f.host.is_replaying:  # 0.1.0 took such a value, and cut it.
        raise CommandError(*faults)
    f.rule = None
    f.program.on_join(f, who)
    carry_out_postponed(f)


def summon(f: Fight, name: str | None, side: object, group: object, stats: tuple[str, ...], *values: Any) -> None:
    """One whose side or group is unknown has one of their own."""
    limits, rule = f.program.limits, f.rule
    if len(f.everyone) >= limits.combatants:
        raise UnlocatedError(limits.exceeded("combatants", "this summons too many combatants"))
    spend(f, _STEPS_PER_SUMMONS + 2 * len(f.everyone))
    stem = " ".join(show(name).split())
    names = (stem if number == 1 else f"{stem} {number}".strip() for number in count(1))
    checked = (FromRule(check_number(f, each) if is_number(each) else each) for each in values)
    taken = {"", REFEREE, *f.by_name, *(() if side else f.sides_by_name), *(() if group else f.groups_by_name)}
    entrant = Entrant(
        name=Located(next(each for each in names if fold(each) not in taken)),
        side=show(side) if side else None,
        group=show(group) if group else None,
        stats=tuple((Located(stat), Located(value)) for stat, value in zip(stats, checked, strict=True)),
        is_exact=False,
    )
    [who], _ = _add_entrants(f, line_up(f.program, [entrant]), [])
    f.rule = rule
    joined(f, who)
    f.program.on_join(f, who)
    carry_out_postponed(f)


def _hold_to_bounds(f: Fight, bounded: _Bounded) -> list[Diagnostic]:
    """From now on bounds may cut these given values. Returns a fault for each that they would cut at once."""
    faults: dict[object, Diagnostic] = {}
    for holder, field, given in bounded:
        value = f.given_values.pop((holder, field.key))
        if (bound := f.program.clamp[field.key](f, holder, value)) != value:
            end, side = ("max", "above") if bound < value else ("min", "below")
            whose = f"{holder.name}'s " if isinstance(holder, Combatant) else ""
            message = f"{whose}`{field.name}` cannot be {value}: that is {side} its `{end}`, which is {bound}"
            advice = f"give {bound}, or change what the `{end}` is made from"
            fault = Diagnostic("bad-value", message, given.span, advice, (Related(field.span, "declared here"),))
            faults.setdefault(given.span or fault, fault)
    return [*faults.values()]


def carry_out_postponed(f: Fight) -> None:
    while f.postponed:
        ruling, f.postponed = f.postponed[0], f.postponed[1:]
        ruling()


def _add_entrants(f: Fight, lineup: Lineup, fights: list[Fight]) -> tuple[list[Combatant], _Bounded]:
    """Each value starts for everyone before the next does, so that one may be made from other combatants' values."""
    known_sides, known_groups, combatants = len(f.sides_by_name), len(f.groups_by_name), []
    secrets, ids = {}, {}
    for entrant, tactics, values in lineup.rows:
        name = entrant.name.value
        who = add_combatant(f, name, entrant.side or name, entrant.group or name, values)
        who.rolls, who.tactics = entrant.rolls if fights else f.host.rolls_of_newcomer(name), tactics
        combatants.append(who)
        if entrant.secret:
            secrets[name] = list(dict.fromkeys(fold(each.value) for each in entrant.secret))
        if entrant.id:
            ids[name] = entrant.id.value
    if secrets or ids:
        f.secret_stats, f.ids = f.secret_stats | secrets, f.ids | ids
    rebuild_rosters(f)
    holders: dict[str, Sequence[object]] = {
        "fight": fights,
        "side": list(f.sides_by_name.values())[known_sides:],
        "group": list(f.groups_by_name.values())[known_groups:],
        "combatant": combatants,
    }
    f.setting_up = True
    bounded: _Bounded = [(combatants[index], field, given) for index, field, given in lineup.bounded]
    f.given_values |= {(holder, field.key): None for holder, field, _ in bounded}
    faults: list[Diagnostic] = []
    for step in lineup.steps:
        if isinstance(step, ClampStep):
            level, key, slot, clamp = step
            for holder in () if faults else holders[level]:
                if (holder, key) not in f.given_values:
                    setattr(holder, slot, clamp(f, holder, getattr(holder, slot)))
            continue
        field, slot, start, givens, shared = step
        if faults and f.real_dice and not all(givens):
            break  # Nobody should be asked to roll for what is already refused.
        f.rule, f.starting = field.span, field.key
        for index, holder in enumerate(holders[field.level]):
            given = givens[index] if field.level == "combatant" else None
            if shared and (given := shared.get(fold(holder_name(holder)))):
                if mark := f.program.layout.given(field):
                    setattr(holder, mark, True)
                if field.bounds:
                    bounded.append((holder, field, given))
                    f.given_values[holder, field.key] = None
            try:
                value = read_value(f, field, holder, given) if given else start(f, holder) if start else None
            except CommandError as error:
                if given is None:
                    raise
                faults += error.diagnostics
                value = _placeholder(field)
            setattr(holder, slot, value)
    if faults:
        raise CommandError(*dict.fromkeys(faults))
    for slot in f.program.arrival_slots:
        f.serial += 1
        for who in combatants:
            setattr(who, slot, f.serial)
    f.setting_up, f.starting, f.rule = False, "", None
    for holder, field, _ in bounded:
        f.given_values[holder, field.key] = getattr(holder, f.program.layout.field(field))
    f.program.record_readings(f, combatants)
    return combatants, bounded


def start_values(
    f: Fight, holders: Callable[[Field], Iterable[object]], prepare: Callable[[Field], None] = lambda _: None
) -> None:
    """In mid-fight, give each field its `starts` on these holders, within its bounds. `prepare` comes before each."""
    program, f.setting_up = f.program, True
    for field, bounded in program.starting_order.bounded_after.items():
        prepare(field)
        f.rule, f.starting = field.span, field.key
        for holder in holders(field) if field.key in program.start else ():
            setattr(holder, program.layout.field(field), program.start[field.key](f, holder))
        for each in bounded:
            slot = program.layout.field(each)
            for holder in holders(each):
                setattr(holder, slot, program.clamp[each.key](f, holder, getattr(holder, slot)))
    f.setting_up, f.starting, f.rule = False, "", None


def _placeholder(field: Field) -> object:
    """A harmless value in place of a refused one, so that the other mistakes can be found in the same run."""
    return () if field.type.item else 1 if field.type.numeric else None
