"""Writing a side out, to start the next fight with its wounds."""

import pytest
import yaml

from turnwright import TurnwrightError, bundled, load_encounter, parse_encounter, parse_rules
from turnwright.combat.party import party_file

RULES = parse_rules("""language 1
ruleset "Plain"
stat toughness starts 20
pool hp starts toughness, max toughness
pool slots starts 0
pool points starts 3, resets when my turn starts
pool gauge starts 0
stat agility from 1 to 5, starts 2
stat initiative starts d20 + agility
stat wait starts 1, exact
stat rival in combatants, starts unknown
stat tally starts 0, hidden
pool luck per side, starts 0
status cursed(n from 1) { }
status maimed { when maimed is applied { subtract 2 from hp } }
status tough { modify toughness by 10 }
status braced { }
when my turn ends { remove braced }
when my turn ends { add 1 to hp
  add 10 to gauge }
action cast { costs slots: 1
  costs points: 1
  do { add 9 to agility
    add 1 to tally
    add 2 to luck
    apply braced } }
action call { do { summon "Wolf" } }
whenever hp <= 0 { retire me }
tactics careful { try cast }
each round { turns main { turn normal once
  order by highest initiative } }
""")


def party(combat, side):
    return party_file(combat._current.history, combat._current.pause, side)


def test_what_carries_over(tmp_path):
    combat = parse_encounter(
        """combatants:
  - {name: Ann, side: us, id: 80351110224678912, secret: hp, tactics: careful, stats: {slots: 3, initiative: 99}}
  - {name: "No", side: us, stats: {wait: 1/3, rival: Ann}}
  - {name: Cat, side: us}
  - {name: Orc, side: them}""",
        rules=RULES,
    ).start(1)
    for command in (
        *("cast", "call", "gm set Ann rival Orc", "gm set Ann hp 9", "gm apply Ann maimed", "gm apply Ann cursed 2"),
        *("gm apply No tough for 3 rounds", "gm set No hp 28", "gm set Cat hp 0"),
    ):
        combat.do(command)
    text = party(combat, "US")
    assert yaml.safe_load(text)["sides"] == {"us": {"luck": 2}}
    assert "Cat" in text
    assert "Wolf" in text
    (tmp_path / "party.yaml").write_text(text, "utf-8")
    encounter = parse_encounter("include: party.yaml\ncombatants: []", folder=tmp_path, rules=RULES)
    ann, other = encounter.start(2).state.combatants
    assert ann.pools == {"hp": 7, "slots": 2, "points": 3, "gauge": 0}
    assert (ann.stats["agility"], ann.stats["initiative"], ann.stats["rival"]) == (5, 99, None)
    assert list(ann.statuses) == ["cursed", "maimed"]
    assert (other.name, other.pools["hp"], other.stats["rival"], list(other.statuses)) == ("No", 20, "Ann", [])
    first, second = yaml.safe_load(text)["combatants"]
    assert (first["id"], first["secret"], first["tactics"]) == ("80351110224678912", ["hp"], "careful")
    assert second["stats"]["wait"] == "1/3"
    assert "initiative" not in second["stats"]
    assert combat.state.combatants[1].pools["hp"] == 28
    assert encounter.warnings == ()


def test_refusals():
    encounter = parse_encounter("combatants: {name: Ann, side: us}", rules=RULES)
    with pytest.raises(TurnwrightError, match="no side called"):
        party(encounter.start(0), "them")
    with pytest.raises(TurnwrightError, match="starting values"):
        party(encounter.start(0, real_dice=True), "us")


TIMING = {"AT", "gauge", "score", "next_shot", "place", "card", "actions", "action", "movement", "hesitation"}


@pytest.mark.parametrize("name", bundled.examples())
def test_every_bundled_ruleset_keeps_wounds_and_drops_timing(name, tmp_path):
    first = load_encounter(name)
    combat = first.start(1)
    for _ in range(25):
        if combat.prompt:
            combat.auto()
    for number, side in enumerate(first.file.sides):
        (tmp_path / f"{number}.yaml").write_text(party(combat, side), "utf-8")
    names = [f"{number}.yaml" for number in range(len(first.file.sides))]
    second = parse_encounter(f"rules: {name}\ninclude: {names}", folder=tmp_path, rules=first.rules)
    second.check()
    given = {(who.name.value, stat.value): it.value for who in first.file.combatants for stat, it in who.stats}
    written = {(who.name.value, stat.value): it.value for who in second.file.combatants for stat, it in who.stats}
    assert all(given.get(key) == value for key, value in written.items() if key[1] in TIMING)
    for who in combat.state.combatants:
        if who.present and who.name in {each.name.value for each in first.file.combatants}:
            assert all(written[who.name, pool] == who.pools[pool] for pool in {"hp", "trauma"} & who.pools.keys())
