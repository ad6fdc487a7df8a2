"""Rulings among those who act together. Ann, Ben and Tom go in that order."""

import pytest

from turnwright import Combat, CommandError, events, parse_rules

RULES = parse_rules("""language 1
ruleset "Test"
pool life starts 20, min 0, max 20 + if(has(giant), 10, 0) - if(has(frail), 5, 0)
pool potions per fight, starts 6, max 6
stat zeal per fight, starts 4, max 4 + count(fallen)
stat bloodied starts no
stat plan starts 1, known to me
stat marks starts combatants
when my life changes { if life <= 12 { set bloodied to yes } }

status giant {}
status frail {}
status dazed { stacking extend }
status warded { stacking refresh }
effect burn { subtract 3 from life }
effect restore { set life to 18 }

action strike(target in combatants) { do { subtract 6 from target.life } }
action fix(target in combatants) { do { set target.life to 14 } }
action grow { do { apply giant to me } }
action cool(n from 1 to 9) { do { subtract n from zeal } }
action drink(n from 1 to 9) { costs potions: n }
action daze(target in others) { do { apply dazed to target for 3 rounds } }
action bewitch(target in others) { do { apply dazed to target } }
action ward(target in others) { do { apply warded to target } }
action dispel(target in others) { do { remove warded from target } }
action show { do { reveal plan } }
action scheme { do { set plan to 2 } }
action spare(target in others) { do { set marks to marks - [target] } }

each round { turns main { turn normal once
  order by together } }
""")


def play(*commands, names=("Ann", "Ben", "Tom"), **options):
    """Through a save at every prompt."""
    combat = Combat(RULES, [{"name": name} for name in names], 1, **options)
    for command in commands:
        combat.do(command)
        combat = Combat.loads(combat.dumps())
    return combat


def who(combat, name):
    return next(each for each in combat.state.combatants if each.name == name)


def life(combat, name):
    return who(combat, name).pools["life"]


@pytest.mark.parametrize("ruling", ["gm damage Tom 3 life", "gm apply Tom burn"])
@pytest.mark.parametrize("action", ["strike Tom", "fix Tom"])
@pytest.mark.parametrize("place", [1, 2, 3])
def test_hooks_and_the_log_get_the_total_of_one_change_and_a_ruling(action, ruling, place):
    commands = [action, "end", "end"]
    commands.insert(place, ruling)
    assert life(play(*commands), "Tom") == 20 - 3
    combat = play(*commands, "end")
    assert (life(combat, "Tom"), who(combat, "Tom").stats["bloodied"]) == (14 - 3, True)
    assert [each.new for each in combat.events if isinstance(each, events.Change) and each.field == "life"][-1] == 11


@pytest.mark.parametrize(
    ("commands", "total"),
    [
        (["strike Tom", "gm apply Tom restore", "end"], 18),
        (["fix Tom", "end", "gm apply Tom restore"], 18),
        (["strike Tom", "end", "gm apply Tom restore"], 18 - 6),
        (["strike Tom", "end", "gm set Tom life 18"], 18),
    ],
)
def test_a_value_that_a_ruling_sets_holds_for_the_next_combatant(commands, total):
    assert life(play(*commands), "Tom") == 18
    assert life(play(*commands, "end", "end"), "Tom") == total


def test_a_value_that_a_ruling_sets_at_a_draw_stands():
    rules = parse_rules("""language 1
    ruleset "Test"
    stat gold per fight, starts 0
    effect tax { set gold to 50 }
    action fix(n from 1 to 9) { do { set gold to n } }
    action earn { do { add 2 to gold } }
    each round { turns main { turn normal once
      order by together } }""")
    combat = Combat(rules, [{"name": name} for name in ("Ann", "Ben", "Tom")], 1, real_dice=True)
    for command in ["fix 3", "end", "fix 5", "end", "earn", "end", "gm apply Ann tax", "3"]:
        combat.do(command)
    assert combat.state.fight["gold"] == 50 + 2


@pytest.mark.parametrize(
    ("commands", "seen", "total"),
    [
        (["strike Tom", "gm apply Tom frail"], 15, 14 - 6),
        (["gm apply Tom frail", "strike Tom"], 15, 9 - 6),
        (["strike Tom", "gm heal Tom 5 life"], 20, 19 - 6),
        (["strike Tom", "gm heal Tom 5 life", "gm leave Tom"], 20, None),
    ],
)
def test_the_next_combatant_sees_a_value_within_its_bounds(commands, seen, total):
    assert life(play(*commands, "end"), "Tom") == seen
    if total:
        assert life(play(*commands, "end", "strike Tom", "end", "end"), "Tom") == total


@pytest.mark.parametrize("ruling", ["gm set Ann life 30", "gm heal Ann 10 life"])
@pytest.mark.parametrize(("bens_turn", "total"), [([], 30), (["strike Ann"], 24), (["fix Ann"], 14)])
def test_a_ruling_keeps_what_only_a_bound_of_the_moment_allows(ruling, bens_turn, total):
    assert life(play("grow", ruling, "end"), "Ann") == 20
    assert life(play("grow", ruling, "end", *bens_turn, "end", "end"), "Ann") == total


def test_a_revival_lowers_a_shared_bound_for_those_still_to_go():
    commands = ["gm leave Tom", "gm set fight zeal 5", "cool 3", "gm revive Tom", "end"]
    assert play(*commands).state.fight["zeal"] == 4
    assert play(*commands, "cool 1", "end", "end").state.fight["zeal"] == 5 - 3 - 1


def test_what_a_ruling_gives_back_can_be_paid_again():
    combat = play("drink 4", "gm heal fight 3 potions", "end")
    with pytest.raises(CommandError):
        combat.do("drink 6")
    for command in ["drink 5", "end", "end"]:
        combat.do(command)
    assert combat.state.fight["potions"] == 6 - 4 + 3 - 5


def test_someone_who_has_left_is_in_no_list_that_is_put_back():
    assert who(play("spare Tom", "gm leave Tom", "end"), "Ann").stats["marks"] == ["Ann", "Ben"]


@pytest.mark.parametrize(
    "commands",
    [
        ["show", "end", "gm set Ann plan 7"],
        ["show", "end", "end", "end", "scheme", "gm set Ann plan 7", "end"],
    ],
)
def test_what_a_ruling_writes_to_a_secret_is_secret(commands):
    for combat in (play(*commands), play(*commands, "end", "end")):
        assert who(combat, "Ann").stats["plan"] == 7
        assert who(combat.view("Ben"), "Ann").stats.get("plan") is None


@pytest.mark.parametrize(("action", "held"), [("daze Tom", ()), ("bewitch Tom", ("dazed",))])
def test_leaving_ends_a_timed_extension_that_has_yet_to_arrive(action, held):
    combat = play("gm apply Tom dazed for 2 rounds", action, "end", "gm leave Tom", "gm revive Tom", "end", "end")
    assert who(combat, "Tom").statuses == held


@pytest.mark.parametrize(
    ("action", "ruling", "held"),
    [("dispel Tom", "gm apply Tom warded", ["warded"]), ("ward Tom", "gm remove Tom warded", [])],
)
def test_a_ruling_has_the_last_word_on_a_status_with_one_copy(action, ruling, held):
    commands = ["gm apply Tom warded", action, ruling, "end"]
    for combat in (play(*commands), play(*commands, "end", "end")):
        assert [each.name for each in who(combat, "Tom").held] == held
