"""Rulings among those who act together. Ann, Ben and Tom go in that order."""

import pytest

from support.combats import through_saves, who
from turnwright import Combat, CommandError, TurnwrightError, events, parse_rules


def together(text):
    flow = "each round { turns main { turn normal once\n order by together } }"
    return parse_rules(f'language 1\nruleset "Test"\n{text}\n{flow}')


RULES = together("""
pool life starts 20, min 0, max 20 + if(has(giant), 10, 0) - if(has(frail), 5, 0)
pool potions per fight, starts 6, max 6
stat zeal per fight, starts 4, max 4 + count(fallen)
stat bloodied starts no
stat plan starts 1, known to me
stat marks starts combatants
when my life changes { if life <= 12 { set bloodied to yes } }

status giant {}
status frail {}
status shield(n from 0 to 99) {
  when my burn is applied { subtract 3 from n }
  when my restore is applied { set n to 10 } }
status dazed { stacking extend }
status warded { stacking refresh }
effect expose { reveal plan }
effect burn { subtract 3 from life }
effect restore { set life to 18 }

action strike(target in combatants) { do { subtract 6 from target.life } }
action fix(target in combatants) { do { set target.life to 14 } }
action mend(target in combatants) { do { add 1 to target.life } }
action wither(target in others) { do { apply frail to target } }
action bless(target in others) { do { apply restore to target } }
action cure(target in others) { do { remove dazed from target } }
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
""")


def play(*commands, rules=RULES, **options):
    combat = Combat(rules, [{"name": name} for name in ("Ann", "Ben", "Tom")], 1, **options)
    return through_saves(combat, *commands)


def life(combat, name):
    return who(combat, name).pools["life"]


def last_change_of_life(combat):
    last = [each for each in combat.events if isinstance(each, events.Change) and each.field == "life"][-1]
    return last.old, last.new, last.cause


@pytest.mark.parametrize("ruling", ["gm damage Tom 3 life", "gm apply Tom burn"])
@pytest.mark.parametrize("action", ["strike Tom", "fix Tom"])
@pytest.mark.parametrize("place", [1, 2, 3])
def test_hooks_and_the_log_get_the_total_of_one_change_and_a_ruling(action, ruling, place):
    commands = [action, "end", "end"]
    commands.insert(place, ruling)
    assert life(play(*commands), "Tom") == 20 - 3
    combat = play(*commands, "end")
    assert (life(combat, "Tom"), who(combat, "Tom").stats["bloodied"]) == (14 - 3, True)
    assert last_change_of_life(combat)[1] == 14 - 3


@pytest.mark.parametrize(
    ("commands", "total"),
    [
        (["strike Tom", "gm apply Tom restore", "end"], 18),
        (["fix Tom", "end", "gm apply Tom restore"], 18),
        (["strike Tom", "end", "gm apply Tom restore"], 18 - 6),
        (["strike Tom", "end", "gm heal Tom 5 life", "gm apply Tom restore"], 18 - 6),
        (["strike Tom", "end", "gm set Tom life 18"], 18),
    ],
)
def test_a_value_that_a_ruling_sets_holds_for_the_next_combatant(commands, total):
    assert life(play(*commands), "Tom") == 18
    assert life(play(*commands, "end", "end"), "Tom") == total


def test_a_value_that_a_ruling_sets_at_a_draw_stands():
    rules = together("""stat gold per fight, starts 0
    effect tax { set gold to 50 }
    action fix(n from 1 to 9) { do { set gold to n } }
    action earn { do { add 2 to gold } }""")
    combat = play("fix 3", "end", "fix 5", "end", "earn", "end", "gm apply Ann tax", "3", rules=rules, real_dice=True)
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


@pytest.mark.parametrize("commands", [["gm heal fight 3 potions", "end"], ["end", "gm heal fight 3 potions"]])
def test_what_a_ruling_gives_back_can_be_paid_again(commands):
    combat = play("drink 4", *commands)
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


