"""Saying why an action is not allowed, with its numbers."""

from collections.abc import Iterator

from turnwright.engine.commands.fields import Bindings, bindings_of
from turnwright.engine.runtime.targets import out_of_reach
from turnwright.engine.runtime.values import show
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant
from turnwright.engine.state.setup import Located
from turnwright_dsl.check.names.symbols import SymbolTable
from turnwright_dsl.diagnostics import Diagnostic, Related
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Cost, Counter
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.source import Span

_COMPARISONS = {"<", "<=", ">", ">=", "=", "in", "same_text", "in_text"}


class Refusal(CommandError):
    """An action breaks a rule. `failed_term` is the condition or the cost, for `why` to take apart."""

    reason = ""  # the message, without who tried what
    failed_term: tuple[t.Term, Bindings] | None = None
    is_unknown_name = False  # whether it names an action or a combatant that does not exist

    def __reduce__(self) -> tuple[type[CommandError], tuple[Diagnostic, ...]]:
        # The failed_term are parts of a running fight, and cannot go to another process.
        return CommandError, self.diagnostics


def refuse(
    who: Combatant,
    command: Located[str],
    reason: str,
    rule: Span | None = None,
    help: str | None = None,
    *,
    is_unknown_name: bool = False,
) -> Refusal:
    related = (Related(rule, "the rule"),) if rule else ()
    message = f"{who.name} cannot `{' '.join(command.value.split())}`: {reason}"
    refusal = Refusal(Diagnostic("illegal-command", message, command.span, help, related))
    refusal.reason, refusal.is_unknown_name = reason, is_unknown_name
    return refusal


def refuse_use(f: Fight, use: ActionUse, command: Located[str]) -> Refusal:
    bindings = bindings_of(use)
    reason, rule, term = _why_illegal(f, use, bindings)
    refusal = refuse(use.actor, command, reason, rule)
    refusal.failed_term = (term, bindings) if term else None
    return refusal


def _why_illegal(f: Fight, use: ActionUse, bindings: Bindings) -> tuple[str, Span | None, t.Term | None]:
    """The first rule that a use with good arguments breaks."""
    action, read = use.action, f.program.read
    if action.answers is not None and (use.trigger is None or use.trigger.key not in action.answers):
        return "there is nothing here that it answers", action.span, None
    if far := out_of_reach(f, use):
        return f"{far.name} is out of reach", None, None
    for requirement in action.requirements:
        if not read(f, requirement.condition, bindings):
            reason = read(f, requirement.refusal, bindings) if requirement.refusal else None
            return reason or _unmet(f, requirement.condition, bindings), requirement.span, requirement.condition
    for cost in action.costs:
        if reason := shortfall(f, cost, bindings):
            return reason, cost.span, cost.amount
    return "the rules do not allow it", action.span, None


def _unmet(f: Fight, condition: t.Term, bindings: Bindings) -> str:
    """A message made from a condition: its first part that fails, and the values in that."""
    if isinstance(condition, t.Operation) and condition.name == "and":
        return _unmet(f, next(each for each in condition.operands if not f.program.read(f, each, bindings)), bindings)
    inner = condition.operands[0] if isinstance(condition, t.Operation) and condition.name == "not" else condition
    compared = inner.operands if isinstance(inner, t.Operation) and inner.name in _COMPARISONS else ()
    values = [
        f"{each.span.quoted} is {show(f.program.read(f, each, bindings))}"
        for each in compared
        if not isinstance(each, t.Constant) and not each.type.item
    ]
    return ", and ".join([f"it needs {condition.span.quoted}", *values])


def shortfall(f: Fight, cost: Cost, bindings: Bindings) -> str | None:
    """Why the cost cannot be paid, if it cannot."""
    read = f.program.read
    amount, holder = read(f, cost.amount, bindings), read(f, cost.owner, bindings) if cost.owner else f
    in_hand = getattr(holder, f.program.layout.field(cost.pool))
    loan = read(f, cost.borrowing, bindings) if cost.borrowing else 0
    spent = paid_earlier(f, holder, cost)
    if amount <= 0 or amount <= in_hand - spent + loan:
        return None
    has = f"{show(holder) if cost.owner else 'the fight'} has {in_hand - spent}"
    if spent:
        has += f" ({in_hand}, -{spent} already paid by those acting at the same moment)"
    if cost.whole:
        return f"it costs {price(f, cost, bindings)}, of which at least 1 must be paid now, and {has}"
    return f"it costs {price(f, cost, bindings)} and {has}" + (f" and may borrow only {loan}" if cost.borrowing else "")


def paid_earlier(f: Fight, holder: object, cost: Cost) -> int:
    """What others who act together have taken from the pool, though the payer does not see it gone."""
    return f.together.paid_earlier(holder, f.program.layout.field(cost.pool)) if f.together else 0


def price(f: Fight, cost: Cost, bindings: Bindings) -> str:
    """An amount of a pool, with its sum if it has one."""
    amount = cost.whole or cost.amount
    parts = list(_summands(f, amount, bindings, first=True))
    sums = f" ({', '.join(parts).removeprefix('+')})" if len(parts) > 1 else ""
    return f"{max(f.program.read(f, amount, bindings), 0)} {cost.pool.name}{sums}"


def modifiers_in(ruleset: Ruleset) -> dict[Span, tuple[str, str | None]]:
    """For the place of each `modify`: whether it is `by`, `times` or `to`, and the status that it stands in."""
    assert isinstance(ruleset.symbols, SymbolTable)
    every = (each for modifiers in ruleset.symbols.modifiers.values() for each in modifiers)
    return {node.span: (node.how, holder.model.name if holder else None) for node, holder in every}


def _summands(f: Fight, term: t.Term, bindings: Bindings, *, first: bool) -> Iterator[str]:
    """The parts of a sum that are not zero, each with where it comes from."""
    if isinstance(term, t.Operation) and term.name == "+":
        for place, operand in enumerate(term.operands):
            yield from _summands(f, operand, bindings, first=first and place == 0)
    elif value := f.program.read(f, term, bindings):
        signed = f"+{value}" if value > 0 else str(value)
        if isinstance(term, t.Count):
            yield f"{signed} for {_counted(term.counter, value)}"
        elif status := modifiers_in(f.program.ruleset).get(term.span, (None, None))[1]:
            yield f"{signed} for {status}"
        else:
            is_plain = isinstance(term, t.Constant) or (first and isinstance(term, t.Call))
            yield signed if is_plain else f"{signed} for {term.span.quoted}"


def _counted(counter: Counter, value: int) -> str:
    if counter.sort == "spent":
        return f"the {counter.name} spent this {counter.scope}"
    noun = f"{counter.name} {counter.sort}".strip()
    return f"{'an' if value == 1 else value} earlier {noun}{'s' * (value != 1)} this {counter.scope}"
