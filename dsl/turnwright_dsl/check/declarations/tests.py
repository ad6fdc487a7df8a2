"""Checking the tests written inside a rule file."""

from turnwright_dsl.check.expressions.lookup import BUILT_IN_NAMES
from turnwright_dsl.check.lowering import constant, operation
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.names.options import option_to_set, read_option
from turnwright_dsl.check.report import Mistake
from turnwright_dsl.diagnostics import Related
from turnwright_dsl.model.ruleset import Test
from turnwright_dsl.model.terms import Term
from turnwright_dsl.model.types import COMBATANT, GROUP, SIDE, TRUTH
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold
from turnwright_dsl.syntax import nodes as n

_TEAMS = {"side": "on", "group": "in"}


def check_test(node: n.Test, cx: Context) -> Test:
    report = cx.report
    conditions: dict[n.Expr, Term] = {}
    settings: dict[str, n.Name] = {}
    under_way = False
    cx = _with_summoned_names(_with_team_names(node, cx))
    for step in node.steps:
        with report:
            if isinstance(step, n.Setting | n.Given) and under_way:
                message = "`set` and `given` come first in a test"
                advice = "bring in a latecomer with `gm join`, and put their dice first: `given Imp, later, rolls [4]`"
                raise Mistake("misplaced", message, step.span, advice)
            if isinstance(step, n.Given):
                _check_given(step)
            elif isinstance(step, n.Setting):
                _refuse_repeat(step.name, settings)
                read_option(option_to_set(step.name, cx), n.spelling_of(step.value), step.value.span)
            elif isinstance(step, n.Expect | n.PassUntil):
                conditions[step.condition] = cx.without_chance("a test's condition").typed(step.condition, TRUTH)
        under_way = under_way or not isinstance(step, n.Setting | n.Given)
        for name in _introduced(step):
            cx = cx.binding(name, operation(step.span, COMBATANT, "named", constant(step.span, name)))
    return Test(n.spelling_of(node.title), node, conditions)


def _with_team_names(test: n.Test, cx: Context) -> Context:
    """A side or a group goes by its name, unless that means something else in a test."""
    details = [each for step in test.steps if isinstance(step, n.Given) for each in step.details]
    symbols, built_in = cx.symbols, {*BUILT_IN_NAMES} - {"allies", "foes", "others"}
    for level, type_ in (("group", GROUP), ("side", SIDE)):
        for name in (each.value for each in details if each.keyword == level and isinstance(each.value, n.Name)):
            is_taken = any(name.key in each for each in (symbols.values, symbols.scopes, symbols.clocks, built_in))
            if not is_taken and (level == "side" or cx.ruleset.has_groups):
                cx = cx.binding(
                    name.text, operation(name.span, type_, f"{level}_named", constant(name.span, name.text))
                )
    return cx


def _with_summoned_names(cx: Context) -> Context:
    """Each is unknown until it is summoned, but a test that names one expects it to be there."""
    for name in cx.symbols.summoned:
        if name.key not in (*cx.symbols.values, *cx.symbols.scopes, *cx.symbols.clocks, *cx.locals, *BUILT_IN_NAMES):
            named = operation(name.span, COMBATANT.or_unknown_unless(True), "named", constant(name.span, name.text))
            cx = cx.binding(name.text, named)
    return cx


def _check_given(given: n.Given) -> None:
    teams = [n.Name(each.span, each.keyword) for each in given.details if each.keyword in _TEAMS]
    for names in (teams, [each.name for each in given.stats or ()]):
        seen: dict[str, n.Name] = {}
        for name in names:
            _refuse_repeat(name, seen)
    for each in given.details:
        if each.keyword in _TEAMS and isinstance(each.value, tuple) and len(each.value) > 1:
            message = f"a combatant is {_TEAMS[each.keyword]} only one {each.keyword}"
            raise Mistake("duplicate", message, each.value[1].span, "keep one of them")
    is_referee = fold(n.spelling_of(given.who)) == REFEREE
    allowed = ("rolls", "answers") if is_referee else ("rolls", "answers", "later")
    for part in (*(given.stats or ()), *(each for each in given.details if each.keyword not in allowed)):
        if is_referee:
            raise Mistake(
                "misplaced", "the referee is no combatant", part.span, "`gm` takes only `rolls` and `answers`"
            )
        if given.is_later:
            message = "someone who comes `later` takes only `rolls` and `answers` here"
            raise Mistake("misplaced", message, part.span, "give the rest in the `summon` or the `gm join`")


def _refuse_repeat(name: n.Name, seen: dict[str, n.Name]) -> None:
    if (first := seen.setdefault(name.key, name)) is not name:
        related = Related(first.span, "first here")
        raise Mistake("duplicate", f"`{name.text}` is given twice", name.span, "keep one of them", related)


def _introduced(step: n.TestStep) -> list[str]:
    """The combatants that a step brings in, whom later conditions can name."""
    if isinstance(step, n.Given):
        return [name for name in [n.spelling_of(step.who)] if fold(name) != REFEREE and not step.is_later]
    commands = [n.spelling_of(each).split() for each in step.commands] if isinstance(step, n.Play) else []
    return [words[2] for words in commands if len(words) > 2 and fold(" ".join(words[:2])) == "gm join"]
