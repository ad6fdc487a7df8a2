"""The facts about an action, a reaction or a kind."""

from collections import Counter
from collections.abc import Iterator

from turnwright.rendering.reference.clauses import clause_facts, modifier, parameters, refusal
from turnwright.rendering.reference.costs import cost_words, named_in
from turnwright.rendering.reference.document import Fact, pieces
from turnwright.rendering.reference.phrases import joined
from turnwright.rendering.reference.quoting import quoted
from turnwright.rendering.reference.rulebook import Rulebook
from turnwright_dsl.model.rules import Action
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

_Clauses = list[tuple[n.Item, n.Name]]  # each with the action or kind that it is from
_VALUES = n.Formula | n.Table | n.Field


def kind_facts(book: Rulebook, kind: n.Declared) -> Iterator[Fact]:
    actions = book.ruleset.actions.values()
    yield Fact("Covers", joined(each.name for each in actions if kind.name.key in each.kinds))
    yield from _terms(book, [(each, kind.name) for each in kind.body], {}, has_all_notes=True)
    yield from clause_facts(book, kind.body, in_action=True)


def action_facts(book: Rulebook, node: n.Declared, is_alone: bool) -> Iterator[Fact]:
    """Its kinds' costs and limits are always given. In a whole handout, their steps are left to their own entries."""
    action = book.ruleset.actions[node.name.key]
    clauses = book.symbols.actions[action.key].clauses
    kinds = [book.kinds[key] for key in action.kinds]
    # The nearest declaration of a name hides the others.
    values: dict[str, n.Node] = {}
    for owner in (*kinds, node):
        values |= {each.name.key: each for each in owner.signatures[0].parameters or ()}
        values |= {each.name.key: each for each in owner.body if isinstance(each, _VALUES)}
    formulas = {key: each for key, each in values.items() if isinstance(each, n.Formula)}

    if node.trigger:
        yield Fact("Answers", f"any {book.phrases.action(node.trigger)}")
    chosen = (values.get(each.key) for each in action.parameters)
    yield from parameters(book, "Choose", [each for each in chosen if isinstance(each, n.Parameter)])
    if not any(isinstance(each, n.Costs) and book.is_in_force(each) for each, _ in clauses) and book.has_costs:
        yield Fact("Costs", "nothing")
    yield from _terms(book, clauses, formulas, has_all_notes=is_alone)
    if kinds:
        has_more = not is_alone and any(isinstance(each, n.Do | n.Hook | n.Whenever) for k in kinds for each in k.body)
        notes = tuple(note for each in kinds for note in book.comments.on_declaration(each)) if is_alone else ()
        more = ", whose rules below also apply" * has_more
        yield Fact("Counts as", joined(each.name.text for each in kinds) + more, notes)
    spelt_out = _spelt_out(book, clauses, formulas)
    shown = (
        each
        for each, owner in clauses
        if (is_alone or owner.key == action.key)
        and not (isinstance(each, _VALUES) and (values[each.name.key] is not each or each.name.key in spelt_out))
    )
    yield from clause_facts(book, shown, in_action=True)
    yield from _from_elsewhere(book, action)


def _spelt_out(book: Rulebook, clauses: _Clauses, formulas: dict[str, n.Formula]) -> set[str]:
    """The formulas that need no line of their own, since only a cost reads them and nothing modifies them."""
    costs = (each for each, _ in clauses if isinstance(each, n.Costs))
    in_costs = Counter(name.key for cost in costs for name in named_in(book, cost, formulas))
    read = Counter(
        each.key for clause, _ in clauses for each in descendants(clause, n.Node) if isinstance(each, n.Name)
    )
    declared = Counter(each.name.key for each, _ in clauses if isinstance(each, _VALUES))
    return {key for key in in_costs if read[key] == in_costs[key] + declared[key] and key not in book.symbols.modifiers}


def _terms(book: Rulebook, clauses: _Clauses, formulas: dict[str, n.Formula], has_all_notes: bool) -> Iterator[Fact]:
    """On what terms it can be taken: its costs, requirements, limits, wait and secrecy."""
    say = book.phrases
    last = {type(each): each for each, _ in clauses}  # A later `waits` or `known to` takes an earlier one's place.
    for sort in (n.Costs, n.Requires, n.Limit, n.Waits, n.KnownTo):
        label = "Costs"
        for clause, owner in (each for each in clauses if isinstance(each[0], sort) and book.is_in_force(each[0])):
            notes = book.comments.on(clause) if has_all_notes or owner.key not in book.kinds else ()
            match clause:
                case n.Costs():
                    used = (formulas[name.key] for name in named_in(book, clause, formulas))
                    notes += book.comments.within(*used)
                    yield Fact(label, cost_words(book, clause, formulas), notes)
                    label = "Also costs"
                case n.Requires():
                    words = say.condition(clause.condition)
                    # A refusal would only repeat plain words, but it helps to read a quoted condition.
                    is_quoted = any(is_code for _, is_code in pieces(words))
                    yield Fact("Only if", words + refusal(clause.refusal, "or else ") * is_quoted, notes)
                case n.Limit():
                    most = say.value(clause.most)
                    words = f"{'once' if most == '1' else f'{most} times'} per {say.scope(clause.scope)}"
                    shared = f", counting all your {owner.text} actions together" * (owner.key in book.kinds)
                    yield Fact("Limit", words + shared, notes)
                case n.Waits() if clause is last[sort]:
                    proviso = say.provided(clause.condition, "if ")
                    words = ", ".join(filter(None, [proviso, "you declare it and pay now, and it takes effect later"]))
                    if clause.length:
                        count, scope = say.value(clause.length.count), say.scope(clause.length.scope)
                        start = (
                            f"the next {scope} starts" if count == "1" else f"{say.length(clause.length)} have started"
                        )
                        words += f". It is not due until {start}"
                    yield Fact("Waits", words, notes)
                case n.KnownTo() if clause is last[sort]:
                    yield Fact("Secret", say.secret(clause), notes)


def _from_elsewhere(book: Rulebook, action: Action) -> Iterator[Fact]:
    """What other rules do about it."""
    banning = []
    for holder, line in book.about_action[action.key]:
        match line:
            case n.Offer():
                yield Fact("Offered by", f"{book.title_of(holder)}: {quoted(line)}")
            case n.Forbid():
                banning.append(book.title_of(holder) + " (at times)" * (not book.phrases.settled(line.condition)))
            case n.Modify(modified=modified):
                pools, values = [each.pool.key for each in action.costs], book.symbols.actions[action.key].values
                if modified.member.key in values if modified.member else modified.name.key in pools:
                    yield Fact("Changed by", f"{book.title_of(holder)}: {modifier(book.phrases, line)}")
    if banning:
        yield Fact("Forbidden by", joined(banning))
