"""Reading what a user gives for a stat or a parameter, and holding it to the rules' domain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from turnwright.engine.commands.given_dice import GivenDice, read_dice
from turnwright.engine.commands.words import Words, describe_range, items_in, name_advice
from turnwright.engine.runtime.values import show, without_departed
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant, Side
from turnwright.engine.state.setup import FIGHT, Entrant, FromRule, Located
from turnwright_dsl.check.names.options import TRUTHS
from turnwright_dsl.diagnostics import Diagnostic, Related
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Constant, Variable
from turnwright_dsl.model.types import Sort, Type
from turnwright_dsl.spelling import exact_number, fold, listing, suggestion, whole_number

Bindings = Mapping[Variable, object]


@dataclass(frozen=True)
class AllowedValues:
    """A field's domain as it stands now: `items`, or a range, or with neither any value of its type."""

    items: tuple[Any, ...] | None = None
    low: int | None = None
    high: int | None = None

    def by_name(self) -> dict[str, Any]:
        return {fold(show(item)): item for item in self.items or ()}


class InvalidValue(Exception):
    """Why a value will not do. The message reads after "it" or a field's name."""

    def __init__(self, reason: str, help: str | None = None, *, names_nobody: bool = False) -> None:
        super().__init__(reason)
        self.help, self.names_nobody = help, names_nobody


def bindings_of(use: ActionUse) -> Bindings:
    return {use.action.me: use.actor, use.action.this: use}


def allowed_values(f: Fight, field: Field, bindings: Bindings) -> AllowedValues:
    domain = field.domain
    if domain is None:
        return AllowedValues()
    return AllowedValues(
        *(f.program.read(f, term, bindings) if term else None for term in (domain.items, domain.low, domain.high))
    )


def convert(f: Fight, type_: Type, domain: AllowedValues, given: object) -> object:
    """The value that a user's text or number means."""
    if type_.item:
        parts = given if isinstance(given, tuple) else _list_items(f, domain, show(given))
        if len(parts) > f.program.limits.list_size:
            raise InvalidValue(f"is too long a list: the limit `list_size` is {f.program.limits.list_size:,}")
        return tuple(convert(f, type_.item, domain, part) for part in parts)
    if isinstance(given, tuple):
        raise InvalidValue(f"must be {type_}, not a list")
    text = show(given).strip()
    named = domain.by_name()
    if fold(text) in named:
        return named[fold(text)]
    if type_.optional and fold(text) == "unknown":
        return None
    if domain.items is not None:
        number = TRUTHS.get(fold(text)) if type_.sort is Sort.TRUTH else whole_number(text)
        if number is not None and number in domain.items:
            return number
        raise _not_among(f, text, domain.items)
    return _of_sort(f, type_, domain, text)


def _list_items(f: Fight, domain: AllowedValues, text: str) -> list[str]:
    """A lone name serves for a list of one, even if it has a comma."""
    return [text] if fold(text) in f.by_name or fold(text) in domain.by_name() else items_in(text)


def _not_among(f: Fight, text: str, items: tuple[Any, ...]) -> InvalidValue:
    who, names = f.by_name.get(fold(text)), [show(item) for item in items]
    if who is None:
        return InvalidValue(
            f"cannot be `{text}`", name_advice(text, names) or "there is nothing to choose from", names_nobody=True
        )
    reason = f"cannot be {who.name}" + ("" if who.present else ", who is no longer in the fight")
    return InvalidValue(reason, f"choose from {listing(names)}" if names else "there is nobody to choose from")


def _of_sort(f: Fight, type_: Type, domain: AllowedValues, text: str) -> object:
    if type_.numeric:
        number = exact_number(text) if type_.sort is Sort.FRACTION else whole_number(text)
        limit = f.program.limits.number
        if number is None:
            raise InvalidValue(f"must be {type_.sort.value}, not `{text}`")
        if not -limit <= number <= limit:
            raise InvalidValue(f"is too large: the limit `number` is {limit:,}")
        if domain.low is not None and (number < domain.low or (domain.high is not None and number > domain.high)):
            raise InvalidValue(f"must be {describe_range(domain.low, domain.high)}, not {number}")
        return number
    by_sort: dict[Sort, Mapping[str, object]] = {
        Sort.TRUTH: TRUTHS,
        Sort.GROUP: f.groups_by_name,
        Sort.SIDE: f.sides_by_name,
        Sort.ACTION: {fold(show(each)): each for each in f.waiting if each.key in type_.members},
    }
    known = by_sort.get(type_.sort, f.by_name)
    if type_.sort is not Sort.TEXT and fold(text) in known:
        return known[fold(text)]
    if type_.sort in (Sort.TEXT, Sort.MIXED):
        return text
    raise InvalidValue(f"must be {type_}, not `{text}`", name_advice(text, map(show, known.values())))


