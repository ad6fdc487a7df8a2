"""Files that are sent with a call, and the progress of a long one."""

from pathlib import Path

import pytest

from support.client import Client, Refusal

BASE = 'language 1\nruleset "Base"\npool hp starts 5\neach round { turns main { turn normal once } }\n'
FILES = {
    "base.rules": BASE,
    "act/house.rules": 'language 1\nruleset "House" extends "../base"\n',
    "act/party.yaml": "combatants: [{name: Ayla}]",
    "act/monsters.csv": "\ufeffname;hp\r\nOgre;9\r\n",
    "act/cave.yaml": "rules: house\ninclude: [party.yaml]\nbestiary: monsters.csv\ncombatants: [{from: Ogre}]",
}


def hit_points(client, files):
    combat = client.call("combat.start", encounter="act/cave.yaml", files=files)["combat"]
    return {who["name"]: who["pools"]["hp"] for who in client.call("combat.state", combat=combat)["combatants"]}


def test_files_that_are_only_sent_find_one_another(folder):
    assert hit_points(Client(within=Path()), FILES) == {"Ayla": 5, "Ogre": 9}
    assert list(folder.iterdir()) == []


def test_they_lie_over_the_disk_for_one_call(write):
    client = Client()
    for name, text in FILES.items():
        write(name, text)
    assert hit_points(client, {"./base.rules": BASE.replace("5", "6")})["Ayla"] == 6
    assert hit_points(client, {})["Ayla"] == 5
    for name, code in [("base.rules", "unknown-ruleset"), ("act/cave.yaml", "unreadable-file")]:
        with pytest.raises(Refusal, match=code):
            hit_points(client, {name: None})


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"../base.rules": BASE}, "outside-folder"),
        ({"a\0": ""}, "unreadable-file"),
        ({"base.rules": BASE + "#" * 200_000}, "limit-exceeded"),
        ({"base.rules": BASE + "# \ud83d"}, "not-utf8"),
    ],
    ids=["outside", "no name", "too long", "half a character"],
)
def test_they_are_held_to_the_folder_and_the_limits(folder, files, code):
    with pytest.raises(Refusal, match=code):
        hit_points(Client(within=Path()), FILES | files)


def test_a_simulation_tells_of_its_progress():
    told = []
    Client(notify=lambda *each: told.append(each)).call("encounter.simulate", encounter="atb", fights=5, jobs=1)
    assert told[-1] == ("progress", {"done": 5, "total": 5, "stage": None})
