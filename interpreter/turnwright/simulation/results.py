"""The public results: the data, with its verdict, its JSON and its reports."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar

from turnwright.events import written_seed
from turnwright.simulation.data import ComparisonData, ResultData, SummaryData, SweepData
from turnwright.simulation.reports.csv import as_csv
from turnwright.simulation.reports.parts import Section
from turnwright.simulation.reports.sections import report_sections
from turnwright.simulation.reports.verdicts import verdict
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.spelling import suggestion


class Result(ResultData):
    formats: ClassVar[tuple[str, ...]] = ("text", "json", "csv", "html")

    def sections(self) -> list[Section]:
        """What the text and the page are made from."""
        return report_sections(self)

    def report(self, format: str = "text") -> str:
        """As `text`, `json`, `csv` or one self-contained page of `html`."""
        match format if format in self.formats else None:
            case "json":
                return json.dumps(self.to_json(), indent=2) + "\n"
            case "csv":
                return as_csv(self)
            case "html":
                from turnwright.simulation.reports.html import as_html  # This and `text` are slow to import.

                return as_html(self.sections())
            case "text":
                from turnwright.simulation.reports.text import as_text

                return as_text(self.sections())
        raise TurnwrightError.of(
            "unknown-name", f"a report cannot be `{format}`", None, suggestion(format, self.formats)
        )


@dataclass(frozen=True)
class Summary(SummaryData, Result):
    """What `simulate` returns."""

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            "seed": written_seed(self.seed),
            "win_rates": {side: each.to_json() for side, each in self.win_rates.items()},
            **{f"mean_{unit}": each.mean.value for unit, each in self.lengths.items()},
        }


@dataclass(frozen=True)
class Comparison(ComparisonData, Result):
    """What `compare` returns."""

    base: Summary
    other: Summary

    @property
    def verdict(self) -> list[str]:
        """The difference in plain words."""
        return verdict(self)

    def to_json(self) -> dict[str, Any]:
        fields = super().to_json()
        base, against = fields.pop("base"), {"label": fields.pop("label"), **fields.pop("other")}
        return {**base, "against": against, **fields, "verdict": self.verdict}


@dataclass(frozen=True)
class Sweep(SweepData, Result):
    """What `sweep` returns."""

    summaries: tuple[Summary, ...]

    @property
    def verdict(self) -> list[str]:
        """What the values are worth, in plain words."""
        return verdict(self)

    def to_json(self) -> dict[str, Any]:
        fields, first = super().to_json(), self.summaries[0]
        points = zip(fields.pop("values"), fields.pop("summaries"), fields.pop("differences"), strict=True)
        return {
            "sweep": fields.pop("what"),
            "seed": written_seed(first.seed),
            "fights": first.fights,
            "interrupted": first.interrupted,
            "points": [{"value": value, **summary, "difference": difference} for value, summary, difference in points],
            **fields,
            "identical": self.identical,
            "verdict": self.verdict,
        }
