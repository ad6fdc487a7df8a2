"""The checker's result."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.flow import Flow, Scope, Stage, Turns
from turnwright_dsl.model.rules import (
    Action,
    ActionOrStatus,
    Counter,
    Field,
    Formula,
    Hook,
    Option,
    Status,
    Tactics,
    TotalBan,
    Watch,
)
from turnwright_dsl.model.terms import Part, Term
from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import TreeNode, descendants


class Layer(TreeNode):
    """One rule file, with those that it extends. `path` is None if it was not read from disk."""

    source: Source
    path: Path | None
    file: n.File
    parents: tuple[Layer, ...]
    syntax_errors: tuple[Diagnostic, ...] = ()  # `file` lacks the lines that have them

    @property
    def header(self) -> n.Header | None:
        return next((item for item in self.file.items if isinstance(item, n.Header)), None)

    @property
    def parent_names(self) -> list[n.Name]:
        return [name for item in self.file.items if isinstance(item, n.Header) for name in item.parents or ()]

    def visible_sources(self) -> set[Source]:
        """The files whose names this one may use: itself and its ancestors."""
        return {each.source for each in self.lineage()}

    def lineage(self) -> list[Layer]:
        """This file and all its ancestors, each once, parents before children."""
        found: dict[Layer, None] = {}

        def visit(layer: Layer) -> None:
            if layer not in found:
                for parent in layer.parents:
                    visit(parent)
                found[layer] = None

        visit(self)
        return list(found)


class Test(TreeNode):
    """A test as written, and the checked form of each condition in it."""

    title: str
    syntax: n.Test
    conditions: dict[n.Expr, Term]


@dataclass(eq=False, repr=False)
class Ruleset:
    """Every mapping is keyed by folded name, in the order of declaration."""

    title: str
    layer: Layer
    limits: Limits
    items: tuple[n.Item | n.Step, ...] = ()  # the declarations as written, once all layers are applied
    options: dict[str, Option] = field(default_factory=dict)
    fields: dict[str, Field] = field(default_factory=dict)  # of combatants, sides and the fight
    formulas: dict[str, Formula] = field(default_factory=dict)  # with tables, and fields that have modifiers
    actions: dict[str, Action] = field(default_factory=dict)
    statuses: dict[str, Status] = field(default_factory=dict)
    hooks: list[Hook] = field(default_factory=list)
    watches: list[Watch] = field(default_factory=list)
    flow: Flow = ()
    turn_names: dict[str, str] = field(default_factory=dict)  # to their spelling
    turn_bans: dict[str, Formula] = field(default_factory=dict)  # by turn name: whether a combatant is forbidden it
    total_bans: list[TotalBan] = field(default_factory=list)
    counters: list[Counter] = field(default_factory=list)
    postpones_turns: bool = False
    has_groups: bool = False  # whether any rule speaks of groups. If none does, a fight keeps none.
    tactics: dict[str, Tactics] = field(default_factory=dict)
    tests: list[Test] = field(default_factory=list)
    references: dict[Span, Span] = field(default_factory=dict)  # from each use of a name to its declaration
    symbols: object = None  # the checker's symbol table, which it needs again to read a referee's duration

    @property
    def actions_and_statuses(self) -> list[ActionOrStatus]:
        return [*self.actions.values(), *self.statuses.values()]

    @property
    def roots(self) -> list[tuple[ActionOrStatus | None, Part]]:
        """The outermost steps, hooks and parts of the flow, each with the action or status that it is in, if any."""
        return [
            *((holder, step) for holder in self.actions_and_statuses for step in holder.steps),
            *((hook.holder, hook) for hook in self.hooks),
            *((watch.holder, watch) for watch in self.watches),
            *((None, part) for part in self.flow),
        ]

    @cached_property
    def parts(self) -> list[Part]:
        """The roots and all that is in them. It is not for use until the checker is done."""
        return [part for _, root in self.roots for part in descendants(root, Part)]

    @property
    def stages(self) -> list[Stage]:
        """Every part of the flow, outer before inner."""
        return [stage for root in self.flow for stage in descendants(root, Stage)]

    @property
    def scopes(self) -> dict[str, Scope]:
        return {stage.key: stage for stage in self.stages if isinstance(stage, Scope)}

    @property
    def blocks(self) -> list[Turns]:
        return [stage for stage in self.stages if isinstance(stage, Turns)]
