"""The subject `preview`: what the files make, shown beside the editor after each edit."""

from contextlib import suppress

import turnwright
from turnwright import Encounter, Event, Span, TurnwrightError, events
from turnwright.encounters.model import unscripted
from turnwright.events import written_seed
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.workbench.broken_scripts import play_on
from turnwright.frontends.workbench.loading import encounter_at, rules_at
from turnwright.frontends.workbench.paths import kind_of
from turnwright.frontends.workbench.places import place, problems

# More than this is no longer a picture, and is slow to redraw.
_MOST_TURNS, _MOST_EVENTS = 300, 6_000


class Previews(Subject):
    def timeline(
        self,
        encounter: str,
        seed: int | str | None = None,
        spare_seed: int | str | None = None,
        width: int | None = None,
    ) -> Json:
        loaded = encounter_at(self._session, encounter)
        Encounter(loaded.rules, unscripted(loaded.file)).check()
        is_unseeded = seed is None and loaded.file.seed is None
        chosen = loaded.seed_or(spare_seed if is_unseeded else seed)
        played = play_on(_bounded(loaded), chosen)
        drawn, notes = _drawn(played.events), []
        if refusal := played.refusal:
            where = f" at {refusal.span}" if refusal.span else ""
            notes.append(
                f"The script no longer fits the rules{where}, so the fight goes on by tactics: {refusal.message}."
            )
        if is_unseeded:
            notes.append(f"The encounter has no `seed`, so each run has new dice. These are from the seed {chosen}.")
        if len(drawn) < len(played.events):
            notes.append("Only the start of this long fight is drawn. `turnwright run` plays all of it.")
            notes += _standstill(drawn)
        return {
            "svg": turnwright.render(drawn, "svg", width=width) if drawn else "",
            "seed": written_seed(chosen),
            "unseeded": is_unseeded,
            "notes": notes,
            "problems": problems(played.problems),
            "rules": _cited(loaded, drawn),
        }

    def tests(self, path: str) -> Json:
        rules = rules_at(self._session, path)
        if kind_of(path) != "rules":  # As in `turnwright test`, no encounter's options come into it.
            rules = rules_at(self._session, str(rules.checked.layer.path))
        results = turnwright.run_tests(rules)
        return {
            "tests": [{"title": it.title, "passed": it.passed, "failures": problems(it.failures)} for it in results]
        }

    def handout(self, path: str, format: str = "html") -> Json:
        return {"text": turnwright.explain(rules_at(self._session, path), format)}


def _bounded(encounter: Encounter) -> Encounter:
    """One turn more than is drawn shows that the fight goes on."""
    if encounter.file.stop_after is None:
        with suppress(TurnwrightError):  # Some rules have no turns.
            return encounter.stopping_after("turns", _MOST_TURNS + 1)
    return encounter


def _drawn(whole: list[Event]) -> list[Event]:
    turns = [number for number, event in enumerate(whole) if isinstance(event, events.Turn)]
    return whole[: min([_MOST_EVENTS, *turns[_MOST_TURNS:]])]


def _standstill(drawn: list[Event]) -> list[str]:
    """A note, if the fight is long because its outermost clock has stopped."""
    turns = [each for each in drawn if isinstance(each, events.Turn)][-_MOST_TURNS // 2 :]
    readings = {next(iter(each.clock.items()), None) for each in turns}
    if len(readings) != 1 or not (reading := readings.pop()) or len(turns) < 10 * len({it.actor for it in turns}):
        return []
    return [
        f"`{reading[0]}` has stood at {reading[1]} for the last {len(turns)} turns. If it should move on, "
        "make every turn use something up, or give the `turn` line `once`."
    ]


def _cited(encounter: Encounter, drawn: list[Event]) -> Json:
    """The line behind each `file:line` that an event cites."""
    sources = {each.source.name: each.source for each in encounter.rules.checked.layer.lineage()}
    cited = {}
    for rule, (name, line) in {each.rule: each.place for each in drawn if each.rule and each.place}.items():
        if source := sources.get(name):
            start = source.line_starts[line - 1]
            span = Span(source, start, start + len(source.line(line)))
            cited[rule] = {"place": place(span), "text": span.text}
    return cited
