import pytest

import turnwright
from turnwright import Combat, CommandError

RULES = turnwright.parse_rules("""language 1
ruleset "Blows"
pool hp starts 20
stat speed starts 5
formula weakest = least(foes, it.hp)
each round { turns main {
  turn normal once
  order by highest speed
} }
action hit(target in others) {
  limit 1 per turn
  do { subtract 1d4 from target.hp }
}
status stunned { forbid hit }
rule falling: whenever hp <= 0 { retire me }
rule victory: whenever count(sides) <= 1 { finish }
tactics default { try hit(weakest) }
""")
FIGHTERS = [
    {"name": "Ann", "side": "heroes", "stats": {"speed": 9, "hp": 15}},
    {"name": "Orc", "side": "monsters", "stats": {"speed": 7}},
    {"name": "Imp", "side": "monsters", "stats": {"speed": 6}},
    {"name": "Ben", "side": "heroes", "stats": {"speed": 1, "hp": 40}},
]


def start(**settings):
    return Combat(RULES, FIGHTERS, seed=1, **settings)


def blows(events):
    return [(each.actor, each.target) for each in events if each.event == "action"]


def test_one_command_plays_on_to_the_next_decision_and_one_undo_takes_it_back():
    combat = start(autopilot="monsters")
    before = combat.state
    assert blows(combat.do("hit Orc")) == [("Ann", "Orc"), ("Orc", "Ann"), ("Imp", "Ann")]
    assert combat.prompt.actor == "Ben"
    combat.undo()
    assert (combat.state, combat.can_undo) == (before, False)


@pytest.mark.parametrize("name", [each.name for each in turnwright.bundled_rulesets()])
def test_the_autopilot_plays_the_fight_that_auto_plays(name):
    encounter = turnwright.load_encounter(name)
    by_hand = encounter.start(3)
    side = by_hand.state.combatants[-1].side
    piloted = encounter.start(3, autopilot=[side])
    for _ in range(12):
        if piloted.prompt:
            assert piloted.prompt.actor not in {who.name for who in piloted.state.combatants if who.side == side}
            piloted.auto()
            assert Combat.loads(piloted.dumps()).prompt == piloted.prompt
    while by_hand.prompt and len(by_hand.events) < len(piloted.events):
        by_hand.auto()
    # A side's choice is put to a member who is not on autopilot, and all of this side's are.
    assert by_hand.events[: len(piloted.events)] == piloted.events


def test_a_combatants_setting_comes_before_their_sides_and_a_newcomer_has_the_sides():
    combat = start(autopilot=["Monsters"])
    combat.do("gm auto Imp off")
    combat.do("gm join Rat side=monsters")
    assert [who.name for who in combat.state.combatants if who.autopilot] == ["Orc", "Rat"]
    combat.do("gm auto monsters")
    assert [who.name for who in combat.state.combatants if who.autopilot] == ["Orc", "Imp", "Rat"]


@pytest.mark.parametrize(
    ("rulings", "asked"),
    [([], "Ann"), (["gm auto end"], "Orc"), (["gm auto Orc"], "Imp"), (["gm auto Orc", "gm auto end off"], "Ann")],
)
def test_a_turn_with_nothing_left_to_choose_ends_itself_with_the_autopilot(rulings, asked):
    combat = start()
    for command in (*rulings, "hit Orc"):
        combat.do(command)
    assert combat.prompt.actor == asked


def test_a_fight_in_which_nobody_can_act_still_comes_back_to_the_table():
    combat = Combat(RULES, [{"name": name, "statuses": "stunned"} for name in ("Ann", "Ben")], autopilot="end")
    assert (combat.prompt.text, combat.state.clock) == ("Ann's turn", {"round": 4})
    assert Combat.loads(combat.dumps()).prompt == combat.prompt


def test_with_real_dice_only_the_table_is_asked_to_roll():
    combat = turnwright.load_encounter("d20-initiative").start(1, real_dice=True)
    combat.do("gm auto party")
    assert (combat.prompt.actor, combat.prompt.dice, combat.prompt.purpose) == ("Dragon", "1d20", "initiative")


def test_an_unknown_side_is_refused():
    with pytest.raises(CommandError, match="did you mean `monsters`"):
        start(autopilot=["monster"])


def test_narrowed_targets_bind_the_choices_the_commands_and_the_tactics():
    combat = start()
    combat.do("gm targets Ann [imp]")
    combat.do("gm targets Orc hit [Ben, Imp]")
    combat.do("gm targets Imp []")
    combat = Combat.loads(combat.dumps())
    assert [*map(str, combat.prompt.choices)] == ["hit Imp", "end"]
    with pytest.raises(CommandError, match="Orc is out of reach"):
        combat.do("hit Orc")
    combat.do("gm auto monsters")
    # The Orc would rather hit Ann, who is the weaker.
    assert blows(combat.do("end")) == [("Orc", "Ben")]
    for command in ("gm targets Orc any", "end"):
        combat.do(command)
    assert blows(combat.do("end")) == [("Orc", "Ann")]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("gm targets Ann Orc", "in brackets"),
        ("gm targets Ann hit Orc", "in brackets"),
        ("gm targets Ann [Ork]", "nobody in the fight is called `Ork`"),
        ("gm targets Ann kick [Orc]", "no action called `kick`"),
    ],
)
def test_bad_targets_are_refused(command, reason):
    with pytest.raises(CommandError, match=reason):
        start().do(command)


def test_a_prompt_says_as_data_what_it_answers(spies):
    spies.do("jab Orc")
    assert spies.prompt.cause == turnwright.Cause("jab", "Ann", "Orc", {"target": "Orc"})
    combat = start(real_dice=True)
    combat.do("hit Imp")
    prompt = combat.prompt
    assert (prompt.dice, prompt.purpose, prompt.cause.action, prompt.cause.target) == ("1d4", "hp", "hit", "Imp")


def test_a_ruling_does_not_set_a_stalled_fight_running_again():
    combat = Combat(RULES, [{"name": name, "statuses": "stunned"} for name in ("Ann", "Ben")], autopilot="end")
    combat.do("gm note Ben bored")
    assert (combat.prompt.text, combat.state.clock) == ("Ann's turn", {"round": 4})


@pytest.mark.parametrize("viewer", ["gm", "Falcon"])
def test_a_forecast_gives_a_sealed_choice_to_whoever_is_asked(viewer):
    combat = turnwright.load_encounter("priority-brackets").start(1, autopilot=["Bear"])
    combat.auto()
    assert combat.prompt.actor == "Falcon"
    coming = combat.view(viewer).forecast(4, "tackle Bear").turns
    assert ("Falcon", "tackle") in [(each.actor, each.action) for each in coming]


def test_the_referees_notes_are_only_comments_in_a_party_file():
    combat = start()
    combat.do("gm note Ann cursed")
    combat.do("gm note Orc on fire for 2 rounds")
    text = combat.party("heroes")
    assert "# The referee's note on Ann: cursed" in text
    assert turnwright.parse_encounter(text, rules=RULES).start(1).state.combatants[0].statuses == ()