@pytest.mark.parametrize(
    ("commands", "total"),
    [
        (["strike Tom", "end", "gm heal Tom 5 life"], 20 - 6 + 5),
        (["gm set Tom life 2", "strike Tom", "end", "gm heal Tom 5 life"], 0 + 5),
        (["mend Tom", "end", "gm damage Tom 4 life"], 20 - 4),
        (["strike Tom", "end", "mend Tom", "gm damage Tom 3 life"], 20 - 6 + 1 - 3),
        (["fix Tom", "end", "strike Tom", "gm heal Tom 10 life"], 14 - 6 + 10),
        (["gm set Tom life 2", "strike Tom", "gm heal Tom 5 life", "end", "mend Tom"], 2 - 6 + 5 + 1),
        (["fix Tom", "end", "gm heal Tom 5 life"], 14 + 5),
        (["strike Tom", "end", "gm heal Tom 4 life", "gm heal Tom 99 life", "strike Tom"], 20 - 6),
        (["strike Tom", "end", "gm heal Tom 99 life", "gm damage Tom 10 life"], 20 - 10),
        (["strike Tom", "end", "gm damage Tom 50 life", "gm heal Tom 15 life"], 15 - 6),
        (["strike Tom", "end", "fix Tom", "gm heal Tom 10 life"], 14 - 6 + 10),
        (["gm set Tom life 2", "strike Tom", "end", "strike Tom", "gm heal Tom 99 life"], 20),
        (["mend Tom", "end", "mend Tom", "gm damage Tom 99 life"], 0),
        (["wither Tom", "end", "gm apply Tom frail"], 15),
    ],
)
def test_a_ruling_is_totalled_with_what_a_bound_stopped_or_cut(commands, total):
    assert life(play(*commands, "end", "end"), "Tom") == total


@pytest.mark.parametrize(
    ("anns_turn", "seen", "her_amount"),
    [
        (["wither Tom", "gm remove Tom frail", "gm heal Tom 2 life"], 17, 0),
        (["mend Tom", "gm heal Tom 2 life", "gm apply Tom frail"], 15, 1),
    ],
)
def test_a_cut_beside_a_ruling_is_nobodys_amount(anns_turn, seen, her_amount):
    commands = ["gm set Tom life 17", *anns_turn, "end"]
    assert life(play(*commands), "Tom") == seen
    assert life(play(*commands, "fix Tom", "strike Tom", "end", "end"), "Tom") == 14 - 6 + her_amount


def test_what_a_bound_hid_is_announced_with_the_total():
    combat = play("grow", "gm heal Ann 10 life", "end", "gm damage Ann 3 life", "end", "end")
    assert last_change_of_life(combat) == (20 - 3, 30 - 3, "together")


def test_a_ruling_adds_to_a_value_of_a_status():
    combat = play("gm apply Tom shield 8", "bless Tom", "end", "gm apply Tom burn", "end", "end")
    assert [str(each) for each in who(combat, "Tom").held] == ["shield 7"]


@pytest.mark.parametrize("commands", [["gm apply Tom dazed", "cure Tom", "end"], ["daze Tom"]])
def test_a_ruling_that_extends_a_status_holds_whatever_becomes_of_the_copy(commands):
    combat = play(*commands, "gm apply Tom dazed for 5 rounds")
    for _ in range(3):
        combat.do("end")
        assert who(combat, "Tom").statuses == ("dazed",)


@pytest.mark.parametrize(
    "commands",
    [
        ["show Tom", "end", "end", "end", "tap Tom", "gm set Tom cap 7", "end"],
        ["raise Tom", "gm set Tom mana 27", "end", "show Tom", "end", "end"],
    ],
)
def test_a_secret_is_not_revealed_by_what_a_bound_hides_of_it(commands):
    rules = together("""stat cap starts 10, known to me
    pool mana starts 10, max cap, known to me
    action show(target in others) { do { reveal target.mana } }
    action tap(target in others) { do { subtract 8 from target.mana } }
    action raise(target in others) { do { add 20 to target.cap } }""")
    assert who(play(*commands, rules=rules).view("Ben"), "Tom").pools.get("mana") is None


