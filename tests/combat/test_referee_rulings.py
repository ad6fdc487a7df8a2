"""Damage and healing, notes, reviving, changing sides, cancelling and giving turns."""

from functools import cache

import pytest

from support.combats import DUEL, bundled_rules, every_ruleset, outlook, refusal, said, sample, who
from support.combats import through_saves as play
from turnwright import Combat, CommandError, events, parse_rules
from turnwright.combat.short_names import whole_command
from turnwright.frontends.table.completion import completions

HEADER = 'language 1\nruleset "Test"\n'
ROUNDS = "each round { turns main { turn normal once } }\n"
TOGETHER = """
pool life starts 20, max 20
action strike(target in others) { do { subtract 6 from target.life } }
action brew { waits
  do { subtract 9 from life } }
each round { turns main { turn normal once
  order by together }
  turns late { resolve brew } }
whenever life <= 0 { retire me }
"""


@cache
def rules_of(text):
    return parse_rules(text if text.startswith("language") else HEADER + text, name="test.rules")


def trio(text=DUEL, **options):
    people = [{"name": "Ann", "side": "red"}, {"name": "Ben", "side": "blue"}, {"name": "Old Tom", "side": "blue"}]
    return Combat(rules_of(text), people, 1, **options)


def of_kind(combat, kind):
    return [each for each in combat.events if isinstance(each, kind)]


# ---- Damage and healing


def test_harm_goes_to_the_pool_that_retires():
    combat = play(trio(), "gm damage Ben 7", "gm heal Ben 2", "gm damage Old Tom 20")
    assert who(combat, "Ben").pools == {"life": 15, "focus": 4}
    assert not who(combat, "Old Tom").present


@pytest.mark.parametrize(
    ("rule", "after"),
    [
        ("whenever harm >= toughness { retire me }", 7),
        ("whenever toughness - harm <= 0 { retire me }", 7),
        ("whenever not (harm < 9) { retire me }", 7),
        ("whenever harm = 0 { retire me }", 3),
        ("status down { forbid turns }\nwhenever harm <= 0 { apply down }", 3),
        ("when my harm changes and harm > 9 { retire me }", 7),
    ],
)
def test_harm_goes_the_way_that_fells(rule, after):
    combat = trio(f"pool luck starts 1\npool harm starts 5\nstat toughness starts 9\n{ROUNDS}{rule}")
    assert who(play(combat, "gm damage Ben 2"), "Ben").pools == {"luck": 1, "harm": after}


def test_two_vital_pools_are_asked_about():
    combat = trio(f"pool body starts 5\npool mind starts 5\n{ROUNDS}whenever body <= 0 or mind <= 0 {{ retire me }}")
    assert "`body` or `mind`" in refusal(combat.do, "gm damage Ben 2").help
    assert who(play(combat, "gm damage Ben 2 mind"), "Ben").pools == {"body": 5, "mind": 3}


def test_an_amount_stops_at_a_bound():
    assert who(play(trio(), "gm heal Ben 9 focus"), "Ben").pools["focus"] == 5


def test_damage_tests_concentration():
    people = [{"name": name, "stats": {"initiative": count}} for name, count in (("Ann", 9), ("Ben", 5))]
    combat = Combat(bundled_rules("d20-initiative"), people, 1, real_dice=True)
    combat = play(combat, "gm apply Ben concentrating", "gm damage Ben 24", "11")  # It takes 24 / 2 to hold on.
    assert (who(combat, "Ben").pools["hp"], who(combat, "Ben").statuses) == (6, ())


@pytest.mark.parametrize("place", range(5))
def test_among_those_who_act_together_an_amount_adds_to_theirs(place):
    commands = ["strike Old Tom", "end", "strike Old Tom", "end", "end"]
    commands.insert(place, "gm damage Old Tom 3")
    assert who(play(trio(TOGETHER), *commands), "Old Tom").pools["life"] == 20 - 6 - 6 - 3


@pytest.mark.parametrize("command", ["gm damage Ben 3", "gm heal Ben 3", "gm heal Ben 3 life"])
def test_no_public_event_tells_of_a_secret_pool(command):
    combat = trio(f"pool life starts 9, max 10, known to side\n{ROUNDS}whenever life <= 0 {{ retire me }}")
    assert all(each.known_to is not None and "Ann" not in each.known_to for each in combat.do(command))


