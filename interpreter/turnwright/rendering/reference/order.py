"""The facts about the flow of a fight: what repeats, who gets a turn, and who goes first."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from turnwright.rendering.reference.document import Fact
from turnwright.rendering.reference.quoting import quoted
from turnwright.rendering.reference.rulebook import Rulebook
from turnwright.rendering.reference.steps import steps_fact
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

_PLAIN_KEYS = {
    "listed": "whoever is listed first in the encounter",
    "oldest": "the action that has waited longest, with turns after waiting actions",
    "newest": "the action that has waited least long, with turns after waiting actions",
    "together": "all who are tied act at the same moment",
    "random": "one picked by chance, afresh each time",
}


def flow_facts(book: Rulebook, steps: Sequence[n.Step]) -> Iterator[Fact]:
    say, comments = book.phrases, book.comments
    for is_flow, run in groupby(steps, _is_flow):
        group = list(run)
        if not is_flow:
            yield steps_fact(book, "This happens", group, comments.within(*group))
        for step in group if is_flow else ():
            match step:
                case n.Each():
                    parts = tuple(flow_facts(book, step.steps))
                    yield Fact(
                        f"Each {step.name.text}", _repeats(book, step), comments.on_declaration(step), parts=parts
                    )
                case n.Turns():
                    words = "who goes next is worked out afresh each time, until nobody is left to go"
                    label = "Turns" + f" ({step.name.text})" * (len(book.ruleset.blocks) > 1)
                    yield Fact(label, words, comments.on_declaration(step), parts=tuple(_block(book, step)))
                case n.Branch() if (holds := say.settled(step.condition)) is not None:
                    yield from flow_facts(book, step.steps if holds else step.else_steps)
                case n.Branch():
                    parts = tuple(flow_facts(book, step.steps))
                    yield Fact(f"If {say.condition(step.condition)}", "", comments.on(step), parts=parts)
                    if step.else_steps:
                        yield Fact("Otherwise", parts=tuple(flow_facts(book, step.else_steps)))


def _is_flow(step: n.Step) -> bool:
    return any(isinstance(each, n.Each | n.Turns) for each in descendants(step, n.Step))


def _repeats(book: Rulebook, each: n.Each) -> str:
    say, words = book.phrases, []
    match each.items:
        case n.Binary(sign="to", left=low, right=high):
            words.append(f"from {say.value(low)} to {say.value(high)}")
        case n.Expr():
            words.append(f"one for each of {say.value(each.items)}")
    if each.first:
        words.append(f"counted from {say.value(each.first)}")
    if each.condition:
        words.append(f"for as long as {say.condition(each.condition)}")
    return ", ".join(words)


def _block(book: Rulebook, block: n.Turns) -> Iterator[Fact]:
    say = book.phrases
    for line in filter(book.is_in_force, block.body):
        notes = book.comments.on(line)
        match line:
            case n.TurnLine():
                yield Fact(f"Your {line.name.text} turn", _turn(book, line), notes)
            case n.ResolveLine():
                waiting = (each for each in book.ruleset.actions.values() if line.name.key in each.names)
                is_timed = any(each.owed or (each.wait and each.wait.count) for each in waiting)
                words = "takes effect at its own place in the order" + ", once it is due" * is_timed
                yield Fact(f"Your waiting {say.action(line.name)}", words + say.provided(line.condition), notes)
            case n.Limit():
                most = say.value(line.most)
                yield Fact("Limit", f"{most} of these turns per {say.scope(line.scope)}, whoever takes them", notes)
            case n.Clock():
                value = f", which is {say.value(line.value)}" if line.value else ""
                yield Fact("The clock", f"shows the {line.name.text} of whoever goes{value}", notes)
    orders = [each for each in block.body if isinstance(each, n.Order)]
    keys = [key for order in orders for key in order.keys]
    ranks = [Fact("", _key(book, key), book.comments.on(key)) for key in keys]
    if not any(map(_leaves_no_tie, keys)):
        ranks.append(Fact("", _PLAIN_KEYS["listed"]))
    notes = tuple(note for order in orders for note in book.comments.on(order))
    if len(ranks) == 1:
        yield Fact("Who goes first", ranks[0].words, notes + ranks[0].notes)
    else:
        yield Fact("Who goes first", "each line settles the ties of those above it", notes, "", tuple(ranks), True)


def _turn(book: Rulebook, line: n.TurnLine) -> str:
    say = book.phrases
    if isinstance(line.condition, n.Name) and line.condition.key == "given":
        return "comes only when a rule gives it to you"
    if line.once is None:
        return "comes again and again" + say.provided(line.condition, ", for as long as ")
    words = "comes once" + (f" per {say.scope(line.once.scope)}" if line.once.scope else "")
    return words + say.provided(line.condition) + ". If you pass, it does not count as a turn" * bool(line.optional)


def _leaves_no_tie(key: n.Key) -> bool:
    match key:
        case n.PlainKey():
            return key.word in ("listed", "together", "random")
        case n.Choice():
            return not key.between_groups
    return isinstance(key, n.RollOff)


def _key(book: Rulebook, key: n.Key) -> str:
    say = book.phrases
    match key:
        case n.Ranking(direction="preferring"):
            return f"you go ahead if {say.condition(key.value)}"
        case n.Ranking():
            return f"the {key.direction} {key.value.text if isinstance(key.value, n.Name) else quoted(key.value)}"
        case n.Precedence():
            return f"{_entries(book, key.first)} before {_entries(book, key.second)}"
        case n.Arrival():
            return f"whoever's {key.field.text} was set {'most recently' if key.latest else 'longest ago'}"
        case n.RollOff():
            stands = f"for the {say.scope(key.scope)}" if key.scope else "until these turns are over"
            return (
                f"the highest roll of {say.value(key.dice)}. Equal rolls are rolled again, and the rolls stand {stands}"
            )
        case n.Choice():
            is_referee = isinstance(key.chooser, n.Name) and key.chooser.key == "gm" and say.is_built_in(key.chooser)
            chooser = "the referee" if is_referee else quoted(key.chooser)
            stands = f". The choice stands for the {say.scope(key.scope)}" if key.scope else ""
            return f"{'the whole group that' if key.between_groups else 'whoever'} is chosen by {chooser}{stands}"
    assert isinstance(key, n.PlainKey)
    return _PLAIN_KEYS[key.word]


def _entries(book: Rulebook, name: n.Name) -> str:
    if name.key in book.symbols.turns:
        return f"{name.text} turns"
    return f"waiting {name.text} actions" if name.key in book.symbols.groups else name.text
