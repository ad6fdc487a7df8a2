"""The arguments, answers and readings that tactics could use under some rules, plainest first.

Not all of them are valid, and many mean the same. The survey sorts that out.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random

from turnwright.simulation.adapting.lines import Line, Lines
from turnwright_dsl.check.names.symbols import SymbolTable
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.reached import steps_reached
from turnwright_dsl.model.rules import Action, Field, Status
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.types import Sort, Type
from turnwright_dsl.spelling import as_rule_text, fold
from turnwright_dsl.trees import descendants

_NUMBERS = (1, 2, 3, 5, 8, 0, 4, 6, 10, 20)
_MOST_NAMED = 6
_MOST_STATS = 12
_MOST_FOR_AN_ACTION = 60
_MOST_ITEMS = 4


class Phrases:
    """`given` are the lines that the rules came with, whose arguments are likely to be good ones."""

    def __init__(self, ruleset: Ruleset, given: Lines, friends: Sequence[str], foes: Sequence[str]) -> None:
        self._ruleset, self._given = ruleset, given
        self._friends, self._foes = friends[:_MOST_NAMED], foes[:_MOST_NAMED]
        shown = [each for each in ruleset.fields.values() if not each.hidden]
        # Pools come first, since they change the most.
        self._fields = sorted(shown, key=lambda each: each.keyword != "pool")
        own_numbers = (each.name for each in self._fields if each.level == "combatant" and each.type.numeric)
        self._numbers = list(own_numbers)[:_MOST_STATS]
        symbols = ruleset.symbols
        assert isinstance(symbols, SymbolTable)
        self._symbols = symbols

    def tries(self, action: Action) -> list[Line]:
        choices = [list(dict.fromkeys(self._arguments(action, each))) for each in action.parameters]
        return [Line(action.name, arguments) for arguments in _combinations(action, choices)]

    def answers(self) -> Iterator[Line]:
        for key, (name, type_) in self._symbols.questions.items():
            asks = (each for each in self._ruleset.parts if isinstance(each, s.Ask) and fold(each.variable.name) == key)
            values = [*_constants(term for each in asks for term in each.domain.terms), *self._picks("choices", type_)]
            if type_.sort is Sort.TRUTH:
                values = ["yes", "no"]
            elif type_.may_be_combatant:
                values += [f"first(choices where it.side {sign} side)" for sign in ("=", "!=")]
                values += _named("choices", [*self._friends, *self._foes])
            yield from (Line(name.text, (value,), is_answer=True) for value in dict.fromkeys(values))

    def readings(self) -> Iterator[str]:
        """Numbers, conditions and texts that a line's condition could test."""
        ruleset = self._ruleset
        yield from (each.name for each in self._fields[: 2 * _MOST_STATS] if not each.type.item)
        yield from (f"has({each.name})" for each in ruleset.statuses.values() if not each.is_effect)
        yield from ("name", "count(foes)", "count(allies)")
        yield from (each.name for each in ruleset.scopes.values())
        for pool in (each.name for each in self._fields if each.keyword == "pool" and each.level == "combatant"):
            yield from (f"(min({team}.{pool}) otherwise 0)" for team in ("foes", "allies"))
        yield from ["any(foes where any(it.waiting(action)))"] * any(each.wait for each in ruleset.actions.values())
        for counter in (each for each in ruleset.counters if each.level == "combatant"):
            function = "spent" if counter.sort == "spent" else "count"
            yield f"{function}({counter.name or counter.sort + 's'} this {counter.scope})"
        yield from (each.name for each in ruleset.formulas.values() if not each.parameters and not each.type.item)

    def readings_for(self, reaction: Action) -> Iterator[str]:
        """Those about the action that it answers."""
        if trigger := self._symbols.actions[reaction.key].trigger:
            yield f"{trigger.text}.actor in foes"
            answered = [self._ruleset.actions[key] for key in sorted(reaction.answers or ())]
            yield from (f"{trigger.text} is {each.name}" for each in answered[:_MOST_STATS] if len(answered) > 1)
            for field in {each.key: each for action in answered for each in action.parameters}.values():
                value = f"{trigger.text}.{field.name}"
                yield from [f"{value} = me", f"{value} in allies"] if field.type.may_be_combatant else [value]

    def statuses_of(self, action: Action) -> list[Status]:
        applied = (each.status for each in steps_reached(action) if isinstance(each, s.Apply))
        return [each for each in dict.fromkeys(applied) if not each.is_effect]

    def _arguments(self, action: Action, parameter: Field) -> Iterator[str]:
        sort, domain = parameter.type.sort, parameter.domain
        for line in sorted(self._given, key=lambda each: each.action != action.key):
            if other := self._ruleset.actions.get(line.action or ""):
                pairs = zip(other.parameters, line.arguments, strict=False)
                alike = (text for field, text in pairs if field.type.sort is sort)
                yield from alike if other is action or sort is Sort.COMBATANT else ()
        if sort is Sort.COMBATANT:
            yield from self._targets(action)
        elif sort is Sort.TRUTH:
            yield from ("yes", "no")
        elif domain and domain.items:
            yield from _constants([domain.items])
        elif parameter.type.numeric:
            yield from (each.span.text for each in (domain.terms if domain else ()))
            yield from (each.pool.name for each in action.costs)
            yield from map(str, _NUMBERS)
        # A list that is made from an earlier parameter cannot be named here, but that parameter's own can.
        for fellow in (each for each in action.parameters if each.type.sort is sort and sort is not Sort.COMBATANT):
            if fellow.domain and fellow.domain.items:
                yield from self._picks(fellow.domain.items.span.text, parameter.type)
        if sort is Sort.COMBATANT and domain and domain.items:
            yield f"first({domain.items.span.text})"
        if parameter.type.optional:
            yield "unknown"

    def _targets(self, action: Action) -> Iterator[str]:
        yield from ("me", "first(foes)", "first(allies)")
        if trigger := self._symbols.actions[action.key].trigger:
            yield f"{trigger.text}.actor"
        for status in self.statuses_of(action):
            yield from (f"first({team} where not it.has({status.name}))" for team in ("foes", "side.members"))
        formulas = (each for each in self._ruleset.formulas.values() if not each.parameters)
        yield from (each.name for each in formulas if each.type.sort is Sort.COMBATANT)
        yield from (each.name for each in self._fields if each.type.sort is Sort.COMBATANT)
        for stat in self._numbers:
            yield from (f"{way}({team}, it.{stat})" for team in ("foes", "side.members") for way in ("least", "most"))
        yield from _named("foes", self._foes)
        yield from _named("side.members", self._friends)
        yield "first(fallen where it.side = side)"

    def _picks(self, items: str, type_: Type) -> Iterator[str]:
        """Ways to take one item of a list."""
        if type_.numeric:
            yield from (f"min({items})", f"max({items})")
        yield from (f"first({items})", f"last({items})")
        if type_.may_be_combatant:
            yield from (f"{way}({items}, it.{stat})" for stat in self._numbers for way in ("least", "most"))
        elif type_.sort is Sort.ACTION:
            yield from (f"last(({items}) where it.actor {sign} foes)" for sign in ("in", "not in"))
        else:
            yield from (f"item({items}, {number})" for number in range(2, _MOST_ITEMS + 2))


