"""What the records handed to a host program have in common."""

from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any


@dataclass(frozen=True)
class Record:
    """A frozen copy, so that changing what it holds cannot change the fight."""

    def to_json(self) -> dict[str, Any]:
        return {
            each.name: as_json(getattr(self, each.name)) for each in fields(self) if each.metadata.get("json", True)
        }


def as_json(value: object) -> object:
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, Record):
        return value.to_json()
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, tuple | list) else value
