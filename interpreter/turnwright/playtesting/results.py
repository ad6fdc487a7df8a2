"""The public result of a playtest: its data, with its findings, its JSON, its reports and its files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import unscripted
from turnwright.events import written_seed
from turnwright.playtesting.data import Finding, PlaytestData
from turnwright.playtesting.findings import findings, summary
from turnwright.playtesting.saving import save_tactics
from turnwright.playtesting.sections import playtest_sections
from turnwright.records import as_json
from turnwright.rules import FileName
from turnwright.simulation.adapting.writing import playing_by
from turnwright.simulation.reports.parts import Section
from turnwright.simulation.results import Result


@dataclass(frozen=True, kw_only=True)
class Playtest(PlaytestData, Result):
    """What `playtest` returns."""

    formats: ClassVar[tuple[str, ...]] = ("text", "json", "html")
    given: Encounter = field(compare=False, repr=False, metadata={"json": False})

    @property
    def findings(self) -> list[Finding]:
        """What a designer should know, with the gravest first."""
        return list(findings(self))

    @property
    def encounter(self) -> Encounter:
        """The encounter without its scripts, in which the sides play by the `found` tactics."""
        return playing_by(Encounter(self.given.rules, unscripted(self.given.file)), self.found)

    def write(self, path: FileName) -> list[Path]:
        """Save that encounter, and the rule file that it needs. Returns the files written."""
        return save_tactics(self.given, self.found, Path(path))

    def sections(self) -> list[Section]:
        return playtest_sections(self)

    def to_json(self) -> dict[str, Any]:
        extras = {"summary": summary(self), "findings": as_json(self.findings)}
        return {**super().to_json(), "seed": written_seed(self.seed), **extras}
