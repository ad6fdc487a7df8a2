"""What a use of an action would pay now, and what it would still owe."""

from contextlib import suppress

from turnwright.engine.commands.fields import bindings_of
from turnwright.engine.state.errors import SecretRead
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse


def paid_now(fight: Fight, use: ActionUse, free: bool) -> dict[str, int]:
    """A cost that rests on a hidden secret is left out."""
    paid = {}
    for cost in use.action.costs:
        with suppress(SecretRead):
            paid[cost.pool.name] = 0 if free else max(fight.program.read(fight, cost.amount, bindings_of(use)), 0)
    return paid


def left_owing(fight: Fight, use: ActionUse, free: bool) -> int | None:
    """None unless the action is paid in parts."""
    read, bindings = fight.program.read, bindings_of(use)
    for cost in use.action.costs:
        if cost.whole:
            with suppress(SecretRead):
                return 0 if free else int(read(fight, cost.whole, bindings) - read(fight, cost.amount, bindings))
    return None
