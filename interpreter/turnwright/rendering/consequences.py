"""The words for what came of an entry: changes, rolls, statuses, reveals, and who came and went."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from turnwright import events as e
from turnwright.rendering.secrecy import marked
from turnwright.rendering.timeline import Entry
from turnwright.rendering.wording import LONGEST_LIST, duration, listed, status, value, with_values

Phrase = tuple[str, e.Event]
_DEEDS = e.Roll | e.Draw | e.Answer | e.RevealAction  # which no reader takes for the target's


def fact(event: e.Event, copies: int = 1, *, has_teams: bool = False) -> tuple[str | None, str]:
    """Whom a consequence concerns, and what it is. A removal may stand for several `copies`."""
    who, words = _unmarked_fact(event, copies, has_teams)
    return who, marked(words, event.known_to)


def _unmarked_fact(event: e.Event, copies: int, has_teams: bool) -> tuple[str | None, str]:
    match event:
        case e.Change(cause="cost", old=int(old), new=int(new)) if new < old:
            return event.who, f"{'' if event.who else 'the fight '}pays {old - new} {event.field} ({new} left)"
        case e.Change():
            name = event.field if event.who else f"the fight's {event.field}"
            return event.who, f"{name} {'is' if event.old is None else f'{value(event.old)} →'} {value(event.new)}"
        case e.Roll():
            faces = f" ({', '.join(map(str, event.faces))})" if 1 < len(event.faces) <= LONGEST_LIST else ""
            return event.actor, f"{event.dice} = {event.total}{faces}"
        case e.Draw():
            return event.actor, f"draws {value(event.item)}"
        case e.Answer():
            question = "" if isinstance(event.answer, str) else f" ({event.question})"
            return event.actor, f"chooses {value(event.answer)}{question}"
        case e.Apply():
            return event.who, " ".join(
                filter(None, ["gets" if event.effect else "gains", status(event), duration(event)])
            )
        case e.StatusChange():
            return event.who, f"{event.status} ({event.field} {value(event.old)} → {value(event.new)})"
        case e.Remove():
            times = {1: "", 2: " twice"}.get(copies, f" {copies} times")
            return event.who, f"loses {event.status}{times}" + (f" ({event.left} left)" if event.left else "")
        case e.RevealValue():
            return event.who, f"{'' if event.who else 'the fight '}reveals {event.field} {value(event.value)}"
        case e.RevealAction():
            return event.actor, f"reveals {with_values(event.action, event.arguments.values())}"
        case e.Join(revived=True):
            return event.who, "is back"
        case e.Join():
            side = f" {event.side}" if event.side != event.who else " on a side of their own" * has_teams
            group = f"{' in' * bool(side)} group {event.group}" * (event.group not in (None, event.who))
            return event.who, f"joins{side}{group}"
        case e.Leave():
            return event.who, "is out"
        case e.SideChange():
            return event.who, f"goes over to {event.new}"
        case e.Note():
            return None, f"“{event.text}”"
    return None, event.event


def consequences(entry: Entry) -> list[Phrase]:
    """Phrases that read on from one another. Each names its subject only if the one before had another."""
    subject = entry.actor
    if subject is None and (shared := _shared_consequence([event for _, event in entry.details])):
        return shared
    phrases: list[Phrase] = []
    # After `attack Brom`, a bare `hp 9 → 7` would be read as Brom's.
    is_doubtful = entry.kind == "outcome" or getattr(entry.event, "target", None) not in (None, subject)
    for event, times in _counted(entry):
        who, words = fact(event, times, has_teams=entry.has_teams)
        if isinstance(event, e.RevealAction) and reveals_itself(entry, event):
            if entry.event.known_to is None:
                continue  # The row is unmarked, and so says it already.
            who, words = None, f"{event.action} is revealed"
        is_known = who == subject and (not is_doubtful or isinstance(event, _DEEDS))
        if who and not is_known:
            words, is_doubtful = f"{who} {words}", False
        stop = "," if is_known else ";"
        if phrases:
            phrases[-1] = (phrases[-1][0] + stop, phrases[-1][1])
        # A line may break between a newcomer's side and their group.
        parts = re.split(" (?=in group )", words) if isinstance(event, e.Join) else [words]
        phrases += ((each, event) for each in parts)
        subject = who
    return phrases


def reveals_itself(entry: Entry, event: e.Event) -> bool:
    """Whether this reveals the action that its row already shows."""
    own = entry.event
    if not isinstance(event, e.RevealAction) or not isinstance(own, e.Action | e.Resolve):
        return False
    return (own.actor, own.action, getattr(own, "id", None)) == (event.actor, event.action, event.id)


def _counted(entry: Entry) -> Iterator[tuple[e.Event, int]]:
    """The details, with copies of a status that go one after another counted as one, the last."""

    def sameness(detail: tuple[int, e.Event]) -> object:
        index, event = detail
        return (event.who, event.status) if isinstance(event, e.Remove) else index

    for _, details in groupby(entry.details, sameness):
        run = list(details)
        yield run[-1][1], len(run)


def _shared_consequence(events: Sequence[e.Event]) -> list[Phrase]:
    """One thing that happens to several, said once."""
    changes = [each for each in events if isinstance(each, e.Change) and each.who]
    removals = [each for each in events if isinstance(each, e.Remove) and not each.left]
    values = [each for each in events if isinstance(each, e.RevealValue) and each.who]
    actions = [each for each in events if isinstance(each, e.RevealAction)]
    if len(changes) == len(events) > 1 and len({each.field for each in changes}) == 1:
        lead, items = _shared_change(changes)
    elif len(values) == len(events) > 1 and len({each.field for each in values}) == 1:
        lead, items = f"{values[0].field} is revealed:", [f"{each.who} {value(each.value)}" for each in values]
    elif len(actions) == len(events) > 1:
        lead, items = "revealed:", [with_values(f"{it.actor}'s {it.action}", it.arguments.values()) for it in actions]
    elif len(removals) == len(events) > 1 and len({each.status for each in removals}) == 1:
        lead, items = f"{removals[0].status} ends for", [each.who for each in removals]
    else:
        return []
    return [(words, events[0]) for words in (lead, *listed(items))]


def _shared_change(changes: Sequence[e.Change]) -> tuple[str, list[str]]:
    first = changes[0]
    if all(each.new is None and each.known_to is not None for each in changes):
        return f"{marked(first.field, first.known_to)} is cleared for", [f"{each.who}" for each in changes]
    items = [f"{each.who} {marked(f'{value(each.old)} → {value(each.new)}', each.known_to)}" for each in changes]
    return f"{first.field}:", items
