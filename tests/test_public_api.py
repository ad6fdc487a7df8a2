"""The manual is the list of what is promised, so nothing that a host is handed may be missing from it."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

import turnwright
from turnwright import events

DOCS = Path(__file__).parents[1] / "docs"
MANUAL = "".join((DOCS / page).read_text("utf-8") for page in ("embedding.md", "saves.md"))
RECORDS = """
Prompt Cause Choice Parameter State CombatantState HeldStatus WaitingAction SharedSecrets
Forecast ForecastTurn Order Source Span
"""


def missing(names, text=MANUAL):
    mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
    return sorted(set(names) - mentioned)


def test_every_public_name_is_explained():
    members = [name for name in vars(turnwright.Combat) if not name.startswith("_") and name != "from_setup"]
    assert missing([*turnwright.__all__, *members]) == []


@pytest.mark.parametrize(
    "record",
    [*(getattr(turnwright, name) for name in RECORDS.split()), *events.Event.__subclasses__()],
)
def test_every_attribute_is_in_its_records_row(record):
    row = next(
        line for line in MANUAL.splitlines() if line.startswith("|") and f"`{record.__name__}`" in line.split("|")[1]
    )
    shared = {"clock", "rule", "depth", "known_to"} if issubclass(record, turnwright.Event) else set()
    assert missing({each.name for each in fields(record)} - shared, row) == []
