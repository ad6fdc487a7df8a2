"""Dice in `count` and `stats`, the values of sides and of the fight, and the keys `secret` and `id`."""

import json

import pytest

from turnwright import Combat, TurnwrightError, check_encounter, parse_encounter, parse_rules, simulate, sweep
from turnwright.encounters.writing import written_encounter
from turnwright.engine.commands.given_dice import read_dice
from turnwright.engine.state.setup import Located
from turnwright_dsl.limits import Limits

RULES = parse_rules("""language 1
ruleset "Plain"
stat most starts 50
pool hp starts 30, max most
stat rank from 1 to 9, starts 1
stat label starts "none"
stat wait starts 1, exact
stat luck starts d6
pool momentum per side, starts 0, max 5
pool morale per group, starts 1
pool doom per fight, starts 0
pool tempo per side, starts 0, resets when round starts
action hit(target in foes) { do { subtract 1 from target.hp } }
each round { turns main { turn normal once } }
""")
GOBLINS = """stop_after: {round: 1}
combatants:
  - {name: Goblin, count: 1d4+1, side: foes, id: gob, secret: hp, stats: {hp: 2d6}}
  - {name: Ann, side: heroes}
"""


def load(text):
    return parse_encounter(text, rules=RULES)


def start_of(encounter, seed):
    return next(each for each in encounter.run(seed) if each.event == "start")


def mistakes(text):
    return [(each.code, each.span.text) for each in check_encounter(text, rules=RULES)]


@pytest.mark.parametrize(
    ("text", "least", "greatest"),
    [
        *(("2d6", 2, 12), ("2D6 + 3", 5, 15), ("d8−1", 0, 7), ("7 (2d6)", 2, 12), ("2d6+2 (9)", 4, 14)),
        *(("10 - 1d4", 6, 9), ("1d4+1d6", 2, 10), ("d%", 1, 100), ("4d6kh3", 3, 18), ("4d6dl1", 3, 18), ("2dF", -2, 2)),
    ],
)
def test_dice_as_people_write_them(text, least, greatest):
    dice = read_dice(Located(text), Limits())
    rolled = {dice.roll(seed, "Ann", "hp") for seed in range(1_500)}
    assert (dice.least, dice.greatest) == (least, greatest)
    assert rolled <= set(range(least, greatest + 1))
    assert len(rolled) >= greatest - least - 1


@pytest.mark.parametrize(("text", "mean"), [("2d20kh1", 13.825), ("2d20kl1", 7.175), ("2d20dh", 7.175)])
def test_the_right_dice_are_kept(text, mean):
    dice = read_dice(Located(text), Limits())
    assert sum(dice.roll(seed, "Ann", "hp") for seed in range(1_000)) / 1_000 == pytest.approx(mean, abs=0.6)


def test_each_combatant_rolls_and_each_seed_differs():
    encounter = load(GOBLINS)
    fights = [start_of(encounter, seed).combatants for seed in range(60)]
    assert {len(each) - 1 for each in fights} == {2, 3, 4, 5}
    assert all(list(each) == [*(f"Goblin {n}" for n in range(1, len(each))), "Ann"] for each in fights)
    assert all(2 <= values["hp"] <= 12 for each in fights for name, values in each.items() if name != "Ann")
    assert any(each["Goblin 1"]["hp"] != each["Goblin 2"]["hp"] for each in fights)


@pytest.mark.parametrize("seed", range(4))
def test_run_start_simulate_and_a_save_agree(seed):
    encounter = load(GOBLINS)
    expected = {name: values["hp"] for name, values in start_of(encounter, seed).combatants.items()}
    real = Combat.loads(encounter.start(seed, real_dice=True).dumps())
    assert real.prompt.kind == "roll"
    for _ in expected:  # Only the rules' own d6 is asked for.
        real.do("3")
    for combat in (encounter.start(seed), real):
        assert {who.name: who.pools["hp"] for who in combat.state.combatants} == expected
    summary = simulate(encounter, 1, seed=seed, jobs=1)
    assert list(summary.combatants) == list(start_of(encounter, summary.first_seed).combatants)


