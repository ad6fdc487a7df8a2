"""What Tab offers."""

from functools import cache
from pathlib import Path

import pytest

from turnwright import load_encounter
from turnwright.frontends.table.completion import completions


@cache
def opening():
    return load_encounter("duel").start(1)


@pytest.fixture
def combat():
    return opening().fork()


def completed(combat, typed):
    return [typed[: len(typed) - length] + phrase.text for phrase, length in completions(combat, typed)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("AT", ["attack"]),
        ("attack ", ["attack Brom the Bold"]),
        ("  attack brom t", ["  attack Brom the Bold"]),
        ("attack Brom ", ["attack Brom the Bold"]),
        ("dod", []),
        ("move ", []),
        ("un", ["undo"]),
        ("/un", ["/undo"]),
        ("gm re", ["gm remove", "gm revive"]),
        ("gm remove ayla ", ["gm remove ayla haste"]),
        ("gm remove Brom the Bold ", []),
        ("gm apply Brom the Bold sl", ["gm apply Brom the Bold slow"]),
        ("gm set Ayla i", ["gm set Ayla initiative"]),
        ("why Ayla inc", ["why Ayla income"]),
        ("next attack ", ["next attack Brom the Bold"]),
        ("show b", ["show Brom the Bold"]),
        ("gm join Old Tom side=h", ["gm join Old Tom side=heroes"]),
        ("gm join Tom side=foes in", ["gm join Tom side=foes initiative="]),
        ("gm join in", []),
    ],
)
def test_it_completes(combat, typed, expected):
    combat.do("gm apply Ayla haste")
    assert completed(combat, typed) == expected


def test_what_cannot_be_afforded_is_not_offered(combat):
    combat.do("gm set Ayla AT 1")
    assert (completed(combat, "att"), completed(combat, "mov")) == ([], ["move"])


def test_a_word_that_the_rules_use_is_offered_in_both_forms(drill):
    Path("clash.rules").write_text('language 1\nruleset "Clash" extends "drill.rules"\naction help\n')
    assert {"help", "/help", "undo"} <= set(completed(load_encounter("duel", rules="clash.rules").start(1), ""))
