"""Emitting what is paid from pools, and the counts of what has been done."""

from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.fields import emit_after_time_change, emit_store
from turnwright.engine.compile.unit import ME, Env, F, Unit
from turnwright.engine.state.layout import Identifier
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Action, Cost
from turnwright_dsl.model.steps import Pay

HOLDERS = {"combatant": "me", "group": "me.group", "side": "me.side", "fight": "f"}


def emit_counter_updates(u: Unit, sort: str, names: tuple[str, ...], amount: object) -> Block:
    """Add to the counters of something that `me` has just done."""
    code = u.code
    body: Block = []
    for counter in u.ruleset.counters:
        if counter.sort == sort and counter.name in names:
            (count, as_of), who = u.layout.counter(counter), code.expr(HOLDERS[counter.level])
            record = "turn_counts.add((WHO, NAME))" if counter.scope == "turn" else "record_write(WHO, NAME)"
            recording = u.emit_if_together(f"f.together.{record}", WHO=who, NAME=str(count))
            if counter.scope == "fight":
                body += recording + code.block("WHO.COUNT += AMOUNT", WHO=who, COUNT=count, AMOUNT=amount)
                continue
            template = """
                if WHO.AS_OF != f.STARTS:
                    WHO.AS_OF = f.STARTS
                    WHO.COUNT = 0
                RECORD
                WHO.COUNT += AMOUNT
            """
            body += code.block(
                template,
                WHO=who,
                COUNT=count,
                AS_OF=as_of,
                STARTS=u.layout.fresh_starts(counter.scope),
                AMOUNT=amount,
                RECORD=recording,
            )
    return body


def emit_payment(u: Unit, cost: Cost, amount: Identifier, env: Env, *, is_first: bool) -> Block:
    owner = u.term(cost.owner, env, F)
    # What an earlier payment set off may have drained this pool.
    template = "OWNER.SLOT - AMOUNT" if is_first else "MAX(OWNER.SLOT - AMOUNT, MIN(OWNER.SLOT, -LOAN))"
    slot, loan = u.layout.field(cost.pool), u.term(cost.borrowing, env, 0)
    left = u.code.expr(template, OWNER=owner, SLOT=slot, AMOUNT=amount, LOAN=loan, MAX=max, MIN=min)
    body = emit_counter_updates(u, "spent", (cost.pool.key,), amount) + u.emit_journal_write(
        owner, cost.pool, paid=amount
    )
    return body + u.emit_rule_span(cost.span) + emit_store(u, cost.pool, owner, left, "cost")


def emit_first_part(u: Unit, action: Action, cost: Cost, part: Identifier, env: Env) -> Block:
    """Splits `whole` into the part that is paid now and what is owed. The action waits if anything is."""
    assert action.owed
    template = "PART = min(whole, max(MEANS, 1))\nthis.OWED = whole - PART\nwaits = whole > PART"
    return u.code.block(template, PART=part, MEANS=_emit_means(u, cost, env), OWED=u.layout.field(action.owed))


def _emit_means(u: Unit, cost: Cost, env: Env) -> Expr:
    return u.term(t.Stored(cost.span, cost.pool.type, cost.pool, cost.owner, is_for_payment=True), env)


def pay_function(u: Unit, step: Pay) -> Identifier:
    """Takes as much of an amount as the pool has."""
    code, cost, amount = u.code, step.cost, Identifier("amount")

    def body() -> Block:
        env, template = u.env((step.me, ME)), "amount = max(0, min(amount, MEANS))\nif amount: PAYING"
        paying = u.emit_tally(u.tally_columns.spent[cost.pool.key], amount)
        paying += emit_payment(u, cost, amount, env, is_first=True) + emit_after_time_change(u)
        return code.block(template, MEANS=_emit_means(u, cost, env), PAYING=u.emit_guarded(paying))

    return code.function(step, "pay", [F, ME, amount], body, step.span)