def take_argument(f: Fight, field: Field, bindings: Bindings, words: Words, *, last: bool) -> object:
    """Read a parameter's value from a command."""
    domain = allowed_values(f, field, bindings)
    if not words:
        if field.type.optional:
            return None
        options = [show(item) for item in domain.items or ()]
        raise InvalidValue("is missing", f"choose from {listing(options)}" if options else None)
    if found := words.take_one_of(domain.by_name()):
        return found[0]
    return convert(f, field.type, domain, words.rest() if last and not field.type.numeric else words.take())


def read_value(f: Fight, field: Field, holder: object, given: Located[object]) -> object:
    """A stat's value from an encounter or from the referee."""
    value = given.value
    if isinstance(value, FromRule):
        return without_departed(value.value)
    if isinstance(value, GivenDice):
        value = value.roll(f.randomness.seed, holder_name(holder), field.key)
    if type(value) is int and field.domain is None and field.type.numeric and abs(value) <= f.program.limits.number:
        return value
    try:
        return convert(f, field.type, allowed_values(f, field, {field.owner: holder} if field.owner else {}), value)
    except InvalidValue as invalid:
        whose = f"{holder.name}'s " if isinstance(holder, Combatant) else ""
        related = (Related(field.span, "declared here"),)
        raise CommandError(
            Diagnostic("bad-value", f"{whose}`{field.name}` {invalid}", given.span, invalid.help, related)
        ) from None


def holder_name(holder: object) -> str:
    return holder.name if isinstance(holder, Combatant | Side) else FIGHT


def with_dice_read(field: Field, given: Located[object], limits: Limits) -> Located[object]:
    """Dice for a number are refused now if some roll would be, and not only in the fights that have that roll."""
    if not (isinstance(given.value, str) and field.type.numeric):
        return given
    if (dice := read_dice(Located(given.value, given.span), limits)) is None:
        return given
    domain = field.domain
    lows, highs = (field.minimum, domain and domain.low), (field.maximum, domain and domain.high)
    for terms, extreme, way, word in ((lows, dice.least, -1, "at least"), (highs, dice.greatest, 1, "at most")):
        bounds: list[Any] = [each.value for each in terms if isinstance(each, Constant) and each.value is not None]
        for bound in (*bounds, way * limits.number):
            if way * extreme > way * bound:
                message = f"`{field.name}` must be {word} {show(bound)}, and `{dice.text}` can come to {extreme}"
                related = (Related(field.span, "declared here"),)
                raise CommandError(Diagnostic("bad-value", message, given.span, "change the dice", related))
    return Located(dice, given.span)


def stat_named(ruleset: Ruleset, name: Located[str], level: str) -> Field:
    field = ruleset.fields.get(fold(name.value))
    if field and field.level == level:
        return field
    if field:
        message = (
            f"`{field.name}` belongs to {'the' if field.level == 'fight' else 'each'} {field.level}, not to a {level}"
        )
        raise CommandError.of("unknown-name", message, name.span)
    if formula := ruleset.formulas.get(fold(name.value)):
        raise CommandError.of(
            "not-stored", f"`{formula.name}` is worked out by the rules, and cannot be given", name.span
        )
    known = [each.name for each in ruleset.fields.values() if each.level == level and not each.hidden]
    message = f"these rules have no stat or pool called `{name.value}`"
    raise CommandError.of("unknown-name", message, name.span, suggestion(name.value, known))


def has_fixed_domain(field: Field) -> bool:
    """Whether a value for it can be judged before any other value is known."""
    return field.domain is None or all(isinstance(term, Constant) for term in field.domain.terms)


def read_stats(ruleset: Ruleset, entrants: Sequence[Entrant]) -> list[dict[Field, Located[object]]]:
    """Match each entrant's stats to fields. Raises all the unknown and missing ones at once."""
    required = [field for field in ruleset.fields.values() if field.starts is None]
    faults: dict[tuple[object, str], Diagnostic] = {}
    every = []
    for entrant in entrants:
        stats: dict[Field, Located[object]] = {}
        misspelt = ""
        for name, value in entrant.stats:
            try:
                field = stat_named(ruleset, name, "combatant")
                stats[field] = value  # Even with bad dice, it is not missing.
                stats[field] = with_dice_read(field, value, ruleset.limits)
            except CommandError as error:
                faults.setdefault((name.span, name.value), error.diagnostics[0])
                misspelt += error.diagnostics[0].help or ""
        for field in required:
            if field not in stats and f"did you mean `{field.name}`" not in misspelt:
                message = f"{entrant.name.value} needs a value for `{field.name}`"
                related = (Related(field.span, "it has no `starts`, so every combatant must be given one"),)
                fault = Diagnostic("missing-stat", message, entrant.name.span, None, related)
                faults.setdefault((entrant.name.span or entrant.name.value, field.key), fault)
        every.append(stats)
    if faults:
        raise CommandError(*faults.values())
    return every
