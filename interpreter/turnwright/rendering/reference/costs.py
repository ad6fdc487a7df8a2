"""An action's costs, with its own plain numbers put in place of their names."""

from collections.abc import Iterator, Mapping

from turnwright.rendering.reference.rulebook import Rulebook
from turnwright_dsl.syntax import nodes as n


def cost_words(book: Rulebook, cost: n.Costs, formulas: Mapping[str, n.Formula]) -> str:
    say, pool = book.phrases, cost.pool.text
    first, *rest = (_spelt_out(book, each, formulas) for each in _summands(cost.amount))
    is_plain = say.value(first).isdecimal()
    words = f"{say.value(first)} {pool}" if is_plain else f"{pool} equal to {say.value(first)}"
    words += "".join(f", plus {_part(book, each)}" for each in rest)
    level = book.ruleset.fields[cost.pool.key].level
    words += {"combatant": "", "fight": ", from what everyone shares"}.get(level, f", from what your {level} shares")
    words += say.provided(cost.condition)
    is_free = words == f"0 {pool}" and cost.pool.key not in book.symbols.modifiers
    if cost.borrowing and not is_free:
        words += f". You may go below 0 to pay, by as much as {say.value(cost.borrowing)}"
    if cost.in_parts:
        words += ". You may begin with as little as 1, and it then waits until the rest is paid"
    return words


def named_in(book: Rulebook, cost: n.Costs, formulas: Mapping[str, n.Formula]) -> Iterator[n.Name]:
    """The names that `cost_words` spells out."""
    for each in _summands(cost.amount):
        if isinstance(each, n.Name) and _spelt_out(book, each, formulas) is not each:
            yield each


def _summands(amount: n.Expr) -> list[n.Expr]:
    return [*_summands(amount.left), amount.right] if isinstance(amount, n.Binary) and amount.sign == "+" else [amount]


def _spelt_out(book: Rulebook, expr: n.Expr, formulas: Mapping[str, n.Formula]) -> n.Expr:
    own = formulas.get(expr.key) if isinstance(expr, n.Name) and not book.phrases.meaning(expr) else None
    return own.value if own and isinstance(own.value, n.Number | n.Name) else expr


def _part(book: Rulebook, expr: n.Expr) -> str:
    match expr:
        case n.Call(name=n.Name(key="count"), arguments=(n.During(counted=counted, scope=scope),)):
            if counted.key in book.symbols.groups and counted.key not in book.symbols.turns:
                what = book.phrases.action(counted)
                return f"1 for each {what} that you have already taken this {book.phrases.scope(scope)}"
    return book.phrases.value(expr)
