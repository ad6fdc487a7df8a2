"""Secrets and reveals, in every format."""

from functools import cache

from support.timelines import SVG, drawn, fight, picture, words
from turnwright import Combat, parse_rules, render
from turnwright.rendering.text import TextTimeline

KEY = "‹…› marks a secret"
AMBUSH = """
    pool hp starts 20
    pool mana starts 5, known to me
    stat stance starts "none", known to me
    each round { turns main { resolve ambush
      turn normal once } }
    action guard(way in ["high", "low"]) { known to me
      do { set stance to way } }
    action peek(target in foes) { costs mana: 2
      do { reveal target.stance } }
    action ambush(target in foes) { known to side
      waits 1 round
      when this comes up { reveal this }
      do { subtract 8 from target.hp } }
    action sneak(target in foes) { known to me
      do { subtract d4 from target.hp
        reveal this } }
"""
CARDS = """
    stat card per group, starts unknown, known to group, resets when round starts
    stat luck
    each round {
      for each combatant where luck > 0 and round = 1 { set card to luck }
      reveal groups.card
      turns main { turn normal once when luck > 8 }
    }
"""


@cache
def ambush():
    ann = {"name": "Ann", "side": "heroes", "script": [["guard high", "ambush Orc"], "sneak Orc"], "rolls": [3]}
    ben, orc = {"name": "Ben", "side": "heroes", "script": []}, {"name": "Orc", "script": ["peek Ann"]}
    return fight(AMBUSH, ann, ben, orc, stop_after={"round": 2})


@cache
def cards():
    lucks = {"Ann": 9, "Snik": 4, "Snak": 0, "Cy": 0}
    everyone = [{"name": name, "stats": {"luck": luck}, "script": []} for name, luck in lucks.items()]
    everyone[1]["group"] = everyone[2]["group"] = "Goblins"
    return fight(CARDS, *everyone, stop_after={"round": 2})


def test_only_what_is_secret_is_marked(rows):
    told = rows(ambush())
    assert "(all) hp 20, ‹mana 5›, ‹stance none›" in told
    assert "Ann ‹guard high› ‹stance none → high›" in told
    assert "Orc peek Ann Orc ‹pays 2 mana (3 left)›; Ann reveals stance high" in told
    assert "Ann ‹sneak Orc› ‹1d4 = 3›; Orc hp 12 → 9; sneak is revealed" in told
    assert told[-3:] == ["Ann heroes hp 20, ‹mana 5›, stance high", "Ben heroes hp 20, ‹mana 5›", "Orc hp 9, ‹mana 3›"]


def test_a_waiting_action_is_marked_until_it_is_revealed(rows):
    told = rows(ambush())
    assert "Round 2 waiting: Ann's ‹ambush Orc›" in told
    assert "Ann ambush lands on Orc Orc hp 20 → 12" in told


def test_the_sign_is_explained_once_and_only_where_it_is_used():
    assert [render(ambush(), each).count(KEY) for each in ("text", "markdown", "svg")] == [1, 1, 1]
    assert KEY not in render(fight(CARDS, {"name": "Ann", "stats": {"luck": 0}}, stop_after={"round": 1}))
    timeline = TextTimeline()
    lines = [line.plain for event in cards() for line in timeline.feed([event]) + timeline.flush()]
    assert next(line.strip() for line in lines if "‹" in line) == KEY and "".join(lines).count(KEY) == 1


def test_markdown_needs_no_escapes_for_secrets():
    assert "`" not in render(ambush(), "markdown")


def test_values_that_are_revealed_or_cleared_together_share_a_row(rows):
    told = rows(cards())
    assert told.count("card is revealed: Ann 9, Goblins 4") == 1
    assert told[told.index("Round 2") + 1] == "‹card› is cleared for Ann, Goblins"


def test_a_volley_shows_its_moves_as_they_were_last_changed(rows):
    plans = ["plan block 1 B", "plan block 2 B", "plan strike 3 B", "change A's plan 2 push A's plan 3"]
    a = {"name": "A", "stats": {"reflexes": 3}, "reactions": plans}
    b = {"name": "B", "stats": {"reflexes": 3}, "reactions": [f"plan block {volley} A" for volley in (1, 2, 3)]}
    told = rows(fight("volleys", a, b, stop_after={"exchange": 1}))
    assert "volley 1 revealed: A's plan block 1 B, B's plan block 1 A" in told
    assert "revealed: A's plan push 2 B, B's plan block 2 A" in told
    assert "A plan push 2 lands on B B hesitation 0 → 1" in told


def test_the_picture_marks_secrets_and_its_tooltips_say_who_knows():
    root = picture(ambush())
    known = {words(each)[0]: each.find(f"{SVG}title").text.splitlines() for each in drawn(root, "action")}
    assert list(known) == ["‹guard high›", "‹ambush Orc›", "peek Ann", "‹sneak Orc›"]
    assert "known to Ann" in known["‹guard high›"] and "known to Ann, Ben" in known["‹ambush Orc›"]
    assert ["stance high", "revealed"] in map(words, drawn(root, "change"))


def test_the_picture_draws_a_card_once_if_it_is_shown_at_once():
    shown = [words(each) for each in drawn(picture(cards()), "change")]
    assert shown == [["card 9", "revealed"], ["Goblins card 4", "revealed"]]


def test_a_reveal_as_an_action_comes_up_is_on_no_other_row_and_a_secret_ruling_is_marked():
    rules = parse_rules("""language 1
ruleset "Plans"
stat luck starts 1, known to me
reaction plan {
  known to me
  waits
  when this comes up { reveal this }
}
each round {
  offer plan to combatants, required
  turns main { resolve plan }
}
""")
    combat = Combat(rules, [{"name": "Ann"}, {"name": "Ben"}], 1)
    for command in ("gm set Ann luck 2", "plan", "plan"):
        combat.do(command)
    lines = render(combat.events).splitlines()
    assert any("‹gm set Ann luck 2›" in line for line in lines)
    assert [line for line in lines if "Ann" in line and "Ben" in line] == []
