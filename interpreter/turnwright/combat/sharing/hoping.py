"""What a viewer may try. An action is held to be legal unless something that they know rules it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from turnwright.engine.commands.fields import Bindings, bindings_of
from turnwright.engine.commands.refusals import shortfall
from turnwright.engine.runtime.targets import out_of_reach
from turnwright.engine.state.errors import SecretRead
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import Function, Program
from turnwright.engine.state.records import ActionUse, Combatant
from turnwright_dsl.model import terms as t


def hopeful(program: Program) -> Program:
    """The same rules, for a fight whose secrets have been hidden."""
    domains = [each.domain for action in program.ruleset.actions.values() for each in action.parameters if each.domain]
    lists = {term for each in domains for term in _filters(each.items)}
    ends = {each.low: 0 for each in domains} | {each.high: program.limits.number for each in domains}

    def reader(term: t.Term, variables: tuple[t.Variable, ...]) -> Function:
        exact = program.reader(term, variables)
        if isinstance(term, t.Query) and term in lists:
            return _or_else(exact, lambda f, *values: _kept(f, term, dict(zip(variables, values, strict=True))))
        return _or_else(exact, lambda *_: ends[term]) if term in ends else exact

    return replace(
        program,
        reader=reader,
        may_be_legal={key: _or_else(test, lambda *_: True) for key, test in program.may_be_legal.items()},
        arguments_fit={key: _or_else(test, lambda *_: True) for key, test in program.arguments_fit.items()},
        is_legal={key: _or_else(test, _may_be_allowed) for key, test in program.is_legal.items()},
    )


def _or_else(exact: Function, fallback: Function) -> Function:
    def either(*arguments: object) -> Any:
        try:
            return exact(*arguments)
        except SecretRead:
            return fallback(*arguments)

    return either


def _may_hold(test: Callable[[], object]) -> bool:
    return bool(_or_else(test, lambda: True)())


def _filters(items: t.Term | None) -> list[t.Term]:
    return [items, *_filters(items.items)] if isinstance(items, t.Query) and items.way == "where" else []


def _kept(f: Fight, query: t.Query, bindings: Bindings) -> tuple[object, ...]:
    tests = {each: {**bindings, query.variable: each} for each in f.program.read(f, query.items, bindings)}
    return tuple(each for each, own in tests.items() if _may_hold(partial(f.program.read, f, query.body, own)))


def _may_be_allowed(f: Fight, _: Combatant, use: ActionUse, free: bool) -> bool:
    action, bindings = use.action, bindings_of(use)
    tests = [partial(f.program.read, f, each.condition, bindings) for each in action.requirements]
    tests += [partial(lambda cost: not shortfall(f, cost, bindings), each) for each in action.costs if not free]
    return not out_of_reach(f, use) and all(map(_may_hold, tests))
