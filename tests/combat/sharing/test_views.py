from random import Random

import pytest

import turnwright
from model.secrecy import leak
from turnwright import Combat, CommandError


def values(view, name):
    who = next(each for each in view.state.combatants if each.name == name)
    return who.stats | who.pools | who.derived


def test_each_viewer_has_the_values_that_they_may_know(spies):
    public = {"hp": 12, "energy": 6}
    assert values(spies.view(None), "Ann") == values(spies.view("Orc"), "Ann") == public
    assert values(spies.view("Ben"), "Ann") == public | {"speed": 9}
    assert values(spies.view("ann"), "Ann") == public | {"speed": 9, "guard": 1, "nerve": 3, "menace": 15}
    assert values(spies.view("gm"), "Ann")["luck"] == 2
    assert spies.view("Orc").events[0].combatants["Ann"] == public


def test_the_referee_sees_what_the_combat_itself_gives(spies):
    spies.do("plot Orc")
    view = spies.view("gm")
    assert (view.state, view.prompt, view.events) == (spies.state, spies.prompt, spies.events)
    assert (view.forecast(4), view.why("Orc")) == (spies.forecast(4), spies.why("Orc"))


def test_a_view_stays_as_it_was(spies):
    view = spies.view("Ann")
    spies.do("brace")
    assert (values(view, "Ann")["guard"], values(spies.view("Ann"), "Ann")["guard"]) == (1, 2)


def test_ids_do_not_count_secret_actions(spies):
    spies.do("plot Orc")
    spies.do("charge Orc")
    assert [(each.action, each.id) for each in spies.view("Ben").state.waiting] == [("plot", 1), ("charge", 2)]
    assert [(each.action, each.id) for each in spies.view("Orc").state.waiting] == [("charge", 1)]
    for _ in range(4):
        spies.do("end")
    stages = [(each.event, each.id) for each in spies.view("Orc").events if each.event in ("wait", "resolve")]
    assert stages == [("wait", 1), ("resolve", 1)]


def test_a_secret_action_shows_only_in_what_it_does_to_public_values(spies):
    own = spies.do("brace", by="Ann")
    assert [each.event for each in own] == ["action", "change", "resolve", "change"]
    [seen] = spies.view("Orc").latest
    assert (seen.field, seen.new, seen.rule, seen.depth) == ("energy", 5, None, None)


def test_a_choice_that_rests_on_a_secret_is_offered_as_uncertain(spies):
    choices = {each.command: (each.cost, each.uncertain) for each in spies.view("Ann").prompt.choices}
    assert choices["jab Orc"] == ({"energy": 1}, False)
    assert choices["grapple Orc"] == ({}, True)
    assert choices["trip Imp"] == choices["trip Orc"] == ({"energy": 2}, True)
    spies.do("gm set Ann energy 1")
    assert {each.action for each in spies.view("Ann").prompt.choices} & {"trip", "taunt"} == {"taunt"}


def test_only_whoever_is_asked_has_the_choices(spies):
    assert (spies.view("Ben").prompt.text, spies.view("Ben").prompt.choices) == ("Ann's turn", ())
    spies.do("jab Orc")
    assert [*map(str, spies.view("Orc").prompt.choices)] == ["flinch", "pass"]
    assert (spies.view("Ann").prompt.actor, spies.view("Ann").prompt.cause) == ("gm", None)


def test_why_keeps_secrets_and_tells_the_rest(spies):
    view = spies.view("Ann")
    assert view.why("Ann menace").reasons[0].text == "Ann's menace is 15"
    for question in ("Orc nerve", "Orc menace", "grapple Orc", "next"):
        assert str(view.why(question)) == "that depends on a secret"


def test_a_forecast_takes_a_secret_speed_to_be_as_it_starts(spies):
    """Ben knows his own 3, and supposes 5 for both foes."""
    assert [each.actor for each in spies.view("Ben").forecast(3).turns] == ["Orc", "Imp", "Ben"]
    assert [each.actor for each in spies.forecast(2).turns] == ["Orc", "Ben"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [("taunt Orc", "why is a secret"), ("gamble 5", "why is a secret"), ("trip Ork", "cannot be `Ork`")],
)
def test_a_refusal_says_what_the_player_may_know(spies, command, reason):
    with pytest.raises(CommandError, match=reason):
        spies.do(command, by="Ann")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda combat: combat.do("end", by="Ben"),
        lambda combat: combat.do("end", by=None),
        lambda combat: combat.auto(by="Orc"),
        lambda combat: combat.do("gm set Ann hp 99", by="Ann"),
        lambda combat: combat.do('"gm" set Ann hp 99', by="Orc"),
        lambda combat: combat.undo(by="Ann"),
        lambda combat: combat.redo(by="Ann"),
        lambda combat: combat.change_rules(combat.rules, by="Ann"),
        lambda combat: combat.view("Ann").why("gm set Orc nerve 1"),
        lambda combat: combat.view("Ann").forecast(3, "gm leave Orc"),
        lambda combat: combat.view("Ben").forecast(3, "end"),
    ],
)
def test_a_player_may_only_answer_their_own_prompts(spies, attempt):
    spies.do("brace", by="Ann")
    spies.do("scheme", by="gm")
    spies.undo(by="GM")
    before = spies.dumps()
    with pytest.raises(CommandError) as refusal:
        attempt(spies)
    assert (refusal.value.diagnostics[0].code, spies.dumps()) == ("not-allowed", before)


