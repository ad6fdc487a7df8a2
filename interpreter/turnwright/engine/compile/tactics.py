"""Emitting tactics."""

from collections.abc import Callable
from typing import NamedTuple

from turnwright.engine.compile import actions
from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.unit import ME, Env, F, Unit
from turnwright.engine.decisions import asking
from turnwright.engine.runtime import targets, values
from turnwright.engine.state.layout import Identifier
from turnwright.engine.state.program import DEFAULT_TACTICS
from turnwright.engine.state.records import UNDER_WAY
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Action, Field, Tactics, Try
from turnwright_dsl.model.types import WHOLE, Sort, Type


class ChoiceContext(NamedTuple):
    """When tactics choose: for whom, among which actions, and in answer to what. That is one of `triggers`."""

    me: Expr
    offered: tuple[str, ...]
    free: bool
    trigger: Expr
    triggers: frozenset[str] = frozenset()


# What to do with the first legal line, given its action and the name of its record. It must leave the lines.
EmitTake = Callable[[Action, Identifier], Block]


def tactics_table(u: Unit, offered: tuple[str, ...], free: bool) -> Identifier:
    """For each tactics, the function that picks its first legal line among these actions."""
    if (offered, free) not in u.tactics_tables:
        every = {DEFAULT_TACTICS: None, **u.tactics}
        functions = {key: tactics_function(u, tactics, offered, free) for key, tactics in every.items()}
        u.tactics_tables[offered, free] = u.code.table(u.code.mapping(functions))
    return u.tactics_tables[offered, free]


def can_fail(u: Unit, offered: tuple[str, ...]) -> bool:
    """Only someone who may have a legal choice consults their tactics, and that shows if a line of them fails."""
    tries = (line for each in u.ruleset.tactics.values() for line in each.tries if line.action.key in offered)
    return any(term and u.reads.can_fail(term) for line in tries for term in (line.condition, *line.arguments))


def tactics_function(u: Unit, tactics: Tactics | None, offered: tuple[str, ...], free: bool) -> Identifier:
    context = ChoiceContext(u.code.value(ME), offered, free, u.code.value(actions.TRIGGER))

    def body() -> Block:
        return _emit_tries(u, tactics, context, lambda _, use: u.code.block("return USE", USE=use)) if tactics else []

    return u.code.function(("plan", tactics, offered, free), "plan", [F, ME, actions.TRIGGER], body)


def emit_inline_tactics(u: Unit, context: ChoiceContext, emit_take: EmitTake) -> Block:
    """The lines of every tactics, for where there is no host to ask first."""
    every, body = u.tactics, []
    do_all_play_alike = len(every) == 1 and {*every} == (u.mode.tactics or {DEFAULT_TACTICS})
    for key, tactics in every.items():
        chosen = u.code.expr("WHO.tactics == KEY", WHO=context.me, KEY=key)
        body += u.code.when([] if do_all_play_alike else [chosen], _emit_tries(u, tactics, context, emit_take))
    return body


def _emit_tries(u: Unit, tactics: Tactics, context: ChoiceContext, emit_take: EmitTake) -> Block:
    env = u.env((tactics.me, context.me), (tactics.trigger, context.trigger))
    lines = (each for each in tactics.tries if each.action.key in context.offered)
    return [statement for line in lines for statement in _emit_try(u, line, env, context, emit_take)]


def _emit_try(u: Unit, line: Try, env: Env, context: ChoiceContext, emit_take: EmitTake) -> Block:
    code, action, use = u.code, line.action, u.code.fresh("use")
    own = u.env((action.me, context.me), (action.this, use))
    with code.at(line.span):
        body = code.when(
            [*actions.emit_legality_tests(u, action, own, context.free, late=True)], emit_take(action, use)
        )
        for parameter, argument in reversed(list(zip(action.parameters, line.arguments, strict=True))):
            name = code.fresh()
            keep = code.block("USE.SLOT = NAME", USE=use, SLOT=u.layout.field(parameter), NAME=name)
            fits = actions.emit_in_domain(u, parameter, code.value(name), own, may_be_unknown=argument.type.optional)
            value = _emit_argument(u, parameter, u.term(argument, env), own)
            if u.mode.hosted and parameter.type.may_be_combatant:
                value = code.expr("AMONG(f, USE, lambda: VALUE)", AMONG=targets.among_reachable, USE=use, VALUE=value)
            body = code.block("NAME = VALUE", NAME=name, VALUE=value) + code.when([fits], keep + body)
        template = """
            USE = CLASS()
            USE.actor = WHO
            USE.trigger = TRIGGER
            USE.stage = UNDER_WAY
        """
        record = u.layout.action_classes[action.key]
        making = code.block(
            template, USE=use, CLASS=record, WHO=context.me, TRIGGER=context.trigger, UNDER_WAY=UNDER_WAY
        )
        sure = context.triggers and context.triggers <= (action.answers or frozenset())
        tests = [] if sure else [*actions.emit_trigger_tests(u, action, context.trigger)]
        tests += [
            *actions.emit_legality_tests(u, action, own, context.free, late=False),
            u.term(line.condition, env, True),
        ]
        return code.when(tests, making + body)


def _emit_argument(u: Unit, parameter: Field, value: Expr, env: Env) -> Expr:
    items = parameter.domain.items if parameter.domain else None
    return _emit_as_listed(u, u.term(items, env), value, parameter.type) if items else value


def _emit_as_listed(u: Unit, items: object, value: Expr, type_: Type) -> Expr:
    return u.code.call(values.as_listed, F, items, value) if type_.sort in (Sort.TEXT, Sort.MIXED) else value


def answer_functions(u: Unit) -> dict[tuple[str, str], Identifier]:
    questions = ((tactics, answer.question) for tactics in u.ruleset.tactics.values() for answer in tactics.answers)
    return {(tactics.key, question): answer_function(u, tactics, question) for tactics, question in questions}


def answer_function(u: Unit, tactics: Tactics, question: str, *, falls_back: bool = True) -> Identifier:
    """If no line fits, it gives the first option or, unless it `falls_back`, None."""
    code = u.code

    def body() -> Block:
        lines: Block = []
        for answer in (each for each in tactics.answers if each.question == question):
            env = u.env((tactics.me, ME), (answer.choices, Identifier("choices")))
            # The referee is no combatant, and skips the lines that need one.
            needs_me = [code.expr("me is not None")] if t.mentions(answer, tactics.me) else []
            value = _emit_as_listed(u, env[answer.choices], u.term(answer.value, env), answer.value.type)
            # To look for `unknown` in a range of numbers would be to go through them all.
            is_number = answer.choices.type.item == WHOLE
            fits = code.expr(f"(value := VALUE){' is not None and value' * is_number} in options", VALUE=value)
            lines += code.when([*needs_me, u.term(answer.condition, env, True), fits], code.block("return value"))
        is_listed = any(t.mentions(each, each.choices) for each in tactics.answers if each.question == question)
        listing = "choices = AS_CHOICES(f, options)" if is_listed else "choices = options"
        lines += code.block("return options[0]") if falls_back else []
        return code.block(listing, AS_CHOICES=asking.as_choices) + lines

    return code.function(("answer", tactics, question), "answer", [F, ME, "options"], body, tactics.span)