def test_a_note_changes_no_total_that_a_deck_bounds():
    rules = together("""deck cards holds [1, 2, 3, 4, 5, 6, 7, 8]
    stat card starts 0
    pool life starts 8, max count(cards)
    action deal { do { set card to draw(cards) } }
    action bleed { do { subtract 3 from life } }""")
    combat = play("deal", "gm note Ann hello", "end", "deal", "end", "bleed", "end", rules=rules)
    assert life(combat, "Tom") == 8 - 2 - 3


@pytest.mark.parametrize("bound", ["60 / count(side.members) rounded down", "first(side.members).cap"])
@pytest.mark.parametrize(
    ("commands", "total"),
    [
        (["gm leave Tom", "end"], 20 - 12),
        (["gm damage Tom 3 life", "gm leave Tom", "end"], 20 - 12 - 3),
        (["end", "gm damage Tom 3 life", "gm leave Tom"], 20 - 12 - 3),
        (["end", "strike Tom", "gm leave Tom"], 0),
    ],
)
def test_a_bound_that_fails_for_someone_who_has_left_does_not_apply(bound, commands, total):
    rules = together(f"""stat cap starts 30
    pool life starts 20, min 0, max {bound}
    action strike(target in others) {{ do {{ subtract 12 from target.life }} }}""")
    combat = play("strike Tom", *commands, "end", rules=rules)
    assert life(combat, "Tom") == total
    assert f"life: {total}" in combat.party("Tom")


def test_a_bound_that_fails_for_someone_in_the_fight_is_an_error():
    rules = together("""stat parts starts 2
    pool life starts 20, max 60 / parts rounded down
    action split(target in others) { do { subtract 1 from target.parts\n subtract 1 from target.life } }""")
    with pytest.raises(TurnwrightError, match="divides by zero"):
        play("split Tom", "end", "split Tom", "end", "end", rules=rules)


CAPPED_BY_A_HOOK = together("""pool life starts 20
when my life changes and life > 20 { set life to 20 }
action strike(target in others) { do { subtract 6 from target.life } }
action fix(target in others) { do { set target.life to 14 } }""")


def test_a_hook_that_caps_a_ruling_keeps_an_earlier_blow():
    assert life(play("strike Tom", "end", "gm heal Tom 1 life", "end", "end", rules=CAPPED_BY_A_HOOK), "Tom") == 20 - 6


@pytest.mark.parametrize("action", ["strike Tom", "fix Tom"])
def test_healing_that_takes_back_a_blow_sets_off_no_cap_later(action):
    commands = [action, "gm heal Tom 5 life", "end"]
    assert life(play(*commands, rules=CAPPED_BY_A_HOOK), "Tom") == 20
    assert life(play(*commands, "gm damage Tom 1 life", "end", "end", rules=CAPPED_BY_A_HOOK), "Tom") == 14 + 5 - 1


