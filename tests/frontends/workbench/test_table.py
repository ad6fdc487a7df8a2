"""The board, the choices and the command box."""

import pytest

from frontends.web.duel import ENCOUNTER, RULES, write_duel
from support.client import Refusal


@pytest.fixture
def typed(call):
    call("combat.start", encounter="duel.yaml", files={"duel.rules": RULES, "duel.yaml": ENCOUNTER})
    return lambda line, **params: call("table.command", combat=1, line=line, **params)


def hit_points(outcome):
    return {row["name"]: row["values"]["hp"]["text"] for row in outcome["table"]["board"]["rows"]}


def test_the_box_takes_what_play_takes(typed, call):
    assert hit_points(typed("hit br")) == {"Ayla": "6", "Brom": "4"}
    call("combat.auto", combat=1)
    assert hit_points(typed("auto turn"))["Ayla"] == "4"
    assert hit_points(typed("undo 9")) == {"Ayla": "6", "Brom": "6"}
    for line, expected in [("why", "speed"), ("next", "Brom"), ("show", "hp"), ("log", "Ayla"), ("help hit", "misses")]:
        assert expected in "\n".join(typed(line)["lines"])
    assert typed("hti Brom")["diagnostics"]
    with pytest.raises(Refusal, match="stale-revision"):
        typed("hit Brom", revision=0)


def test_files_are_offered_and_never_written(typed, call, folder):
    names = [typed(line)["download"]["name"] for line in ("save ../one", "export two.md", "party three heroes")]
    assert names == ["one.save.json", "two.md", "three.yaml"]
    assert call("combat.loads", text=typed("save")["download"]["text"])["prompt"]["actor"] == "Ayla"
    assert list(folder.iterdir()) == []


def test_rules_takes_up_the_edits_and_keeps_to_the_folder(typed, folder):
    write_duel(folder)
    typed("rules", files={"duel.rules": RULES.replace("+ bonus", "+ bonus + 3")})
    assert hit_points(typed("hit Brom"))["Brom"] == "1"
    assert typed("rules ../other.rules")["diagnostics"][0]["code"] == "outside-folder"


def test_a_choice_takes_other_numbers(call):
    call("combat.start", encounter="atb")
    cast = next(each for each in call("table.show", combat=1)["groups"] if each["name"] == "cast")
    choice = cast["variants"][0]["choice"]
    table = call("table.choose", combat=1, command=choice["command"], numbers=[3])["table"]
    assert table["last_command"].split() == ["cast", "3", *choice["words"][1:]]


def test_the_rulings_have_their_menus(typed, call):
    assert typed("gm note Ayla soaked for 2 rounds")["table"]["board"]["rows"][0]["statuses"][0]["until"]
    menus = call("table.rulings", combat=1)
    assert [each["name"] for each in menus["pools"] + menus["held"]["Ayla"]] == ["hp", "stamina", "soaked"]
    [found] = call("table.complete", combat=1, typed="gm damage Br")["completions"]
    assert (found["text"], found["replaces"]) == ("Brom", 2)