@pytest.mark.parametrize("command", ["gm damage Ben 3", 'gm "damage" Ben 3', "gm heal Ben 9 focus"])
def test_nor_of_one_that_an_encounter_keeps_secret(command):
    combat = Combat(rules_of(DUEL), [{"name": "Ann"}, {"name": "Ben", "secret": ["life", "focus"]}], 1)
    assert all(each.known_to is not None and "Ann" not in each.known_to for each in combat.do(command))


# ---- Notes


def test_a_note_is_held_and_ends_on_time():
    combat = play(trio(), "gm note Ben looking for Ann for 2 rounds", *["end"] * 5)
    assert [(each.name, each.until) for each in who(combat, "Ben").held] == [("looking for Ann", ("round ends",))]
    combat = play(combat, "end")
    assert who(combat, "Ben").statuses == ()
    assert [(each.who, each.status) for each in of_kind(combat, events.Remove)] == [("Ben", "looking for Ann")]


@pytest.mark.parametrize(
    "duration",
    [
        "for 1 turn",
        "for the next 1 turn",
        "until Old Tom's turn starts",
        "until round ends",
        "until turn ends, 2 times",
    ],
)
@pytest.mark.parametrize("rules", [DUEL, TOGETHER + "status dazed { forbid brew }"])
def test_a_note_lasts_as_long_as_a_status(rules, duration):
    combat = play(trio(rules), f"gm note Ann prone {duration}", f"gm apply Ann dazed {duration}")
    for _ in range(6):
        assert [each.status for each in of_kind(combat, events.Remove)] in (["dazed", "prone"], [])
        combat = play(combat, "end")
    assert who(combat, "Ann").statuses == ()


def test_a_note_is_replaced_or_removed_by_its_text():
    combat = play(trio(), "gm note Ben On fire for 1 turn", "gm note Ben on fire", 'gm note Ben "in for it"')
    combat = play(combat, "end", "end", "gm remove Ben IN FOR IT")
    assert who(combat, "Ben").statuses == ("on fire",)


def test_a_copy_is_removed_by_its_whole_value_before_an_older_one_that_starts_alike():
    rules = rules_of(ROUNDS + "status watching(foe in combatants) { stacking stack }")
    combat = Combat(rules, [{"name": name} for name in ("Ann", "Imp", "Imp 2")], 1)
    combat = play(combat, "gm apply Ann watching Imp 2", "gm apply Ann watching Imp", "gm remove Ann watching Imp")
    assert [str(each) for each in who(combat, "Ann").held] == ["watching Imp 2"]


def test_half_of_a_value_names_no_copy():
    rules = rules_of(ROUNDS + "status watching(foe in combatants, bonus) { stacking stack }")
    combat = play(
        Combat(rules, [{"name": name} for name in ("Ann", "Imp", "Imp 2")], 1), "gm apply Ann watching Imp 2 5"
    )
    with pytest.raises(CommandError, match="does not have `watching Imp`"):
        combat.do("gm remove Ann watching Imp")
    with pytest.raises(CommandError, match="does not have"):
        combat.do('gm remove Ann watching "Imp 2" "" 7')
    combat = play(combat, "gm apply Ann watching Imp 7", "gm remove Ann watching Imp")
    assert [str(each) for each in who(combat, "Ann").held] == ["watching Imp 2 5"]
    assert who(play(combat, 'gm remove Ann watching "Imp 2" 5'), "Ann").held == ()


@pytest.mark.parametrize(
    ("duration", "commands", "held_in_round_two"),
    [
        ("for 2 rounds", ["end"], ("dazed",)),
        ("for 2 rounds", ["end", "gm leave Old Tom", "gm revive Old Tom"], ()),
        ("for 2 rounds", ["gm leave Old Tom", "end", "gm revive Old Tom"], ()),
        ("for 2 rounds", ["gm leave Old Tom", "gm revive Old Tom", "end"], ()),
        ("", ["end", "gm leave Old Tom", "gm revive Old Tom"], ("dazed",)),
        ("until my turn starts", ["end", "gm leave Ann"], ()),
    ],
)
def test_leaving_ends_a_timed_status_that_has_yet_to_arrive(duration, commands, held_in_round_two):
    dazing = f"""status dazed {{
      when this is applied {{ subtract 4 from life }}
      when this is removed {{ add 4 to life }} }}
    action daze(target in others) {{ do {{ apply dazed to target {duration} }} }}"""
    combat = play(trio(TOGETHER + dazing), "daze Old Tom", *commands, "end", "end")
    assert who(combat, "Old Tom").statuses == held_in_round_two
    assert who(combat, "Old Tom").pools == {"life": 16 if held_in_round_two else 20}
    assert len(of_kind(combat, events.Remove)) == 1 - len(held_in_round_two)