@pytest.mark.parametrize(
    ("commands", "seen", "total"),
    [
        (["strike Tom", "gm heal Tom 5 life"], 10, 10 - 6 + 5),
        (["strike Tom", "gm heal Tom 8 life"], 10 + 2, 10 - 6 + 8),
        (["mend Tom", "gm damage Tom 3 life"], 10 - 2, 10 + 1 - 3),
        (["gm heal Tom 5 life", "strike Tom"], 10 + 5, 10 + 5 - 6),
        (["mend Tom", "gm heal Tom 5 life", "strike Tom"], 10 + 5, 10 + 1 + 5 - 6),
        (["mend Tom", "gm heal Tom 5 life", "strike Tom", "gm damage Tom 1 life"], 10 + 5 - 1, 10 + 1 + 5 - 6 - 1),
        (["mend Tom", "gm heal Tom 5 life", "strike Tom", "gm heal Tom 1 life"], 10 + 5, 10 + 1 + 5 - 6 + 1),
        (["strike Tom", "gm damage Tom 3 life", "gm heal Tom 3 life"], 10, 10 - 6),
        (["strike Tom", "gm heal Tom 3 life", "gm damage Tom 3 life"], 10, 10 - 6),
        (["strike Tom", "gm heal Tom 3 life", "gm damage Tom 5 life"], 10 - 2, 10 - 6 - 2),
    ],
)
def test_the_next_combatant_sees_what_a_ruling_did_beyond_undoing_the_acting_one(commands, seen, total):
    commands = ["gm set Tom life 10", *commands, "end"]
    assert (life(play(*commands), "Tom"), life(play(*commands, "end", "end"), "Tom")) == (seen, total)


def test_a_ruling_that_puts_back_an_item_does_not_list_it_twice():
    rules = together("""stat loot per fight, starts [1, 2, 3]
    action take { do { set loot to loot - [1, 2] } }
    effect refill { set loot to loot + [2, 4] }""")
    commands = ["take", "gm apply Ann refill", "end"]
    assert play(*commands, rules=rules).state.fight["loot"] == [1, 2, 3, 4]
    assert sorted(play(*commands, "end", "end", rules=rules).state.fight["loot"]) == [2, 3, 4]


def test_a_ruling_keeps_its_place_in_a_list_that_the_acting_one_left_as_it_was():
    rules = together("""stat queue per fight, starts [1, 2]
    action dither { do { set queue to queue + [7]\n set queue to queue - [7] } }
    effect urgent { set queue to [9] + queue }""")
    assert play("dither", "gm apply Ann urgent", "end", rules=rules).state.fight["queue"] == [9, 1, 2]


@pytest.mark.parametrize(
    ("bens_turn", "bens_value"),
    [(["bless Tom", "gm heal Tom 1 life"], 18 + 1), (["strike Tom", "gm heal Tom 1 life", "bless Tom"], 18)],
)
def test_a_ruling_counts_for_an_earlier_setter_who_is_drawn(bens_turn, bens_value):
    combat = play("fix Tom", "end", *bens_turn, "end", "end", real_dice=True)
    assert [each.command for each in combat.prompt.choices] == [str(14 + 1), str(bens_value)]


@pytest.mark.parametrize(
    "anns_turn",
    [
        ["brew", "gm heal fight 3 potions", "gm damage fight 3 potions"],
        ["smash", "gm set fight room 20", "gm heal fight 2 potions"],
    ],
)
def test_rulings_that_undo_something_give_nobody_more_to_spend(anns_turn):
    rules = together("""stat room per fight, starts 20
    pool potions per fight, starts 6, max room
    action brew { do { add 3 to potions } }
    action smash { do { set room to 4 } }
    action drink(n from 1 to 9) { costs potions: n }""")
    combat = play(*anns_turn, "end", rules=rules)
    with pytest.raises(CommandError):
        combat.do("drink 7")
    combat.do("drink 6")


@pytest.mark.parametrize(
    ("commands", "held"),
    [
        (["cure Tom", "end", "gm apply Tom dazed for 5 rounds"], ()),
        (["end", "daze Tom"], ()),
        (["daze Tom", "end"], ("dazed",)),
    ],
)
def test_a_removal_takes_the_extensions_that_the_referee_has_seen(commands, held):
    combat = play("gm apply Tom dazed for 2 rounds", *commands, "gm remove Tom dazed", "end", "end")
    assert who(combat, "Tom").statuses == held


