"""Steps in plain words if each of them is simple, and otherwise quoted whole."""

from collections.abc import Sequence

from turnwright.rendering.reference.document import Fact
from turnwright.rendering.reference.quoting import quoted_steps
from turnwright.rendering.reference.rulebook import Rulebook
from turnwright_dsl.syntax import nodes as n


def steps_fact(book: Rulebook, label: str, steps: Sequence[n.Step], notes: tuple[str, ...]) -> Fact:
    plain = [_plain(book, step) for step in steps]
    if all(plain):
        return Fact(label, ", and ".join(plain) or "nothing", notes)
    return Fact(label, "", notes, quoted_steps(steps))


def _plain(book: Rulebook, step: n.Step) -> str:
    say = book.phrases
    match step:
        case n.Retire(subject=n.Name(key="me")):
            return "you leave the fight"
        case n.Finish(winner=None):
            return "the fight ends"
        case n.End():
            return f"the {say.scope(step.name)} ends"
        case n.Postpone():
            return "the rest of the turn is put off"
        case n.Cancel(subject=n.Name(key="this")):
            return "it is cancelled"
        case n.Remove(status=n.Name(key="this"), bearer=None):
            return "it is removed"
        case n.Apply(arguments=None, bearer=None | n.Name()):
            is_mine = getattr(step.bearer, "key", "me") == "me"
            gets = f"{say.value(step.bearer)} gets" if step.bearer and not is_mine else "you get"
            sort = "effect" if book.ruleset.statuses[step.name.key].is_effect else "status"
            lasting = f" {say.duration(step.duration, 'yours' if is_mine else 'theirs')}" if step.duration else ""
            return f"{gets} the {sort} {step.name.text}{lasting}"
    return ""
