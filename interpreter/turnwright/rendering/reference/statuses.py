"""The facts about a status or an effect."""

from collections.abc import Iterator

from turnwright.rendering.reference.clauses import clause_facts, parameters
from turnwright.rendering.reference.document import Fact
from turnwright.rendering.reference.phrases import joined
from turnwright.rendering.reference.rulebook import Rulebook, name_of
from turnwright.rendering.reference.steps import steps_fact
from turnwright_dsl.syntax import nodes as n

_STACKING = {
    "newest": "each runs its own time, and only the newest counts",
    "strongest": "each runs its own time, and only the one with the largest {first} counts",
    "stack": "each runs its own time, and all of them count",
    "refresh": "the new one takes the place of the old",
    "extend": "the new one only adds its time to the old",
    "ignore": "the new one does nothing",
}


def effect_facts(book: Rulebook, node: n.Effect) -> Iterator[Fact]:
    yield from parameters(book, "Comes with", node.signature.parameters or ())
    yield steps_fact(book, "Does", node.steps, book.comments.within(*node.steps))
    yield from _from_elsewhere(book, node)


def status_facts(book: Rulebook, node: n.Declared) -> Iterator[Fact]:
    status = book.ruleset.statuses[node.name.key]
    yield from parameters(book, "Comes with", node.signatures[0].parameters or ())
    yield from clause_facts(book, node.body)

    lasts = [each for each in node.body if isinstance(each, n.Lasts)]
    words = ", or ".join(book.phrases.duration(each.duration) for each in lasts) or "until it is removed"
    words += ", whichever ends it first" * (len(lasts) > 1)
    if any(
        isinstance(line, n.Apply) and line.duration and line.name.key == status.key
        for _, line in book.uses[status.span]
    ):
        words = f"for the time that it is given for, or else {words}"
    yield Fact("Lasts", words, book.comments.within(*lasts))

    stacking = _STACKING[status.stacking].format(first=next((each.name for each in status.parameters), ""))
    yield Fact(
        "If given twice", stacking, book.comments.within(*(each for each in node.body if isinstance(each, n.Stacking)))
    )
    yield from _from_elsewhere(book, node)


def _from_elsewhere(book: Rulebook, node: n.Declared | n.Effect) -> Iterator[Fact]:
    """Who gives it and for how long, and which other rules take notice of it."""
    name = name_of(node)
    givers: dict[str, list[str]] = {}
    others = []
    for holder, line in book.uses[name.span]:
        if isinstance(line, n.Apply) and line.name.key == name.key:
            say = book.givers_phrases if line.bearer else book.phrases
            givers.setdefault(f", {say.duration(line.duration)}" if line.duration else "", []).append(
                book.title_of(holder)
            )
        elif holder is not node:
            others.append(book.title_of(holder))
    yield from (Fact("Given by", joined(titles) + duration) for duration, titles in givers.items())
    if others:
        yield Fact("Matters to", joined(others))
