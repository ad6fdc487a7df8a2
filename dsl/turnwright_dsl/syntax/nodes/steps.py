"""Steps."""

from __future__ import annotations

from turnwright_dsl.records import node
from turnwright_dsl.syntax.nodes.events import Duration
from turnwright_dsl.syntax.nodes.expressions import Name, Text
from turnwright_dsl.syntax.nodes.parts import Domain
from turnwright_dsl.syntax.nodes.sorts import Expr, Step, Steps


@node
class Branch(Step):
    condition: Expr
    steps: Steps
    otherwise: Steps | Branch | None

    @property
    def else_steps(self) -> Steps:
        return (self.otherwise,) if isinstance(self.otherwise, Branch) else self.otherwise or ()


@node
class ForEach(Step):
    name: Name
    items: Expr | None
    steps: Steps


@node
class While(Step):
    condition: Expr
    steps: Steps


@node
class ForEachWhere(Step):
    name: Name
    condition: Expr
    steps: Steps


@node
class Let(Step):
    name: Name
    value: Expr


@node
class Set(Step):
    place: Expr
    value: Expr


@node
class Add(Step):
    value: Expr
    place: Expr


@node
class Subtract(Step):
    value: Expr
    place: Expr


@node
class Reset(Step):
    place: Expr


@node
class Apply(Step):
    name: Name
    arguments: tuple[Expr, ...] | None
    bearer: Expr | None
    duration: Duration | None


@node
class Remove(Step):
    status: Expr
    bearer: Expr | None


@node
class Cancel(Step):
    subject: Expr


@node
class Resolve(Step):
    subject: Expr


@node
class Offer(Step):
    names: tuple[Name, ...]
    takers: Expr
    manners: tuple[str, ...]


@node
class Ask(Step):
    name: Name
    asked: Expr
    domain: Domain
    question: Text | None


@node
class Give(Step):
    name: Name
    turn: str | None
    taker: Expr
    provided: Expr | None


@node
class End(Step):
    name: Name


@node
class Retire(Step):
    subject: Expr


@node
class Finish(Step):
    winner: Expr | None


@node
class Say(Step):
    text: Text
