from pathlib import Path

import pytest

import turnwright

SPIES = [
    {"name": "Ann", "side": "red", "stats": {"speed": 9}},
    {"name": "Ben", "side": "red", "stats": {"speed": 3}},
    {"name": "Orc", "side": "blue", "stats": {"speed": 6}},
    {"name": "Imp", "side": "blue", "stats": {"speed": 1, "guard": 0}},
]


@pytest.fixture(scope="session")
def spy_rules():
    return turnwright.load_rules(Path(__file__).with_name("spies.rules"))


@pytest.fixture
def spies(spy_rules):
    """The order is Ann, Orc, Ben, Imp."""
    return turnwright.Combat(spy_rules, SPIES, seed=1)
