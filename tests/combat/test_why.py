from support.combats import DUEL, atb, bundled_rules, duel, place, refusal, sample
from turnwright import Combat, parse_rules


def lines(combat, question="next"):
    return [(each.text, each.rule) for each in combat.why(question).reasons]


def test_the_deciding_key_is_read_as_it_stood_when_the_turn_began():
    combat = atb(Brom=5, Ayla=8)
    combat.do("technique 6")
    assert lines(combat)[0] == ("Ayla is next, by `highest tick`: Ayla 8, Brom 5", place(combat.rules, "highest tick"))


def test_keys_that_left_a_tie_are_listed():
    combat = atb(Brom=5, Cid=5)
    found = lines(Combat.loads(combat.dumps()))
    assert found[0] == ("Brom is next, by `listed`: Brom before Cid", place(combat.rules, "then listed"))
    assert ("`highest initiative` left a tie: Brom 5, Cid 5", place(combat.rules, "highest initiative")) in found


def test_a_roll_off_shows_the_real_rolls():
    people = [
        {"name": "Joe", "stats": {"pa": 15}, "rolls": [50, 10]},
        {"name": "Bob", "stats": {"pa": 15}, "rolls": [50, 90]},
    ]
    combat = Combat(bundled_rules("beats"), people, 1)
    assert lines(combat)[0][0] == "Bob is next, by `roll off d100 per fight`: Bob 50 then 90, Joe 50 then 10"


def test_a_given_turn_cites_the_rule_that_gave_it():
    combat = atb(Ayla=8, Brom=3)
    combat.do("gm apply Brom quick")
    combat.do("end")
    [(text, rule)] = lines(combat)
    assert text.startswith("Brom is next, having been given a turn")
    assert rule == place(combat.rules, "give turn")


def after_a_lost_turn(consequence):
    rules = parse_rules(f"""language 1
ruleset "Dazing"
each round {{ turns main {{ turn normal once }} }}
status dazed {{ when this is removed {{ {consequence} }} }}
forbid turns when has(dazed)
reaction groan
action rally(target in others) {{ do {{ give turn to target }} }}
""")
    combat = Combat(rules, [{"name": "Ann"}, {"name": "Ben"}], 1)
    for command in ("gm apply Ben dazed for 1 turn", "rally Ben", "end"):
        combat.do(command)
    return combat


def test_a_lost_turn_is_not_taken_for_those_that_it_leads_to():
    combat = after_a_lost_turn("give turn to me\ngive turn to others")
    text = "Ben is next, having been given a turn by `give turn to me`"
    assert lines(combat) == [(text, place(combat.rules, "give turn to me"))]


def test_a_lost_turn_that_leads_to_a_prompt_leaves_nobody_next():
    combat = after_a_lost_turn("offer groan to me")
    assert (combat.prompt.actor, combat.prompt.kind) == ("Ben", "reaction")
    assert lines(combat)[0] == (
        "nobody is next yet: a given turn was lost, and the rules need an answer first",
        place(combat.rules, "offer groan"),
    )


def test_a_chosen_turn_says_who_chose():
    combat = sample("popcorn").start(1)
    while combat.prompt.kind != "choice":
        combat.auto()
    chooser, chosen = combat.prompt.actor, str(combat.prompt.choices[-1])
    assert lines(combat)[0][0].startswith("nobody is next yet")
    combat.do(chosen)
    assert lines(combat)[0][0].startswith(f"{chosen} is next, by `choice of")
    assert f"{chooser} chose {chosen} from among" in lines(combat)[0][0]


def test_a_value_shows_its_base_and_each_modifier_in_force():
    combat = atb(Ayla=5)
    combat.do("gm apply Ayla haste")
    rules = combat.rules
    assert lines(combat, "ayla INCOME") == [
        ("Ayla's income is 7", place(rules, "formula income")),
        ("Ayla's income, before modifiers, is 5", place(rules, "formula income")),
        ("Ayla's initiative is 5", place(rules, "stat initiative")),
        ("+2.5 for haste: `modify income by initiative / 2`", place(rules, "modify income by initiative")),
    ]


def test_a_pool_shows_what_last_changed_it():
    combat = duel()
    combat.do("meditate 3")
    assert lines(combat, "focus") == [
        ("Ann's focus is 1", place(combat.rules, "pool focus")),
        ("it went from 4 to 1 to pay a cost", place(combat.rules, "action meditate")),
        ("before that, it went from 3 to 4 by a rule", place(combat.rules, "add 1 to focus")),
    ]


def test_a_cost_and_a_refusal_show_their_sums():
    combat = atb(Ayla=4, Brom=3)
    rule = place(combat.rules, "count(standard this repeats)")
    assert lines(combat, "attack Brom")[0] == ("Ayla can `attack Brom`: it costs 2 AT", rule)
    combat.do("use_item")
    cause = "it costs 3 AT (2, +1 for an earlier standard action this round) and Ayla has 2"
    assert lines(combat, "attack Brom")[0] == (f"Ayla cannot `attack Brom`: {cause}", rule)
    assert lines(combat, "attack")[0] == (f"Ayla cannot `attack`: {cause}", rule)


