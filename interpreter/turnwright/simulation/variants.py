"""Making the variants of a sweep: the same encounter, with one stat or option at each of its values."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import CombatantEntry, EncounterFile, as_scalar
from turnwright.encounters.ruleset_checks import mistakes_at_load
from turnwright.engine.commands.fields import stat_named
from turnwright.engine.runtime.values import show
from turnwright.engine.state.setup import FIGHT, Located, Scalar, SharedStat
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.types import Sort
from turnwright_dsl.spelling import exact_number, fold, suggestion

MOST_VALUES = 100


def members(file: EncounterFile, who: str) -> list[str]:
    """The combatant with this name, or else this side's or group's members, or else the crowd that a `count` made."""
    wanted, entries = fold(who), file.combatants
    for team_of in (_own_name, _side, _group, _crowd):
        if found := [entry.name.value for entry in entries if fold(team_of(entry)) == wanted]:
            return found
    advice = suggestion(who, [team_of(entry) for team_of in (_side, _group, _crowd) for entry in entries])
    raise TurnwrightError.of(
        "unknown-name", f"this encounter has no combatant, side or group called `{who}`", None, advice
    )


def side_named(file: EncounterFile, name: str) -> str:
    """As the encounter spells it."""
    for side in file.sides:
        if fold(side) == fold(name):
            return side
    message = f"this encounter has no side called `{name}`"
    raise TurnwrightError.of("unknown-name", message, None, suggestion(name, file.sides))


def _own_name(entry: CombatantEntry) -> str:
    return entry.name.value


def _side(entry: CombatantEntry) -> str:
    return entry.side or entry.name.value


def _group(entry: CombatantEntry) -> str:
    return entry.group or entry.name.value


def _crowd(entry: CombatantEntry) -> str:
    stem, _, number = entry.name.value.rpartition(" ")
    return stem if stem and number.isdecimal() else entry.name.value


def value_text(value: object) -> str:
    """A swept value as `--sweep` takes it."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    return show(as_scalar(value))


def read_swept(encounter: Encounter, what: str, value: object) -> object:
    """A number as a fraction, however it is written, if `what` can hold one. Any other value stays as it is."""
    ruleset, value = encounter.rules.checked, as_scalar(value) if isinstance(value, float) else value
    if option := ruleset.options.get(fold(what)):
        is_exact = any(isinstance(each, Fraction) for each in option.choices)
    else:
        field = ruleset.fields.get(fold(what.rpartition(".")[2]))
        is_exact = field is not None and field.type.sort is Sort.FRACTION
    number = exact_number(value_text(value)) if is_exact else None
    return value if number is None else number


def setting_text(what: str, value: object) -> str:
    return f"{what}={value_text(value)}"


def is_option(encounter: Encounter, what: str) -> bool:
    return fold(what) in encounter.rules.checked.options


def default_values(encounter: Encounter, what: str) -> list[object]:
    """All that an option can be, if that is few enough to list."""
    option = encounter.rules.checked.options.get(fold(what))
    if option is None:
        swept_encounter(encounter, what, 0)  # A misspelt name is the likelier mistake.
    elif option.bounds is None:
        return list(option.choices)
    elif (high := option.bounds[1]) is not None and high - option.bounds[0] < MOST_VALUES:
        return list(range(option.bounds[0], high + 1))
    raise TurnwrightError.of("bad-sweep", f"a sweep of `{what}` needs its values", None, f"write `{what}=1..5`, say")


def swept_encounters(encounter: Encounter, what: str, values: Sequence[object]) -> list[Encounter]:
    """`what` is an option, `WHO.STAT`, or a stat alone for everyone."""
    if not 2 <= len(values) <= MOST_VALUES:
        many = "too many" if len(values) > MOST_VALUES else len(values)
        message = f"a sweep takes from 2 to {MOST_VALUES} values, and this has {many}"
        raise TurnwrightError.of("bad-sweep", message, None, "write a range like `3..8`, or a list like `3,5,8`")
    return [swept_encounter(encounter, what, value) for value in values]


def swept_encounter(encounter: Encounter, what: str, value: object) -> Encounter:
    if is_option(encounter, what):
        return replace(encounter, rules=encounter.rules.with_options({what: value}))
    given = tuple(map(as_scalar, value)) if isinstance(value, list | tuple) else as_scalar(value)
    who, _, stat = what.rpartition(".")
    if (field := encounter.rules.checked.fields.get(fold(stat))) and field.level != "combatant":
        return _with_shared_stat(encounter, field, who, given)
    (names, stat), file = _combatants_and_stat(encounter, what), encounter.file
    entries = tuple(_with_stat(each, stat, given) if each.name.value in names else each for each in file.combatants)
    return replace(encounter, file=replace(file, combatants=entries))


def _with_shared_stat(encounter: Encounter, field: Field, who: str, value: Scalar | tuple[Scalar, ...]) -> Encounter:
    """With no `who`, for every side or group."""
    file = encounter.file
    everyone = {"side": file.sides, "group": [*map(_group, file.combatants)], FIGHT: [FIGHT]}[field.level]
    holders = {fold(each): each for each in ([who] if who else everyone)}
    kept = (it for it in file.shared_stats if fold(it.name.value) != field.key or fold(it.holder.value) not in holders)
    swept = (SharedStat(field.level, Located(each), Located(field.name), Located(value)) for each in holders.values())
    file = replace(file, shared_stats=(*kept, *swept))
    if mistakes := dict.fromkeys(mistakes_at_load(encounter.rules.checked, file)):
        raise TurnwrightError(*mistakes)
    return replace(encounter, file=file)


def _combatants_and_stat(encounter: Encounter, what: str) -> tuple[set[str], str]:
    ruleset, (who, _, stat) = encounter.rules.checked, what.rpartition(".")
    if not who and fold(stat) not in {*ruleset.fields, *ruleset.formulas}:
        known = [each.name for each in ruleset.options.values()]
        known += [each.name for each in ruleset.fields.values() if each.level == "combatant" and not each.hidden]
        message = f"these rules have no option, stat or pool called `{what}`"
        raise TurnwrightError.of("unknown-name", message, None, suggestion(what, known))
    names = members(encounter.file, who) if who else map(_own_name, encounter.file.combatants)
    return set(names), stat_named(ruleset, Located(stat), "combatant").name


def _with_stat(entry: CombatantEntry, stat: str, value: Scalar | tuple[Scalar, ...]) -> CombatantEntry:
    others = [pair for pair in entry.stats if fold(pair[0].value) != fold(stat)]
    return replace(entry, stats=(*others, (Located(stat), Located(value))))
