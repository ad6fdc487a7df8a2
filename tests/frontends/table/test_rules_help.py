"""`help` about the rules, at the table."""

import pytest

from turnwright import CommandError, load_encounter
from turnwright.frontends.table.help import help_lines


@pytest.fixture(scope="module")
def ask():
    combat = load_encounter("atb-skirmish").start(1)
    return lambda topic: " ".join(" ".join(line.plain for line in help_lines(combat, topic)).split())


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("", ["help order"]),
        ("Haste", ["haste, a status", "initiative / 2", "for 3 rounds"]),
        ("hp", ["Starts as: 30", "you leave the fight"]),
        ("attack", ["attack TARGET", "Costs: 2 AT", "now: attack"]),
        ("order", ["1. the highest tick"]),
        ("darkside", ["now: darkside", "darkside, a status"]),
    ],
)
def test_help_gives_the_entry(ask, topic, expected):
    shown = ask(topic)
    assert [each for each in expected if each not in shown] == []


def test_a_misspelt_topic_gets_a_suggestion(ask):
    with pytest.raises(CommandError, match="did you mean `haste`"):
        ask("hsate")