@pytest.mark.parametrize(
    ("ruling", "lives"),
    [("gm set Ann life 7", [7, 20, 14]), ("gm damage Ann 1", [2, 20, 14]), ("gm damage Old Tom 1", [3, 20, 13])],
)
def test_a_ruling_counts_at_the_draw_between_those_who_set_one_value(ruling, lives):
    fixing = "action fix(n from 1 to 9) { do { set first(combatants).life to n } }"
    combat = play(trio(TOGETHER + fixing, real_dice=True), "strike Old Tom", "fix 3", "end", "fix 5", "end", "end")
    combat = play(combat, ruling, "3")
    assert [each.pools["life"] for each in combat.state.combatants] == lives


def test_given_values_are_still_checked_after_a_join_among_the_starting_statuses():
    blessing = "status blessed {}\naction pray {}\nwhen my blessed is applied { offer pray to foes }"
    rules = rules_of(f"{ROUNDS}pool life starts 8, max 8\n{blessing}")

    def joined(life):
        people = [{"name": "Ann", "statuses": ["blessed"]}, {"name": "Ben", "stats": {"life": life}}]
        return play(Combat(rules, people, 1), "gm join Imp life=2")

    assert [each.pools["life"] for each in play(joined(3), "pass").state.combatants] == [8, 3, 2]
    assert "Ben's `life` cannot be 9" in refusal(joined(9).do, "pass").message


def test_an_unknown_status_points_to_a_note():
    assert "`gm note Ben prone for 1 turn`" in refusal(trio().do, "gm apply Ben prone for 1 turn").help


# ---- Reviving


def test_someone_who_would_fall_again_needs_a_value():
    combat = play(trio(), "gm note Ben cursed", "gm note Ben burning for 9 rounds", "gm damage Ben 25")
    for command in ("gm revive Ben", "gm revive Ben 0", "gm revive Ben focus 2"):
        assert "`life <= 0`" in refusal(combat.do, command).message
    combat = play(combat, "gm revive Ben 4", "end")
    assert (combat.prompt.actor, who(combat, "Ben").pools["life"]) == ("Ben", 4)
    assert who(combat, "Ben").statuses == ("cursed",)


def test_someone_who_only_left_comes_back_as_they_were():
    combat = play(trio(), "gm leave Ben")
    assert "gm revive Ben" in refusal(combat.do, "gm heal Ben 3").help
    assert who(play(combat, "gm revive Ben"), "Ben").present


# ---- Sides


def test_the_last_foe_to_change_sides_ends_the_fight():
    combat = play(trio(), "gm side Ben red")
    assert [each.old for each in of_kind(combat, events.SideChange)] == ["blue"]
    assert play(combat, "gm side Old Tom red").state.winner == "red"


def test_tactics_turn_on_the_old_side():
    combat = play(trio(), "gm side Ben red")
    assert combat.auto()[0].target == "Old Tom"


def test_a_new_side_starts_its_values_and_an_empty_one_keeps_them():
    combat = trio(f"pool morale per side, starts d6, max 4\n{ROUNDS}", real_dice=True)
    combat = play(combat, "1", "2", "gm side Ann green", "gm heal Ann 1 morale", "3", "gm side Ben amber", "6")
    expected = {"red": 1, "blue": 2, "green": 3 + 1, "amber": 4}
    assert combat.state.sides == {name: {"morale": n} for name, n in expected.items()}


def test_secrets_follow_the_side():
    combat = play(trio(f"stat plan starts 1, known to side\n{ROUNDS}"), "gm side Ben red")
    assert who(combat, "Ann").known_to == {"plan": ("Ann", "Ben")}
    assert of_kind(combat, events.SideChange)[0].secrets["Old Tom"] == {"plan": ["Old Tom"]}


# ---- Cancelling and giving


def test_a_cancelled_action_never_lands():
    combat = play(trio(TOGETHER), "brew", "brew")
    assert "`Ann's brew 1` or `Ann's brew 2`" in refusal(combat.do, "gm cancel Ann").message
    combat = play(combat, "gm cancel Ann's brew 2", "end", "end", "end")
    assert who(combat, "Ann").pools["life"] == 11


def test_a_cancelled_action_does_not_come_back_for_those_who_act_together():
    combat = play(trio(TOGETHER.replace("resolve brew", "resolve brew when round = 2")), "brew", "end", "end", "end")
    combat = play(combat, "gm cancel Ann", "end")
    assert combat.state.waiting == ()
    assert who(play(combat, "end", "end"), "Ann").pools["life"] == 20


