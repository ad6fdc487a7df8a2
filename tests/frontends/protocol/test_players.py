"""Sharing a fight through the protocol: who may give a command, and what they are shown."""

import json

import pytest

from support.client import Client, Refusal

RULES = """language 1
ruleset "Duel"
option blow: 2, from 1 to 9
pool hp starts 77
each round { turns main { turn normal once } }
pool breath starts 9
action hit(target in foes) {
  costs breath: 1
  do { subtract blow from target.hp }
}
tactics default { try hit(first(foes)) }
"""
PEOPLE = [{"name": "Ayla", "side": "heroes"}, {"name": "Ogre", "side": "foes", "secret": ["hp"]}]


@pytest.fixture
def client():
    return Client()


def start(client, **params):
    return client.call("combat.start", encounter={"combatants": PEOPLE}, rules={"text": RULES}, seed=1, **params)


def hit_points(client, viewer):
    state = client.call("combat.view", combat=1, viewer=viewer)["state"]
    return [who["pools"].get("hp") for who in state["combatants"]]


@pytest.mark.parametrize("by", [None, "Ogre"])
@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("combat.do", {"command": "hit Ogre"}),
        ("combat.do", {"command": "gm set Ayla hp 1"}),
        ("combat.auto", {}),
        ("combat.undo", {}),
        ("combat.redo", {}),
        ("combat.change_rules", {"rules": "no-such-rules"}),
    ],
)
def test_an_onlooker_or_another_player_is_refused(client, method, params, by):
    start(client)
    with pytest.raises(Refusal) as refusal:
        client.call(method, combat=1, by=by, **params)
    assert (refusal.value.code, refusal.value.diagnostics[0]["code"]) == (2, "not-allowed")
    assert client.call("combat.prompt", combat=1)["revision"] == 0


def test_a_player_is_never_sent_a_secret(client):
    start(client)
    update = client.call("combat.do", combat=1, command="hit Ogre", by="Ayla")
    assert (update["last_command"], update["can_undo"]) == (None, False)
    assert [hit_points(client, each) for each in ("Ayla", None, "Ogre", "gm")] == [[77, None]] * 2 + [[77, 75]] * 2
    assert "75" in json.dumps(client.call("combat.events", combat=1))
    for viewer in ("Ayla", None):
        told = [
            client.call("combat.view", combat=1, viewer=viewer, format="text"),
            client.call("combat.events", combat=1, viewer=viewer, format="text"),
            client.call("combat.forecast", combat=1, viewer=viewer),
            client.call("combat.why", combat=1, viewer=viewer, question="Ogre hp"),
        ]
        assert "75" not in json.dumps([update, told])


def test_only_whoever_is_asked_has_the_choices(client):
    start(client)
    prompts = [client.call("combat.view", combat=1, viewer=each)["prompt"] for each in ("Ayla", "Ogre", None)]
    assert [bool(each["choices"]) for each in prompts] == [True, False, False]


def test_a_player_is_not_told_where_the_autosave_is(client, tmp_path):
    start(client)
    client.call("combat.autosave", combat=1, path=str(path := tmp_path / "private.save.json"))
    path.write_text("something else")
    warnings = client.call("combat.do", combat=1, command="hit Ogre", by="Ayla")["warnings"]
    assert warnings and "private" not in json.dumps(warnings)


def test_a_side_on_autopilot_is_not_asked(client):
    assert start(client, autopilot=["heroes"])["prompt"]["actor"] == "Ogre"


def test_the_rules_change_in_mid_fight(client):
    start(client)
    client.call("combat.change_rules", combat=1, rules={"text": RULES}, options={"blow": 7}, by="gm")
    client.call("combat.do", combat=1, command="hit Ogre")
    assert hit_points(client, "gm") == [77, 70]


def test_a_party_takes_its_wounds_to_the_next_fight(client):
    start(client)
    client.call("combat.do", combat=1, command="hit Ogre")
    party = {"text": client.call("combat.party", combat=1, side="foes")["text"]}
    combat = client.call("combat.start", encounter=party, rules={"text": RULES})["combat"]
    assert [who["pools"]["hp"] for who in client.call("combat.state", combat=combat)["combatants"]] == [75]


def test_the_rules_are_explained(client):
    assert "<html" in client.call("rules.explain", rules={"text": RULES}, format="html")["text"]
    assert "hit" in client.call("rules.explain", rules={"text": RULES}, topic="hit")["text"]


def test_an_encounters_warnings_are_passed_on(client, write):
    write("duel.rules", RULES)
    write("monsters.csv", "name,hp,smell\nOgre,9,bad\n")
    write("duel.yaml", "rules: duel\nstop_after: {turns: 1}\nbestiary: monsters.csv\ncombatants: [{from: Ogre}]")
    for method, field in [
        ("encounter.check", "diagnostics"),
        ("encounter.run", "warnings"),
        ("combat.start", "warnings"),
    ]:
        assert [each["code"] for each in client.call(method, encounter="duel.yaml")[field]] == ["unused-column"]
