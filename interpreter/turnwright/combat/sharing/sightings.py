"""The events that a viewer may know, as they may know them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from turnwright import events as e
from turnwright.combat.history import History, PlayedCommand, downwards


@dataclass(frozen=True)
class Sighting:
    """What a viewer saw of one command.

    The fight's own ids would count the secret actions that have waited, so each viewer has their own. `ids` leads from
    the fight's to theirs, `issued` is their latest, and the `ended` are forgotten at the next turn.
    `unseen_depths` are those of the secret actions that are under way, which no event's `depth` may count.
    """

    events: tuple[e.Event, ...] = ()
    ids: dict[int, int] = field(default_factory=dict)
    issued: int = 0
    ended: frozenset[int] = frozenset()
    unseen_depths: tuple[int, ...] = ()


def may_know(viewer: str | None, known_to: Collection[str] | None) -> bool:
    return known_to is None or viewer in known_to


def sightings_newest_first(history: History, viewer: str | None) -> Iterator[Sighting]:
    """Each command remembers its own, so a view costs no more for coming late in the fight."""
    unseen: list[PlayedCommand] = []
    for played in downwards(history.past):
        if (sighting := played.sightings.get(viewer)) is not None:
            break
        unseen.append(played)
    else:
        sighting = _after(Sighting(), history.opening, viewer)
    for played in reversed(unseen):
        sighting = played.sightings[viewer] = _after(sighting, played.events, viewer)
    yield from (played.sightings[viewer] for played in downwards(history.past))
    yield _after(Sighting(), history.opening, viewer)


def _after(earlier: Sighting, events: Iterable[e.Event], viewer: str | None) -> Sighting:
    seen, ids, issued, ended = [], dict(earlier.ids), earlier.issued, set(earlier.ended)
    unseen = earlier.unseen_depths
    for event in events:
        depth, is_known = event.depth or 0, may_know(viewer, event.known_to)
        is_stage = isinstance(event, e.Action | e.Resolve)
        unseen = (*(each for each in unseen if each <= depth - is_stage), *[depth] * (is_stage and not is_known))
        if not is_known:
            continue
        # Its rule could tell which secret action it came from, or which way a secret test went.
        event = replace(event, rule=None, depth=depth - len(unseen) or None, **_known_values(event, viewer))
        if isinstance(event, e.Turn):
            ids, ended = {real: own for real, own in ids.items() if real not in ended}, set()
        if isinstance(event, e.Wait | e.Resolve | e.Cancel | e.RevealAction) and event.id is not None:
            if event.id not in ids:
                ids[event.id] = issued = issued + 1
            ended |= {event.id} if isinstance(event, e.Resolve | e.Cancel) else set()
            event = replace(event, id=ids[event.id])
        seen.append(event)
    return Sighting(tuple(seen), ids, issued, frozenset(ended), unseen)


def known_events(events: Iterable[e.Event], viewer: str | None) -> list[e.Event]:
    """For a run of events from a safe point."""
    return [*_after(Sighting(), events, viewer).events]


def _known_values(event: e.Event, viewer: str | None) -> dict[str, Any]:
    if not isinstance(event, e.Start | e.End | e.Join) or not (secrets := event.secrets):
        return {}

    def known(who: str, values: dict[str, e.Plain]) -> dict[str, e.Plain]:
        return {name: each for name, each in values.items() if may_know(viewer, secrets.get(who, {}).get(name))}

    if isinstance(event, e.Join):
        return {"values": known(event.who, event.values)}
    return {"combatants": {who: known(who, values) for who, values in event.combatants.items()}}