def test_an_unknown_name_is_nobody(spies):
    for attempt in (lambda: spies.view("Anne"), lambda: spies.do("end", by="")):
        with pytest.raises(CommandError, match="nobody in the fight"):
            attempt()


def test_every_viewers_timeline_can_be_drawn(spies):
    for _ in range(30):
        spies.auto()
    for viewer in ("Ann", None):
        for format in ("text", "markdown", "html"):
            assert "Orc" in turnwright.render(spies.view(viewer).events, format)


def moments_compared(combat, tries):
    random, compared = Random(combat.seed), 0
    for _ in range(tries):
        count, report = leak(combat, random)
        assert report is None, report
        compared += count
        for _ in range(random.randrange(1, 4)):
            if combat.prompt:
                combat.auto()
    return compared


def test_no_view_tells_two_fights_apart_by_a_secret(spies):
    assert moments_compared(spies, 12) > 20


@pytest.mark.parametrize("name", ["volleys", "two-cards", "priority-brackets"])
def test_the_bundled_secrets_are_kept(name):
    assert moments_compared(turnwright.load_encounter(name).start(1), 8) > 0


@pytest.mark.parametrize("rules", ["d20-initiative", "initiative-passes"])
def test_an_encounters_secrets_are_kept(rules):
    fighters = [{"name": "Ann"}, {"name": "Orc", "count": 2, "side": "foes", "secret": ["hp"], "stats": {"hp": 23}}]
    combat = Combat(turnwright.load_rules(rules), fighters, seed=2)
    assert values(combat.view("Orc 1"), "Orc 2")["hp"] == 23
    assert "hp" not in values(combat.view("Ann"), "Orc 2")
    assert moments_compared(combat, 6) > 5


def test_what_starts_from_a_secret_is_one_too():
    rules = turnwright.parse_rules(
        'language 1\nruleset "Wounds" extends d20-initiative\nstat full starts hp\nstat half starts full * 2, hidden'
    )
    combat = Combat(rules, [{"name": "Ann"}, {"name": "Orc", "secret": "hp", "stats": {"hp": 23}}], seed=2)
    assert "full" not in values(combat.view("Ann"), "Orc")
    assert str(combat.view("Ann").why("Orc half")) == "that depends on a secret"


MANA = 'language 1\nruleset "Mana" extends d20-initiative\nstat level starts 1\npool mana starts {}'
MAGES = [{"name": "Ann"}, {"name": "Orc", "secret": "level", "stats": {"level": 7}}]


def test_a_roll_for_a_secret_is_not_shown_to_others():
    combat = Combat(turnwright.parse_rules(MANA.format("dice(level, 8)")), MAGES, 1, real_dice=True)
    while combat.prompt.dice != "7d8":
        combat.auto()
    assert (combat.view("Ann").prompt.dice, combat.view("Orc").prompt.dice) == (None, "7d8")


def test_a_value_stays_secret_when_the_rules_change_how_it_starts():
    combat = Combat(turnwright.parse_rules(MANA.format("level * 5")), MAGES, 1)
    combat.change_rules(turnwright.parse_rules(MANA.format("20")))
    assert "mana" not in values(combat.view("Ann"), "Orc")


def test_joining_from_a_bestiary_with_secrets_shows_no_value(tmp_path):
    (tmp_path / "kinds.csv").write_text("name,level,secret\nOgre,8,level\n")
    rules, text = (
        turnwright.parse_rules(MANA.format("level * 5")),
        "bestiary: kinds.csv\ncombatants: [{name: Ann}, {name: Bo}]",
    )
    combat = turnwright.parse_encounter(text, folder=tmp_path, rules=rules).start(1)
    combat.do("gm join Ogre mana=37")
    assert "37" not in str([each.to_json() for each in combat.view("Ann").latest])


def test_why_does_not_deny_a_change_that_the_viewer_never_saw(spies):
    spies.do("gm set Ann speed 8")
    spies.do("gm side Orc red")
    assert [each.text.partition(" (")[0] for each in spies.view("Orc").why("Ann speed").reasons] == ["Ann's speed is 8"]
