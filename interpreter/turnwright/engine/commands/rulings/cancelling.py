"""`gm cancel`."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.words import Words, names_with
from turnwright.engine.runtime.values import show
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import UNDER_WAY, WAITING, ActionUse
from turnwright_dsl.spelling import fold, listing

FORM = "gm cancel WHO's ACTION"


def told_apart(names: Sequence[str]) -> list[str]:
    """Waiting actions that share a name are numbered from the oldest. Only some rules number them for themselves."""
    counts, seen, labels = Counter(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        labels.append(f"{name} {seen[name]}" if counts[name] > 1 else name)
    return labels


def cancellable(f: Fight) -> dict[str, ActionUse]:
    """The actions that wait, and then those that are under way and have not begun to resolve, by name."""
    uses = [use for use in dict.fromkeys((*f.waiting, *f.under_way)) if use.stage in (UNDER_WAY, WAITING)]
    return dict(zip(told_apart([*map(show, uses)]), uses, strict=True))


def read(f: Fight, words: Words) -> Ruling:
    uses, typed = cancellable(f), words.rest()
    if not uses:
        advice = "`undo` takes back one that has begun to resolve, and `gm remove WHO STATUS` ends what it left behind"
        raise words.refusal("illegal-command", "no action is waiting, or still to resolve", advice)
    # `Ann` will do for her only one, and `Ann's bolt 1` for the one that has no number.
    fitting = [name for name in uses if fold(name) == fold(typed)]
    fitting = fitting or [name for name in uses if fold(typed) in (fold(f"{name} 1"), fold(uses[name].actor.name))]
    if len(fitting) == 1:
        return partial(_cancel, f, uses[fitting[0]])
    near = fitting or names_with(typed, uses)
    problem = (
        f"`{typed}` could be {listing(near)}"
        if len(near) > 1
        else f"no action that can be cancelled is called `{typed}`"
    )
    advice = "they are numbered from the oldest" if len(near) > 1 else f"choose from {listing(near or uses)}"
    raise words.refusal("unknown-name", problem, advice)


def _cancel(f: Fight, use: ActionUse) -> None:
    if journal := f.together:  # It must not come back for the next of those who act together.
        journal.waiting_before = tuple(each for each in journal.waiting_before if each is not use)
    f.program.cancel[use.key](f, use)
