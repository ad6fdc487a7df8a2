"""What every emitter shares while one ruleset is compiled."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from turnwright.engine.compile.code import Block, Code, Expr
from turnwright.engine.runtime.values import raise_over_budget
from turnwright.engine.state.layout import Identifier, Layout
from turnwright.engine.state.program import Mode
from turnwright.engine.state.records import WAITING
from turnwright.engine.state.tally import TallyColumns
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.flow import Together
from turnwright_dsl.model.lost_turns import CountingStatus, counting_lost_turns
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Field, Status, Tactics
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.source import Span

# What each variable is in Python: always a plain name or a constant, so it can be mentioned freely.
Env = Mapping[t.Variable, Expr]
F, ME, THIS, FREE = Identifier("f"), Identifier("me"), Identifier("this"), Identifier("free")
_STEPS_PER_CALL = 10


@dataclass
class Unit:
    """Terms, steps and removals of statuses are emitted through here, since they and their callers need each other."""

    ruleset: Ruleset
    layout: Layout
    mode: Mode
    code: Code
    emit_term: Callable[[Unit, t.Term, Env], Expr]
    emit_steps: Callable[[Unit, s.Steps, Env], Block]
    remove_function: Callable[[Unit, Status], Identifier]
    reads: Reads = field(default_factory=Reads)
    give_conditions: dict[str, Identifier] = field(default_factory=dict)
    tactics_tables: dict[tuple[tuple[str, ...], bool], Identifier] = field(default_factory=dict)
    memos: dict[Any, Any] = field(default_factory=dict)

    def term(self, term: t.Term | None, env: Env, default: object = None) -> Expr:
        return self.emit_term(self, term, env) if term else self.code.value(default)

    def steps(self, steps: s.Steps, env: Env) -> Block:
        return self.emit_steps(self, steps, env)

    def env(self, *pairs: tuple[t.Variable | None, object]) -> dict[t.Variable, Expr]:
        return {variable: self.code.value(value) for variable, value in pairs if variable}

    def memo(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self.memos:
            self.memos[key] = make()
        return self.memos[key]

    def emit_announce(self, function: object, *arguments: object, rule: Span | None = None) -> Block:
        if not self.mode.events:
            return []
        return (self.emit_rule_span(rule) if rule else []) + self.code.do(function, F, *arguments)

    def emit_rule_span(self, rule: Span | None) -> Block:
        """Make the events that follow name this rule."""
        return self.code.block("f.rule = RULE", RULE=rule) if self.mode.events else []

    @cached_property
    def tally_columns(self) -> TallyColumns:
        return TallyColumns(self.ruleset)

    @cached_property
    def counting_lost_turns(self) -> dict[str, list[CountingStatus]]:
        return counting_lost_turns(self.ruleset, self.reads)

    @cached_property
    def tactics(self) -> dict[str, Tactics]:
        """Those that may be played."""
        wanted = self.mode.tactics
        return {key: each for key, each in self.ruleset.tactics.items() if wanted is None or key in wanted}

    @cached_property
    def has_together(self) -> bool:
        return any(isinstance(key, Together) for block in self.ruleset.blocks for key in block.keys)

    def emit_if_together(self, template: str, **holes: object) -> Block:
        """Code that only those who act together run."""
        return (
            self.code.block("if f.together: BODY", BODY=self.code.block(template, **holes)) if self.has_together else []
        )

    def emit_is_waiting(self, use: object) -> Expr:
        """Among those who act together, what an earlier one resolved or cancelled still waits for the rest."""
        template = "USE in f.waiting" if self.has_together else "USE.stage == WAITING"
        return self.code.expr(template, USE=use, WAITING=WAITING)

    def emit_journal_write(self, holder: object, field: Field, is_set: bool = False, paid: object = 0) -> Block:
        """To go before a write. What is drawn from a deck or bag is gone for everyone."""
        if field.is_pile:
            return []
        arguments = [holder, str(self.layout.field(field)), field, is_set, paid]
        return self.emit_if_together("f.together.record_write(*ARGUMENTS)", ARGUMENTS=arguments)

    def emit_clear_given(self, holder: object, field: Field) -> Block:
        """From now on a reset takes the value away, even if an encounter gave it."""
        if not (slot := self.layout.given(field)):
            return []
        recording = self.emit_if_together("f.together.record_write(HOLDER, NAME)", HOLDER=holder, NAME=str(slot))
        return recording + self.code.block("HOLDER.SLOT = False", HOLDER=holder, SLOT=slot)

    def emit_set_revealed(self, holder: object, field: Field, is_revealed: bool) -> Block:
        if not field.known_to:
            return []
        slot, template = self.layout.revealed(field), "f.together.record_secrecy(HOLDER, NAME, VALUE)"
        recording = self.emit_if_together(template, HOLDER=holder, NAME=str(slot), VALUE=is_revealed)
        return recording + self.code.block("HOLDER.SLOT = VALUE", HOLDER=holder, SLOT=slot, VALUE=is_revealed)

    def emit_secretly(self, known_to: str | None, body: Block) -> Block:
        """For a body whose rolls, draws and answers go into a secret. It must not `return`."""
        if not (known_to and self.mode.events):
            return body
        template = "OUTER = f.secrecy\nf.secrecy = KNOWN_TO\nBODY\nf.secrecy = OUTER"
        return self.code.block(template, OUTER=self.code.fresh(), KNOWN_TO=known_to, BODY=body)

    def emit_tally(self, place: int, amount: object = 1) -> Block:
        """Add to one of the counts of `me`."""
        return self.code.block("me.counts[PLACE] += AMOUNT", PLACE=place, AMOUNT=amount) if self.mode.tallies else []

    def emit_spend(self, steps: object) -> Block:
        return self.code.block(
            "f.steps_left -= STEPS\nif f.steps_left < 0: OVER_BUDGET(f)", STEPS=steps, OVER_BUDGET=raise_over_budget
        )

    def emit_guarded(self, body: Block) -> Block:
        """For a body that can set itself off again. It must not `return`.

        It is one statement, marked as `if ...:`, so that the inliner can drop the count of depth where that is known.
        """
        template = """
            f.steps_left -= STEPS
            f.depth += 1
            if f.steps_left < 0 or f.depth > DEEPEST: OVER_BUDGET(f)
            BODY
            f.depth -= 1
        """
        deepest = self.ruleset.limits.hook_depth
        lines = self.code.block(
            template, STEPS=_STEPS_PER_CALL + len(body), DEEPEST=deepest, OVER_BUDGET=raise_over_budget, BODY=body
        )
        return [self.code.node(ast.If, test=self.code.node(ast.Constant, value=...), body=lines, orelse=[])]
