import json
from importlib.resources import files
from random import Random

import pytest
from jsonschema import Draft202012Validator

from support.combats import DUEL, atb, duel, every_ruleset, in_a_new_process, outlook, refusal, sample
from turnwright import Combat, Limits, TurnwrightError, load_rules

SCHEMA = json.loads(files("turnwright.schemas").joinpath("save.json").read_text("utf-8"))


def in_mid_reaction():
    combat = duel()
    for command in ("gm apply Ann dazed for 2 rounds", "end", "strike Ann", "parry", "strike Ann", "pass"):
        combat.do(command)
    combat.undo()
    return combat


@every_ruleset
def test_a_save_follows_the_shipped_schema(ruleset):
    combat = sample(ruleset).start(1, real_dice=True)
    for _ in range(8):
        combat.auto()
    combat.undo()
    assert list(Draft202012Validator(SCHEMA).iter_errors(json.loads(combat.dumps()))) == []


def test_a_save_outlives_its_rule_files_and_keeps_its_options(tmp_path):
    (tmp_path / "base.rules").write_text(DUEL + "option bonus: 1 or 7")
    (tmp_path / "mine.rules").write_text('language 1\nruleset "Mine" extends base\nformula edge = speed + bonus')
    combat = Combat(load_rules(tmp_path / "mine.rules", {"bonus": 7}), [{"name": "Ann"}, {"name": "Ben"}], 1)
    (tmp_path / "base.rules").unlink()
    (tmp_path / "mine.rules").write_text("spoilt")
    again = Combat.loads(in_a_new_process(combat.dumps()))
    assert again.state.combatants[0].derived["edge"] == 8
    assert outlook(again) == outlook(combat)


@pytest.mark.parametrize("ruleset", ["atb-skirmish", "iconoclast"])
def test_layered_rules_are_rebuilt_from_a_save_alone(ruleset):
    combat = sample(ruleset).start(1)
    for _ in range(9):
        combat.auto()
    again = Combat.loads(in_a_new_process(combat.dumps()))
    assert again.rules is not combat.rules
    assert (outlook(again, 20), again.why()) == (outlook(combat, 20), combat.why())


def test_rules_in_use_are_shared_only_under_the_same_limits():
    combat = duel()
    assert Combat.loads(combat.dumps()).rules is combat.rules
    assert Combat.loads(combat.dumps(), limits=Limits(dice=5)).rules.limits.dice == 5


def test_answers_that_no_longer_fit_are_dropped_with_a_warning():
    combat = in_mid_reaction()
    document = json.loads(combat.dumps())
    document["pending"][0]["command"] = "strike Nobody"
    again = Combat.loads(json.dumps(document))
    combat.undo()
    assert [(each.code, "Nobody" in each.message) for each in again.warnings] == [("answers-dropped", True)]
    assert (outlook(again), again.can_redo) == (outlook(combat), False)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"version":1', '"version":2', "newer-save"),
        ("turnwright-save", "shopping-list", "not-a-save"),
        ('"redo":', '"redo"', "damaged-save"),
        ('"cursor":', '"curser":', "damaged-save"),
        ('"speed":2', '"speed":"2"', "damaged-save"),
        ('"position":"turns', '"position":"burns', "damaged-save"),
        ('"to":"Ben"', '"to":"Ann"', "damaged-save"),
        ('"actor":"Ann"', '"actor":7', "damaged-save"),
        ('"speed":2', '"speed":2' + "0" * 40, "limit-exceeded"),
    ],
)
def test_each_sort_of_damage_has_its_code(old, new, code):
    text = in_mid_reaction().dumps()
    assert refusal(Combat.loads, text.replace(old, new)).code == code


@pytest.mark.parametrize("text", ["", "[]", "null", b"\xff\xfe", "[" * 100_000, "9" * 5000, None], ids=lambda _: "")
def test_other_text_is_no_save(text):
    assert refusal(Combat.loads, text).code in ("not-a-save", "damaged-save")


def spots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from spots(data[key])