def test_a_given_turn_comes_next_and_uses_up_no_other():
    combat = play(trio(), "gm give Old Tom", "end")
    assert said(combat)[0] == "Old Tom is next, having been given a turn by the referee"
    combat = play(combat, "end", "end")
    assert [each.actor for each in of_kind(combat, events.Turn)] == ["Ann", "Old Tom", "Ben", "Old Tom"]


# ---- All of them


@pytest.mark.parametrize(
    "command",
    [
        *("damage Ben", "damage Ben -3", "damage Ben 0", "damage Ben lots", "damage Ben life 3", "damage Ben 3 luck"),
        *("heal Ben 1.5", "heal Ben 3 life now", "heal Ben 99999999999999999999", "heal Nobody 3", "heal red 3"),
        *("note Ben", "note Ben for 2 rounds", "note Ben prone for 2 runds", "note Ben dazed", f"note Ben {'x' * 201}"),
        *('note Ben ""', "remove Ben prone", "revive Ben", "revive Nobody", "side Ben", "side Ben blue"),
        *("side Ben rde", "side Ben Ann", "side Ben the others", "side Ben gm", "cancel Ann", "give Ben odd"),
        *("move Ben", "move Ben before", "move Ben before Ben", "move Ben under Ann", "move Ben back"),
    ],
)
def test_a_mistake_changes_nothing(command):
    combat = trio()
    before = combat.dumps()
    with pytest.raises(CommandError):
        combat.do(f"gm {command}")
    assert combat.dumps() == before


def test_rulings_wait_for_the_starting_rolls():
    combat = trio(DUEL.replace("stat speed starts 1", "stat speed starts d20"), real_dice=True)
    rulings = ["note Ann a", "note Ann b", "remove Ann a", "side Ben red"]
    combat = play(combat, *(f"gm {each}" for each in [*rulings, "damage Ben 5", "move Old Tom before Ann"]))
    combat = play(combat, "gm leave Ben", "gm revive Ben", "9", "5", "1")
    assert combat.order().settled == ("Old Tom", "Ann", "Ben")
    assert (who(combat, "Ann").statuses, who(combat, "Ben").side, who(combat, "Ben").pools["life"]) == (
        ("b",),
        "red",
        15,
    )


@every_ruleset
def test_every_ruling_can_be_saved_and_undone_at_each_prompt(ruleset):
    combat = sample(ruleset).start(seed=2, real_dice=True)
    first, *_, last = (each.name for each in combat.state.combatants)
    rulings = [f"damage {last} 1", f"note {last} lit for 1 turn", f"move {last} after {first}", f"give {last}"]
    rulings += [f"side {last} rebels", f"leave {last}", f"revive {last}", f"cancel {first}", f"heal {first} 1"]
    for ruling in rulings * 2:
        for _ in range(3):
            if combat.prompt:
                combat.auto()
        before = combat.prompt, combat.state
        try:
            combat.do(f"gm {ruling}")
        except CommandError:
            continue
        after = combat.prompt, combat.state
        combat.undo()
        assert (combat.prompt, combat.state) == before
        combat.redo()
        assert (combat.prompt, combat.state) == after
    assert outlook(Combat.loads(combat.dumps())) == outlook(combat)


@pytest.mark.parametrize(
    ("typed", "whole"),
    [
        ("gm damage tom 5", "gm damage Old Tom 5"),
        ("gm move tom before an", "gm move Old Tom before Ann"),
        ("gm note tom on fire", "gm note Old Tom on fire"),
        ("gm cancel brew", "gm cancel Ann's brew"),
        ("gm revive be 3", "gm revive Ben 3"),
    ],
)
def test_a_part_of_a_name_will_do(typed, whole):
    assert whole_command(play(trio(TOGETHER), "brew", "gm leave Ben"), typed) == whole


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("gm damage Old Tom 5 ", ["life"]),
        ("gm move Ann after ", ["Old Tom"]),
        ("gm revive ", ["Ben"]),
        ("gm side Ann ", ["blue"]),
        ("gm cancel ", ["Ann's brew"]),
        ("gm give Ann ", ["normal"]),
        ("gm remove Ann ", ["on fire"]),
        ("gm auto blue ", ["off"]),
        ("gm targets Ann strike [Ann, O", ["Old Tom"]),
    ],
)
def test_completion(typed, offered):
    combat = play(trio(TOGETHER), "brew", "gm leave Ben", "gm note Ann on fire")
    assert [phrase.text for phrase, _ in completions(combat, typed)] == offered
