"""The facts about an option, a stat, a pool, a formula or a table."""

from collections.abc import Iterator

from turnwright.rendering.reference.clauses import attributes, modifier, parameters, rows
from turnwright.rendering.reference.document import Fact
from turnwright.rendering.reference.phrases import joined
from turnwright.rendering.reference.rulebook import Rulebook
from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.spelling import printable
from turnwright_dsl.syntax import nodes as n


def option_facts(book: Rulebook, node: n.Option) -> Iterator[Fact]:
    option = book.ruleset.options[node.name.key]
    settings = (each for each in book.ruleset.items if isinstance(each, n.Setting) and each.name.key == option.key)
    notes = book.comments.within(*settings) if option.value == option.default else ()
    yield Fact("Set to", printable(show_option(option.value)), notes)
    if node.domain:
        yield Fact("Could be", book.phrases.domain(node.domain))
    elif others := [printable(show_option(each)) for each in option.choices if each != option.value]:
        yield Fact("Could be", joined(others, "or"))


def value_facts(book: Rulebook, node: n.Field | n.Formula | n.Table) -> Iterator[Fact]:
    if isinstance(node, n.Field):
        if not book.ruleset.fields[node.name.key].starts:
            yield Fact("Starts as", "whatever the encounter gives")
        yield from attributes(book, node)
    else:
        yield from parameters(book, "Takes", node.parameters or ())
        if isinstance(node, n.Table):
            yield Fact("Goes by", book.phrases.value(node.subject), parts=rows(book, node))
        else:
            yield Fact("Is", book.phrases.value(node.value))
    paid_for = []
    for holder, line in dict.fromkeys(book.uses[node.name.span]):
        match line:
            case n.Modify(modified=n.Modified(name=name, member=None, cost_of=None)) if name.key == node.name.key:
                yield Fact("Changed by", f"{book.title_of(holder)}: {modifier(book.phrases, line)}")
            case n.Costs() if line.pool.key == node.name.key:
                paid_for.append(book.title_of(holder))
    if paid_for:
        yield Fact("Pays for", joined(paid_for))