def use(combat):
    calls = [lambda: combat.prompt, lambda: combat.state.to_json(), combat.why, lambda: combat.forecast(2)]
    for call in (*calls, combat.redo, combat.auto, *[combat.undo] * 7, *calls, combat.dumps):
        try:
            call()
        except TurnwrightError as error:
            assert str(error).startswith("error[")


def test_no_mutation_gives_a_traceback():
    casting = atb(Cid=5, Brom=4)
    for command in ("gm apply Brom haste for 2 rounds", "cast 3 Brom", "gm apply Cid quick", "attack Cid"):
        casting.do(command)
    chance, refused, texts = Random(1), 0, [in_mid_reaction().dumps(), casting.dumps()]
    oddities = [None, True, -1, 0, 3, 10**30, 1.5, "", "Ann", "Cid", [], [[]], {}, {"combatant": "X"}]
    for number in range(200):
        document = json.loads(texts[number % 2])
        part = chance.choice(["state", "state", "undo", "pending", "opening"])
        holder, key = chance.choice([(document, part), *spots(document[part])])
        if chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = chance.choice(oddities)
        try:
            combat = Combat.loads(json.dumps(document))
        except TurnwrightError:
            refused += 1
        else:
            use(combat)
    assert 100 < refused < 200


def test_a_save_cut_short_anywhere_is_refused():
    text = in_mid_reaction().dumps().rstrip()
    assert {refusal(Combat.loads, text[:end]).code for end in range(30, len(text), 97)} == {"damaged-save"}


@pytest.mark.parametrize("limit", [{"combatants": 1}, {"file_size": 500}, {"list_size": 3}])
def test_a_strangers_save_obeys_the_hosts_limits(limit):
    found = refusal(lambda: Combat.loads(in_mid_reaction().dumps(), limits=Limits(**limit)))
    assert (found.code, f"`{next(iter(limit))}`" in found.message) == ("limit-exceeded", True)


def test_an_answer_that_costs_more_than_the_hosts_steps_is_dropped_with_a_warning():
    [warning] = Combat.loads(in_mid_reaction().dumps(), limits=Limits(steps=10)).warnings
    assert (warning.code, "`steps`" in warning.message) == ("answers-dropped", True)


def test_endless_rules_in_a_save_are_stopped():
    text = duel().dumps().replace("each round {", "each round {\\n each spin while 1 = 1 { let x = 1 }")
    combat = Combat.loads(text, limits=Limits(steps=5000))
    combat.do("end")
    assert refusal(combat.do, "end").code == "limit-exceeded"


def test_a_save_never_reads_the_file_that_its_rules_name(tmp_path):
    (tmp_path / "private.rules").write_text('language 1\nruleset "Private"\nformula secret = speed')
    text = (
        duel().dumps().replace('ruleset \\"Duel\\"', f'ruleset \\"Duel\\" extends \\"{tmp_path.as_posix()}/private\\"')
    )
    assert "secret" not in Combat.loads(text).state.combatants[0].derived


def test_a_save_whose_keys_were_sorted_goes_on_the_same():
    combat = in_mid_reaction()
    assert outlook(Combat.loads(json.dumps(json.loads(combat.dumps()), sort_keys=True))) == outlook(combat)


PAIR = [{"name": "Ayla", "stats": {"initiative": 8}}, {"name": "Brom", "stats": {"initiative": 5}}]


def test_a_fight_from_the_first_release_is_known_by_its_encounter():
    combat = Combat(load_rules("atb"), PAIR, seed=1)
    assert '"exact":true' in (text := combat.dumps())
    assert Combat.loads(text.replace(',"exact":true', "")).continues(combat)


def test_a_join_that_the_first_release_cut_to_its_bound_still_stands():
    """Under atb a combatant holds at most twice their initiative."""
    combat = Combat(load_rules("atb"), PAIR, seed=1)
    combat.do("attack Brom")
    combat.do("gm join Imp initiative=3 AT=5")
    loaded = Combat.loads(combat.dumps().replace("AT=5", "AT=99"))
    assert (loaded.warnings, loaded.state.combatants[-1].pools["AT"]) == ((), 6)
