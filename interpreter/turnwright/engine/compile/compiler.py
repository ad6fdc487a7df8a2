"""Compiling a checked ruleset into a `Program`."""

import ast
from collections.abc import Mapping
from functools import cache
from typing import Any

from turnwright.engine.commands.rulings.conditions import end_note
from turnwright.engine.compile import actions, bounds, fields, roster, selection, statuses
from turnwright.engine.compile.code import Code
from turnwright.engine.compile.flow import position_functions
from turnwright.engine.compile.inliner import inline_calls
from turnwright.engine.compile.steps import emit_steps
from turnwright.engine.compile.tactics import answer_function, answer_functions, tactics_function
from turnwright.engine.compile.terms import emit_term, formula_function
from turnwright.engine.compile.turns import turn_actions
from turnwright.engine.compile.unit import F, Unit
from turnwright.engine.state.errors import RuleError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.layout import Identifier, Layout
from turnwright.engine.state.program import Function, Mode, Program
from turnwright.engine.state.records import FreeNote
from turnwright_dsl.model.reads import Inputs
from turnwright_dsl.model.rules import Level, Tactics
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.starting_order import StartingOrder
from turnwright_dsl.model.terms import Term, Variable
from turnwright_dsl.source import Span


def compile_rules(ruleset: Ruleset, layout: Layout, mode: Mode) -> Program:
    u = _unit(ruleset, layout, mode)
    try:
        tables, singles = _define_functions(u)
        names = u.code.run(_optimised(u, tables["positions"]))
        starting_order = StartingOrder(ruleset.fields.values(), u.reads)
    except RecursionError:
        start = Span(ruleset.layer.source, 0, 0)
        raise RuleError(ruleset.limits.exceeded("nesting", "these rules are nested too deeply", start)) from None
    functions: dict[str, Any] = {what: names[name] for what, name in singles.items()}
    functions |= {what: {key: names[name] for key, name in table.items()} for what, table in tables.items()}
    functions["remove"][FreeNote.key] = functions["detach"][FreeNote.key] = end_note
    return Program(
        ruleset=ruleset,
        layout=layout,
        mode=mode,
        fight_class=layout.class_with_slots(Fight, "fight"),
        starting_order=starting_order,
        counting_lost_turns=u.counting_lost_turns,
        restless_fields=bounds.restless_fields(u),
        turn_actions=turn_actions(u),
        inputs=Inputs(u.reads),
        reader=cache(lambda term, variables: _compile_term(_unit(ruleset, layout, mode), term, variables)),
        **functions,
    )


def compile_line(program: Program, tactics: Tactics, *, free: bool = False) -> Function:
    """The only line of some tactics, as an entry of `tactics_tables` or `answer` that gives None if it does not fit."""
    u = _unit(program.ruleset, program.layout, program.mode)
    if tactics.tries:
        name = tactics_function(u, tactics, (tactics.tries[0].action.key,), free)
    else:
        name = answer_function(u, tactics, tactics.answers[0].question, falls_back=False)
    line: Function = u.code.run(u.code.module())[name]
    return line


def python_text(program: Program) -> str:
    """The compiled rules as Python, for a person to read."""
    u = _unit(program.ruleset, program.layout, program.mode)
    tables, _ = _define_functions(u)
    return ast.unparse(_optimised(u, tables["positions"]))


def _unit(ruleset: Ruleset, layout: Layout, mode: Mode) -> Unit:
    return Unit(ruleset, layout, mode, Code(ruleset.limits), emit_term, emit_steps, statuses.remove_function)


def _compile_term(u: Unit, term: Term, variables: tuple[Variable, ...]) -> Function:
    names = [u.code.fresh() for _ in variables]
    with u.code.at(term.span):
        body = u.code.block("return VALUE", VALUE=u.term(term, u.env(*zip(variables, names, strict=True))))
        name = u.code.define(u.code.fresh("read"), [F, *names], body)
    reader: Function = u.code.run(u.code.module())[name]
    return reader


def _define_functions(u: Unit) -> tuple[dict[str, Mapping[Any, Any]], dict[str, Identifier]]:
    ruleset = u.ruleset
    stored = ruleset.fields.items()
    merged = [each for each in ruleset.statuses.values() if u.has_together and not each.is_effect]
    refereed_blocks, refereed_actions = (ruleset.blocks, ruleset.actions) if u.mode.hosted else ([], {})
    tables: dict[str, Mapping[Any, Any]] = {
        "positions": position_functions(u),
        "start": {key: fields.start_function(u, each) for key, each in stored if each.starts},
        "clamp": bounds.clamp_functions(u),
        "total_hooks": {key: bounds.total_hooks_function(u, each) for key, each in stored if u.has_together},
        "store": {key: fields.store_function(u, each) for key, each in stored},
        "apply": {key: statuses.apply_function(u, each) for key, each in ruleset.statuses.items()},
        "remove": {key: statuses.remove_function(u, each) for key, each in ruleset.statuses.items()},
        "detach": {each.key: statuses.detach_function(u, each) for each in merged},
        "removal_hooks": {each.key: statuses.removal_hooks_function(u, each) for each in merged},
        "may_be_legal": {key: actions.may_be_legal_function(u, each) for key, each in ruleset.actions.items()},
        "is_legal": {key: actions.is_legal_function(u, each) for key, each in ruleset.actions.items()},
        "arguments_fit": {
            key: actions.arguments_fit_function(u, each) for key, each in ruleset.actions.items() if each.parameters
        },
        "answer": answer_functions(u),
        "is_turn_forbidden": {key: formula_function(u, each) for key, each in ruleset.turn_bans.items()},
        "tactics_tables": u.tactics_tables,
        "give_condition": u.give_conditions,
        "fill": {level: _fill_function(u, level) for level in u.layout.blanks},
        "candidates": {block.key: selection.candidates_function(u, block) for block in ruleset.blocks},
        "cancel": {key: actions.cancel_function(u, each) for key, each in refereed_actions.items()},
        "first_rank": {block.key: selection.first_rank_function(u, block) for block in refereed_blocks},
        "line_holds": {block.key: selection.line_holds_function(u, block) for block in refereed_blocks},
    }
    singles = {
        "run_whenevers": fields.whenevers_function(u),
        "retire": roster.retire_function(u),
        "revive": roster.revive_function(u),
        "on_join": roster.on_join_function(u),
        "update_dependents": bounds.update_all_function(u),
        "record_readings": bounds.record_readings_function(u),
        "close_tallies": roster.close_tallies_function(u),
    }
    return tables, singles


def _optimised(u: Unit, positions: Mapping[str, Identifier]) -> ast.Module:
    """A hosted fight is mostly played once, and would not win back the time that this takes."""
    module = u.code.module()
    if not u.mode.hosted:
        # Open tactics take each action through a table, so no position is seen to call it.
        taken = [actions.perform_function(u, each) for each in u.ruleset.actions.values() if u.mode.open_tactics]
        inline_calls(u, module, positions.values(), taken)
    return module


def _fill_function(u: Unit, level: Level) -> Identifier:
    code = u.code
    slots = [
        code.node(ast.Attribute, value=code.expr("record"), attr=str(slot.attribute), ctx=ast.Store())
        for slot in u.layout.slots[level].values()
    ]
    body = code.node(ast.Assign, targets=[code.node(ast.Tuple, elts=slots, ctx=ast.Store())], value=code.expr("values"))
    return code.define(code.fresh("fill"), ["record", "values"], [body])