def literal(value: object) -> str | None:
    """A value as a rule would write it, if it is a whole number or a text."""
    return as_rule_text(value) if isinstance(value, str) else str(value) if type(value) is int else None


def _named(team: str, names: Iterable[str]) -> list[str]:
    return [f"first({team} where it.name = {as_rule_text(name)})" for name in names]


def _constants(terms: Iterable[t.Term]) -> Iterator[str]:
    for term in terms:
        for part in descendants(term, t.Term):
            if isinstance(part, t.Constant) and (text := literal(part.value)):
                yield text
            elif isinstance(part, t.Call) and part.type.item and isinstance(part.formula.body, t.Operation):
                yield from _constants(each for each in part.formula.body.operands if isinstance(each, t.Constant))


def _combinations(action: Action, choices: list[list[str]]) -> Iterator[tuple[str, ...]]:
    """The plainest with one argument changed at a time, and then some of the others."""
    if not all(choices):
        return
    plainest = [each[0] for each in choices]
    found = {tuple(plainest): None}
    for rank in range(1, max(map(len, choices), default=0)):
        for place in (place for place, each in enumerate(choices) if rank < len(each)):
            found[(*plainest[:place], choices[place][rank], *plainest[place + 1 :])] = None
    if len(choices) == 2:
        found |= dict.fromkeys(product(*(each[:_MOST_ITEMS] for each in choices)))
    elif len(choices) > 2:
        random = Random(action.key)
        found |= dict.fromkeys(tuple(map(random.choice, choices)) for _ in range(_MOST_FOR_AN_ACTION // 2))
    for arguments in list(found)[: _MOST_FOR_AN_ACTION * len(choices) or 1]:
        while arguments[-1:] == ("unknown",):
            arguments = arguments[:-1]
        yield arguments
