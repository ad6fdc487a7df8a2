"""What actions, statuses and the top level can all hold: hooks, steps, modifiers, bans and values."""

from collections.abc import Iterable, Iterator, Sequence

from turnwright.rendering.reference.document import Fact
from turnwright.rendering.reference.phrases import Phrases, joined
from turnwright.rendering.reference.quoting import quoted
from turnwright.rendering.reference.rulebook import Rulebook
from turnwright.rendering.reference.steps import steps_fact
from turnwright_dsl.spelling import printable
from turnwright_dsl.syntax import nodes as n


def clause_facts(book: Rulebook, clauses: Iterable[n.Node], *, in_action: bool = False) -> Iterator[Fact]:
    say = book.phrases
    for clause in filter(book.is_in_force, clauses):
        notes = book.comments.within(clause)
        match clause:
            case n.Do() if clause.steps:
                yield steps_fact(book, "Does", clause.steps, notes)
            case n.Hook():
                is_waiting = in_action and clause.trigger.event.noun.key != "this"
                label = "While it waits, when" if is_waiting else "When"
                yield steps_fact(book, f"{label} {say.trigger(clause.trigger)}", clause.steps, notes)
            case n.Whenever():
                label = "While it waits, as soon as" if in_action else "As soon as"
                yield steps_fact(book, f"{label} {say.condition(clause.condition)}", clause.steps, notes)
            case n.Modify():
                yield Fact("Changes", modifier(say, clause), notes)
            case n.Forbid():
                banned = joined(_banned(book, name) for name in clause.names)
                yield Fact("Forbids", banned + say.provided(clause.condition) + refusal(clause.refusal), notes)
            case n.Formula():
                yield Fact(f"Its {signature(clause)}", say.value(clause.value), notes)
            case n.Table():
                subject = f"goes by {say.value(clause.subject)}"
                yield Fact(f"Its {signature(clause)}", subject, book.comments.on(clause), parts=rows(book, clause))
            case n.Field():
                words = ", ".join(f"{label.lower()} {words}" for label, words, *_ in attributes(book, clause))
                yield Fact(f"Its {clause.name.text}", words, notes)


def modifier(say: Phrases, modify: n.Modify) -> str:
    name, member, cost_of = modify.modified.name, modify.modified.member, modify.modified.cost_of
    subject = f"your {name.text}"
    if cost_of:
        subject = f"the {name.text} cost of {cost_of.text}"
    elif member:
        subject = f"the {member.text} of {name.text}"
    match modify:
        case n.Modify(how="by", value=n.Unary(sign="-", operand=amount)):
            change = f"goes down by {say.value(amount)}"
        case n.Modify(how="by", value=n.Binary(sign="*" | "/", left=n.Unary(sign="-", operand=amount))):
            change = f"goes down by {quoted(n.Expr(amount.span.to(modify.value.span)))}"
        case n.Modify(how="by", value=n.Number()):
            change = f"goes up by {say.value(modify.value)}"
        case n.Modify(how="by"):
            change = f"has {say.value(modify.value)} added to it"
        case _:
            change = f"{'is multiplied by' if modify.how == 'times' else 'counts as'} {say.value(modify.value)}"
    return f"{subject} {change}{say.provided(modify.condition)}"


def _banned(book: Rulebook, name: n.Name) -> str:
    if name.key in book.symbols.turns and not book.symbols.is_group_before_turn(name):
        return f"your {name.text} turn"
    if name.key in book.symbols.groups:
        return f"every {name.text} action" if name.key in book.kinds else name.text
    return {"action": "all actions and reactions", "reaction": "all reactions"}.get(
        name.key.removesuffix("s"), "all turns"
    )


def refusal(text: n.Text | None, lead: str = "") -> str:
    """The author's own words for a refusal, unless they have gaps that only a fight can fill."""
    is_plain = text and all(isinstance(part, str) for part in text.parts)
    return f" ({lead}“{printable(n.spelling_of(text))}”)" if text and is_plain else ""


def signature(node: n.Formula | n.Table | n.Signature) -> str:
    names = ", ".join(each.name.text for each in node.parameters or ())
    return node.name.text + (f"({names})" if names else "")


def parameters(book: Rulebook, label: str, declared: Sequence[n.Parameter]) -> Iterator[Fact]:
    for each in declared:
        domain = book.phrases.domain(each.domain) if each.domain else "a number"
        yield Fact(f"{label} {each.name.text}", domain + ", or leave it out" * bool(each.optional))


def rows(book: Rulebook, table: n.Table) -> tuple[Fact, ...]:
    return tuple(
        Fact(joined(map(_band, row.bands), "or"), book.phrases.value(row.value), book.comments.on(row))
        for row in table.rows
    )


def _band(band: n.Band | n.Word) -> str:
    return printable(" ".join(band.span.text.split()) if isinstance(band, n.Band) else n.spelling_of(band))


def attributes(book: Rulebook, field: n.Field) -> Iterator[Fact]:
    say, is_pile = book.phrases, field.keyword in ("deck", "bag")
    for each in filter(book.is_in_force, field.attributes or ()):
        match each:
            case n.ValueAttribute(keyword="starts"):
                yield Fact("Holds" if is_pile else "Starts as", say.value(each.value))
            case n.ValueAttribute():
                yield Fact("Never below" if each.keyword == "min" else "Never above", say.value(each.value))
            case n.RangeDomain() | n.Among():
                yield Fact("May be given as", say.domain(each))
            case n.WordAttribute(keyword="per") if (level := say.word(each.word).lower()) != "combatant":
                yield Fact("Shared by", "everyone in the fight" if level == "fight" else f"each {level}")
            case n.WordAttribute(keyword="rounded"):
                yield Fact("Rounded", say.word(each.word))
            case n.Resets():
                yield Fact("Starts afresh", f"when {say.trigger(each.trigger)}")
            case n.KnownTo():
                yield Fact("Secret", say.secret(each))
            case n.Exact():
                yield Fact("Fractions", "are kept")
            case n.Hidden():
                yield Fact("Bookkeeping", "the rules keep it for themselves, and do not show it")