def test_a_simulation_rolls_afresh_and_says_how_often_each_was_there():
    summary = simulate(load(GOBLINS), 400, seed=1, jobs=1)
    assert list(summary.combatants) == [*(f"Goblin {n}" for n in range(1, 6)), "Ann"]
    shares = [each.fights / 400 for each in summary.combatants.values()]
    assert shares == pytest.approx([1, 1, 0.75, 0.5, 0.25, 1], abs=0.08)
    assert {each.survival.value for each in summary.combatants.values()} == {1}


def test_the_fingerprint_is_the_same_whatever_is_rolled():
    assert len({load(GOBLINS).start(seed).fingerprint for seed in range(5)}) == 1


def test_a_text_stays_text_and_an_exact_stat_rolls():
    values = start_of(load("combatants: {name: Ann, stats: {label: 2d6, wait: 2d1}}\nstop_after: {round: 1}"), 0)
    assert (values.combatants["Ann"]["label"], values.combatants["Ann"]["wait"]) == ("2d6", 2)


@pytest.mark.parametrize(
    ("keys", "code", "place"),
    [
        ("count: 1d4-1", "out-of-range", "1d4-1"),
        ("count: 900d6", "limit-exceeded", "900d6"),
        ("count: 1d", "wrong-kind", "1d"),
        ("stats: {hp: 5000d6}", "limit-exceeded", "5000d6"),
        ("stats: {hp: 1d0}", "bad-dice", "1d0"),
        ("stats: {hp: 1d6!}", "bad-value", "1d6!"),
        ("stats: {rank: 1d10}", "bad-value", "1d10"),
        ("stats: {hp: 51d1}", "bad-value", "51d1"),
        ("stats: {doom: 1}", "unknown-name", "doom"),
        ("secret: [hpp]", "unknown-name", "hpp"),
        ("secret: [momentum]", "unknown-name", "momentum"),
        ("from: Ogre", "unknown-name", "Ogre"),
    ],
)
def test_mistakes_have_their_place(keys, code, place):
    assert mistakes(f"combatants: [{{name: Ann, {keys}}}]") == [(code, place)]


def test_a_name_or_id_that_a_roll_could_repeat_is_refused():
    assert mistakes(GOBLINS + "  - {name: Goblin 5}") == [("repeated-name", "Goblin 5")]
    assert mistakes(GOBLINS + "  - {name: Bob, id: gob-5}") == [("repeated-id", "gob-5")]


def test_ids_and_secrets_reach_the_events():
    start = start_of(load(GOBLINS), 3)
    goblins = [name for name in start.combatants if name != "Ann"]
    assert start.ids == {name: f"gob-{name[-1]}" for name in goblins}
    assert start.secrets["Goblin 1"] == {"hp": goblins}


def test_a_long_id_is_text():
    ann = {"name": "Ann", "id": 80351110224678912}
    fights = load(json.dumps({"combatants": [ann]})).start(0), Combat(RULES, [ann], 0)
    assert [next(e.ids for e in each.events if e.event == "start") for each in fights] == [{"Ann": str(ann["id"])}] * 2


SHARED = """sides: {Heroes: {momentum: 3}}
groups: {Archers: {morale: 4d1}}
fight: {doom: 2}
combatants: [{name: Ann, side: heroes, group: Archers}, {name: Orc, side: foes}]
"""


@pytest.mark.parametrize("real_dice", [False, True])
def test_values_of_sides_groups_and_the_fight(real_dice):
    combat = Combat.loads(load(SHARED).start(0, real_dice=real_dice).dumps())
    while combat.prompt.kind == "roll":
        combat.do("1")
    state = combat.state
    assert [state.sides[side]["momentum"] for side in ("heroes", "foes")] == [3, 0]
    assert [state.groups[group]["morale"] for group in ("Archers", "Orc")] == [4, 1]
    assert state.fight["doom"] == 2


