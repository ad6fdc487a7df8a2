"""The subject `study`: simulations and playtests, with the command line's reports, less what to type."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import turnwright
from turnwright.events import written_seed
from turnwright.frontends.protocol.progress import Progress
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.workbench.loading import encounter_at
from turnwright.frontends.workbench.places import problems

# The page starts sooner without the simulator, so that is loaded by the first study.
if TYPE_CHECKING:
    from turnwright.playtesting.results import Playtest
    from turnwright.simulation.results import Result, Summary


class Studies(Subject):
    def simulate(self, encounter: str, **params: Any) -> Json:
        loaded, callbacks = encounter_at(self._session, encounter), Progress(self._session.notify).callbacks
        summary = _even_if_stopped(lambda: turnwright.simulate(loaded, **params, **callbacks))
        assert isinstance(summary, turnwright.Summary)
        return _reports(summary) | _outcome({"edited": summary})

    def compare(self, encounter: str, saved: dict[str, str | None], **params: Any) -> Json:
        edited, callbacks = encounter_at(self._session, encounter), Progress(self._session.notify).callbacks
        with self._session.viewing(saved):
            base = encounter_at(self._session, encounter)
        found = _even_if_stopped(lambda: turnwright.compare(base, edited, label="the edits", **params, **callbacks))
        assert isinstance(found, turnwright.Comparison)
        return _reports(found) | _outcome({"saved": found.base, "edited": found.other})

    def playtest(self, encounter: str, **params: Any) -> Json:
        loaded, status = encounter_at(self._session, encounter), Progress(self._session.notify).stage
        found = _even_if_stopped(lambda: turnwright.playtest(loaded, **params, status=status))
        assert isinstance(found, turnwright.Playtest)
        return _reports(found) | {
            "seed": written_seed(found.seed),
            "interrupted": found.interrupted,
            "files": _playing_by_found(found, Path(encounter)),
            "exploits": [{"message": each.message, "encounter": each.encounter} for each in found.exploits or ()],
        }


def _even_if_stopped(study: Callable[[], Result]) -> Result:
    try:
        return study()
    except turnwright.SimulationInterrupted as interruption:
        return interruption.result


def _playing_by_found(playtest: Playtest, encounter: Path) -> list[Json]:
    from turnwright.playtesting.saving import tactics_files

    paths = [encounter.with_name(encounter.stem + ending) for ending in ("-playtested.yaml", "-tactics.rules")]
    if playtest.found.tactics:
        with suppress(turnwright.TurnwrightError):  # The report still stands if no file can say who plays by which.
            texts = tactics_files(playtest.given, playtest.found, *paths)
            return [{"path": path.as_posix(), "text": text} for path, text in texts.items()]
    return []


def _reports(result: Result) -> Json:
    from turnwright.simulation.reports.html import as_html
    from turnwright.simulation.reports.text import as_text

    sections = [replace(each, commands=()) for each in result.sections() if each.parts]
    return {"html": as_html(sections), "text": as_text(sections)}


def _outcome(summaries: dict[str, Summary]) -> Json:
    """Fights by adapted tactics cannot be replayed from the files."""
    last = summaries["edited"]
    return {
        "seed": written_seed(last.seed),
        "fights": last.fights,
        "interrupted": last.interrupted,
        "failed": sum(each.failed for each in summaries.values()),
        "replays": [
            {"version": version, "kind": kind, "seed": it.seed, "note": it.note, "problems": problems(it.errors)}
            for version, summary in summaries.items()
            for kind, it in summary.replays.items()
            if not summary.adapted
        ],
    }