def test_a_misspelt_question_gets_a_suggestion():
    combat = atb(Ayla=4)
    assert refusal(combat.why, "Ayla incme").help == "did you mean `income`?"
    assert refusal(combat.why, "Aylla income").help == "did you mean `Ayla`?"


def rules_with(text):
    return parse_rules(DUEL + text, name="more.rules")


def test_a_name_alone_says_why_they_are_not_next():
    rules = rules_with("status frozen { forbid turns }")
    speeds = {"Ann": 4, "Orc 1": 3, "Orc 2": 3, "Cy": 2, "Di": 1}
    combat = Combat(rules, [{"name": name, "stats": {"speed": speed}} for name, speed in speeds.items()], 1)
    for command in ("gm apply Cy frozen", "end"):
        combat.do(command)
    texts = {name: [text for text, _ in lines(combat, name)] for name in speeds}
    assert texts["Ann"][1] == "Ann has already had the one turn of `turn normal once`"
    assert lines(combat, "orc 1") == lines(combat)
    assert texts["Orc 2"] == ["Orc 2 is not next: every key left a tie, and Orc 1 is listed first"]
    assert texts["Cy"][1:] == ["the `normal` turn is forbidden", "Cy has the status frozen"]
    assert texts["Di"][0] == "Di is not next, by `highest speed`: Orc 1 with 3, Orc 2 with 3, ahead of Di 1"
    for command in ("gm leave Di", "gm join Ed speed=9"):
        combat.do(command)
    assert lines(combat, "Di") == [("Di is no longer in the fight", None)]
    assert lines(combat, "Ed")[0][0] == "Ed is not next, having joined after the pick was made"


def test_a_failed_condition_shows_its_values():
    combat = atb(Ayla=8, Brom=5, Cid=4)
    for command in ("gm set Brom AT 0", "end"):
        combat.do(command)
    found = [text for text, _ in lines(combat, "Brom")]
    assert (found[0], found[2]) == ("Brom is not eligible for a turn just now", "Brom's AT is 0")


def test_values_from_before_an_action_are_said_to_be_so():
    combat = duel()
    assert "as things stood" not in str(combat.why())
    combat.do("meditate 1")
    assert "as things stood" in str(combat.why())


def test_a_turn_from_a_bag_shows_the_draw_and_the_one_rule_that_gave_it():
    combat = sample("token-bag").start(1, real_dice=True)
    combat.do("enemy")
    combat.do("Chief")
    assert lines(combat) == [
        ("Chief is next, having been given a turn by `give turn to enemy`", place(combat.rules, "give turn to enemy")),
        ("gm drew enemy from tokens", place(combat.rules, "draw(tokens)")),
        ("gm chose Chief", place(combat.rules, "ask enemy")),
    ]


def test_only_what_went_into_a_value_is_shown():
    rules = rules_with("""
stat aim from 0, starts unknown
formula ladder = 1 to 50
formula edge = aim otherwise (speed + count(ladder))
""")
    combat = Combat(rules, [{"name": "Ann"}, {"name": "Ben", "stats": {"aim": 6}}], 1)
    assert [text for text, _ in lines(combat, "Ben edge")] == ["Ben's edge is 6", "Ben's aim is 6"]
    assert [text for text, _ in lines(combat, "Ann edge")] == [
        "Ann's edge is 51",
        "Ann's aim is unknown",
        "Ann's speed is 1",
        "ladder is 1, 2, 3, 4, 5, 6, 7, 8 and 42 more",
    ]


TOGETHER = """\
language 1
ruleset "Together"
stat speed starts 2
pool hp starts 5
action hurry(target in others) { do { add 5 to target.speed } }
action hit(target in others) { do { subtract 1 from target.hp } }
each round {
  turns main {
    turn normal once
    order by highest speed then together
  }
}
"""


def after_acting_together(anns, bens):
    slow = [{"name": name, "stats": {"speed": speed}} for name, speed in (("Cy", 1), ("Di", 0))]
    combat = Combat(parse_rules(TOGETHER), [{"name": "Ann"}, {"name": "Ben"}, *slow], 1)
    for command in (anns, "end", bens, "end"):
        combat.do(command)
    return combat


def test_the_pick_after_acting_together_is_explained_by_what_they_all_did():
    combat = after_acting_together("hurry Di", "hit Cy")
    assert lines(combat)[0][0] == "Di is next, by `highest speed`: Di 5, Cy 1"


def test_a_total_is_explained_as_one():
    text = lines(after_acting_together("hit Cy", "hit Cy"), "Cy hp")[1][0]
    assert text.endswith("to 3 as the total of what was done at the same moment")