def test_a_ruling_gives_a_value_that_was_made_unknown():
    rules = together("""stat luck starts unknown, from 0 to 9
    effect lucky { set luck to 3 }
    action boost(target in others) { do { if target.luck != unknown { add 2 to target.luck } } }
    action jinx(target in others) { do { reset target.luck } }""")
    combat = play("gm set Tom luck 5", "boost Tom", "end", "jinx Tom", "gm apply Tom lucky", "end", "end", rules=rules)
    assert who(combat, "Tom").stats["luck"] == 3 + 2


def test_each_setter_makes_room_of_their_own_for_a_ruling():
    combat = play("fix Tom", "end", "bless Tom", "end", "gm heal Tom 4 life", "end", real_dice=True)
    assert [each.command for each in combat.prompt.choices] == ["18", "20"]  # 14 + 4, and 18 + 4 at the `max`


def test_a_total_after_a_ruling_is_news_even_if_everyone_came_to_it():
    combat = play("gm set Tom life 2", "strike Tom", "end", "strike Tom", "end", "gm heal Tom 5 life", "end")
    assert last_change_of_life(combat) == (2 + 5, 0, "together")


def test_a_ruling_is_no_second_combatant():
    assert life(play("grow", "gm heal Ann 1 life", "end", "mend Ann", "end", "end"), "Ann") == 20 + 1


@pytest.mark.parametrize("given", [5, 3])
def test_hooks_learn_that_a_ruling_took_back_an_unseen_blow(given):
    rules = together("""pool life starts 5
    status dying {}
    when my life changes and life <= 0 { apply dying to me }
    when my life changes and life > 0 { remove dying from me }
    action strike(target in others) { do { subtract 6 from target.life } }""")
    tom = who(play("strike Tom", "end", f"gm set Tom life {given}", "end", "end", rules=rules), "Tom")
    assert (tom.pools["life"], tom.statuses) == (given, ())


@pytest.mark.parametrize(
    "commands", [["strike Tom", "end", "gm set Tom life 14", "end"], ["strike Tom", "gm heal Tom 5 life", "end", "end"]]
)
def test_a_total_that_was_the_last_value_announced_is_no_news(commands):
    assert last_change_of_life(play(*commands, "end"))[2] == "referee"


def test_a_total_is_no_news_if_the_acting_one_came_back_to_it_after_a_ruling():
    combat = play("strike Tom", "gm heal Tom 5 life", "mend Tom", "end", "end", "end")
    assert last_change_of_life(combat) == (19, 20, "rule")


def test_hooks_learn_that_a_list_lost_someone_who_left():
    rules = together("""stat marks starts combatants - combatants
    stat tally starts 0
    when my marks changes { set tally to count(marks) }
    action mark(target in others) { do { set target.marks to target.marks + [me] } }""")
    assert who(play("mark Tom", "end", "gm leave Ann", "end", "end", rules=rules), "Tom").stats["tally"] == 0


def test_a_secret_that_the_referee_sets_and_reveals_stays_revealed():
    combat = play("scheme", "end", "gm set Ann plan 7", "gm apply Ann expose", "end", "end")
    assert who(combat.view("Ben"), "Ann").stats["plan"] == 7


def test_a_total_is_news_after_a_ruling_that_repeats_the_acting_one():
    """The total is what the first ruling announced, but Ben's 18 came after it."""
    combat = play("strike Tom", "end", "gm damage Tom 8 life", "bless Tom", "gm apply Tom restore", "end", "end")
    assert last_change_of_life(combat) == (18, 18 - 6, "together")


@pytest.mark.parametrize("given", [18, 20])
def test_a_secret_that_was_shown_is_hidden_when_the_total_cuts_it(given):
    rules = together("""stat cap starts 20, known to me
    pool life starts 20, max cap, known to me
    action wither(target in others) { do { set target.cap to 13 } }
    action show(target in others) { do { reveal target.life } }""")
    combat = play("wither Tom", "end", f"gm set Tom life {given}", "show Tom", "end", "end", rules=rules)
    assert (life(combat, "Tom"), who(combat.view("Ben"), "Tom").pools.get("life")) == (13, None)