def test_a_simulation_has_the_shared_values_and_can_sweep_them():
    rules = parse_rules("""language 1
ruleset "Doomed"
pool doom per fight, starts 9
each round while round <= doom { turns main { turn normal once } }
""")
    encounter = parse_encounter("fight: {doom: 2}\ncombatants: {name: Ann}", rules=rules)
    assert simulate(encounter, 3, jobs=1).combatants["Ann"].turns == 2
    assert [each.combatants["Ann"].turns for each in sweep(encounter, "doom", [3, 4], 2, jobs=1).summaries] == [3, 4]


@pytest.mark.parametrize(
    ("line", "code", "place"),
    [
        ("sides: {heros: {momentum: 3}}", "unknown-name", "heros"),
        ("sides: {heroes: {doom: 3}}", "unknown-name", "doom"),
        ("sides: {heroes: {momentum: 6}}", "bad-value", "6"),
        ("sides: {heroes: 3}", "wrong-kind", "3"),
        ("fight: {doom: lots}", "bad-value", "lots"),
    ],
)
def test_a_bad_shared_value_is_refused_on_loading(line, code, place):
    with pytest.raises(TurnwrightError) as caught:
        load(f"{line}\ncombatants: {{name: Ann, side: heroes}}")
    assert [(each.code, each.span.text) for each in caught.value.diagnostics] == [(code, place)]


@pytest.mark.parametrize("key", ["bestiary", "groups", "sides", "fight", "fighter", "includes"])
@pytest.mark.parametrize("held", ["{side: foes}", "{side: foes, stats: {rank: 2}}"])
def test_older_files_may_keep_anchors_under_the_new_keys(key, held):
    encounter = load(f"{key}: {{orc: &orc {held}}}\ncombatants: [{{<<: *orc, name: Snag}}]")
    assert encounter.start(0).state.combatants[0].side == "foes"


def test_anchors_serve_for_shared_values_too():
    text = "sides: {a: &m {momentum: 2}, b: *m}\ncombatants: [{name: A, side: a}, {name: B, side: b}]"
    assert [each["momentum"] for each in load(text).start(0).state.sides.values()] == [2, 2]


@pytest.mark.parametrize("text", [GOBLINS, SHARED])
def test_a_written_encounter_means_the_same(text):
    encounter = load(text)
    assert load(written_encounter(encounter.file, RULES.checked, "any")).start(0).fingerprint == (
        encounter.start(0).fingerprint
    )


@pytest.mark.parametrize(
    ("level", "given", "held"),
    [
        ("side", "sides: {Ann: {tempo: 4}}", lambda state: state.sides["Ann"]),
        ("group", "groups: {Ann: {tempo: 4}}", lambda state: state.groups["Ann"]),
        ("fight", "fight: {tempo: 4}", lambda state: state.fight),
    ],
)
def test_a_given_shared_value_outlasts_its_first_reset(level, given, held):
    rules = parse_rules(
        f'language 1\nruleset "Tempo"\npool tempo per {level}, starts 1, resets when round starts\n'
        "each round { turns main { turn normal once } }"
    )
    combat = parse_encounter(f"{given}\ncombatants: [{{name: Ann}}]", rules=rules).start(1)
    assert held(combat.state) == {"tempo": 4}
    combat.do("end")
    assert held(combat.state) == {"tempo": 1}


@pytest.mark.parametrize("line", ["bestiary: [&s foes]", "include: &s foes"])
def test_an_older_file_may_anchor_plain_text_under_a_key_that_now_names_files(line):
    encounter = parse_encounter(f"rules: d20-initiative\n{line}\ncombatants: [{{name: Orc, side: *s}}, {{name: Ann}}]")
    assert encounter.start(1).state.combatants[0].side == "foes"
