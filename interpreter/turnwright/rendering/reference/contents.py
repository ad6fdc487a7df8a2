"""Putting a reference together: the whole handout, or the entries for one topic."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from turnwright.engine.commands.actions import usage
from turnwright.rendering.reference.actions import action_facts, kind_facts
from turnwright.rendering.reference.clauses import clause_facts
from turnwright.rendering.reference.document import Entry, Fact, Reference, Section, code
from turnwright.rendering.reference.order import flow_facts
from turnwright.rendering.reference.phrases import joined
from turnwright.rendering.reference.rulebook import Named, Rulebook, name_of
from turnwright.rendering.reference.statuses import effect_facts, status_facts
from turnwright.rendering.reference.values import option_facts, value_facts
from turnwright_dsl.check.inheritance.identity import identify
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model.rules import Option
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import fold, printable, suggestion
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

ORDER = "order"
_SECTIONS = {
    ("action",): ("Actions", "What you can do on your turn. An action ends your turn only if a rule says so."),
    ("reaction",): ("Reactions", "What you can do only when a rule offers it to you."),
    ("kind",): ("Kinds of action", "Rules that several actions share."),
    ("status",): ("Statuses", "Here “you” are the one who has the status."),
    ("effect",): ("Effects", "Each happens once, to whoever is given it, and is then gone."),
    ("pool", "stat", "deck", "bag"): ("Pools and stats", "Each combatant has their own, unless it is shared."),
    ("formula", "table"): ("Formulas and tables", "These are worked out afresh whenever they are needed."),
    ("option",): ("Options", "The rest of this reference follows these settings."),
}
_QUOTES = (
    f"Words {code('like these')} are quoted from the rules. In them, {code('me')} is you, "
    f"{code('this')} is the action or status itself, and {code('a.b')} means a's b."
)


def topics(ruleset: Ruleset) -> list[str]:
    return [*(name_of(each).text for each in Rulebook(ruleset).named), ORDER]


def reference_of(ruleset: Ruleset, topic: str | None = None) -> Reference:
    title = printable(ruleset.title)
    if topic is None:
        book = Rulebook(ruleset)
        sections = tuple(each for each in _sections(book) if any(entry.title or entry.facts for entry in each.entries))
        return Reference(title, book.comments.openings[ruleset.layer], sections)
    if entries := entries_for(ruleset, topic):
        return Reference(title, entries=entries)
    advice = suggestion(topic, topics(ruleset))
    raise TurnwrightError.of("unknown-name", f"these rules have nothing called `{topic}`", None, advice)


def entries_for(ruleset: Ruleset, topic: str) -> tuple[Entry, ...]:
    """There may be several, as when an action gives a status of its own name, or none."""
    book, key = Rulebook(ruleset), fold(topic)
    entries = [_entry(book, each, is_alone=True) for each in book.named if name_of(each).key == key]
    flow_names = (ORDER, *ruleset.scopes, *ruleset.turn_names, *book.symbols.clocks)
    if key == ORDER or (key in flow_names and not entries):
        entries.append(_order(book))
    return tuple(entries)


def _sections(book: Rulebook) -> Iterator[Section]:
    yield Section("The order of play", _QUOTES, (_order(book)._replace(title=""),))
    general = Entry("", "", (), (*clause_facts(book, book.general), *_options(book, book.general)))
    yield Section("General rules", "These hold for everyone.", (general,))
    tactical = book.only_for_tactics()
    named = [each for each in book.named if each not in tactical]
    for keywords, (title, lead) in _SECTIONS.items():
        chosen = (each for keyword in keywords for each in named if identify(each).keyword == keyword)
        yield Section(title, lead, tuple(_merged(_entry(book, each, is_alone=False) for each in chosen)))
    parents = [each for each in reversed(book.ruleset.layer.lineage()[:-1]) if each.header]
    credits = (
        Fact(printable(n.spelling_of(each.header.title)), "", book.comments.openings[each])
        for each in parents
        if each.header
    )
    yield Section("What these rules build on", "", (Entry("", "", (), tuple(credits)),))


def _order(book: Rulebook) -> Entry:
    return Entry("The order of play", "", (), (*flow_facts(book, book.flow), *_options(book, book.flow)))


def _merged(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Neighbours that differ only in name share an entry."""
    for _, run in groupby(entries, lambda each: (each.sort, each.notes, each.facts)):
        alike = list(run)
        yield alike[0]._replace(title=", ".join(each.title for each in alike))


def _entry(book: Rulebook, node: Named, is_alone: bool) -> Entry:
    name, keyword = name_of(node), identify(node).keyword
    title, kinds = name.text, []
    match node:
        case n.Option():
            facts = option_facts(book, node)
        case n.Effect():
            facts = effect_facts(book, node)
        case n.Declared(keyword="status"):
            facts = status_facts(book, node)
        case n.Declared(keyword="kind"):
            facts = kind_facts(book, node)
        case n.Declared():
            action = book.ruleset.actions[name.key]
            title, kinds = usage(action), [book.kinds[key] for key in action.kinds]
            facts = action_facts(book, node, is_alone)
        case _:
            facts = value_facts(book, node)
    found = (
        *facts,
        *_options(book, [node, *kinds] if is_alone else [node]),
        *(_context(book, node, kinds) if is_alone else ()),
    )
    sort = f"{'an' if keyword[0] in 'aeo' else 'a'} {keyword}"
    return Entry(title, sort, book.comments.on_declaration(node), found, str(name.span))


def _names_in(nodes: Sequence[n.Node]) -> Iterator[n.Name]:
    return (each for node in nodes for each in descendants(node, n.Node) if isinstance(each, n.Name))


def _options(book: Rulebook, nodes: Sequence[n.Node]) -> Iterator[Fact]:
    """Quoted rules name their options, so the reader needs the settings at hand."""
    say = book.phrases
    used = (each for each in _names_in(nodes) if isinstance(say.meaning(each), Option))
    if settings := [f"{each.text} is {say.word(each)}" for each in used]:
        yield Fact("Options", joined(settings))


def _context(book: Rulebook, node: Named, kinds: Sequence[Named]) -> Iterator[Fact]:
    """An entry that is read alone needs the general rules that name it, and the way to its neighbours."""
    holders = dict.fromkeys(holder for each in (node, *kinds) for holder, _ in book.uses[name_of(each).span])
    hooks = [each for each in book.general if each in holders and isinstance(each, n.Hook | n.Whenever)]
    if hooks:
        yield Fact("General rules", parts=tuple(clause_facts(book, hooks)))
    used = {book.ruleset.references.get(each.span) for each in _names_in([node, *kinds])}
    users = {holder for holder, _ in book.uses[name_of(node).span]}
    near = (name_of(each) for each in book.named if each in users or name_of(each).span in used)
    names = [each.text for each in near if each.key != name_of(node).key]
    if names := names + [ORDER] * any(isinstance(each, n.Step) for each in holders):
        yield Fact("See also", ", ".join(dict.fromkeys(names)))
