"""The search for better tactics, in games whose best play is known."""

import pytest

from support.duels import DUEL, FALLING, JAB, JABBING, SMASH, TEAMS, duel, saved_duel
from turnwright import TurnwrightError, playtest, simulate

QUICK = {"fights": 400, "seed": 1, "jobs": 1}
EVEN = pytest.approx(0.5, abs=0.075)  # three standard errors


def improved(body, *combatants):
    [found] = playtest(duel(body, *combatants), "east", **QUICK).improvements
    return found


def lines_of(found):
    return [line for each in found.tactics for line in each.lines]


def test_the_stronger_blow_is_found_and_the_line_that_earns_nothing_is_dropped():
    found = improved(DUEL + JAB + SMASH + JABBING)
    assert lines_of(found) == ["try smash(first(foes))"]
    # Two smashes always kill, and two jabs never do.
    assert found.before.value == EVEN and found.after.value == 1
    assert (found.key_line.line, found.key_line.new_action) == ("try smash(first(foes))", "smash")


def test_a_line_that_loses_fights_is_removed():
    found = improved(
        DUEL + JAB + "action yawn is deed\ntactics default {\ntry yawn when round < 3\ntry jab(first(foes))\n}"
    )
    assert lines_of(found) == ["try jab(first(foes))"]


def test_a_number_is_searched():
    blow = "action blow(target in foes, n from 1 to 9) is deed { do { subtract if(n = 5, 12, d2) from target.hp } }\n"
    found = improved(DUEL + blow + "tactics default { try blow(first(foes), 1) }")
    assert lines_of(found) == ["try blow(first(foes), 5)"]


def test_a_condition_is_searched():
    """The finisher kills only after a charge, and charging for ever never does."""
    body = (
        "stat charged starts no\naction charge is deed { do { set charged to yes } }\n"
        "action finish_off(target in foes) is deed { do { subtract if(charged, 12, d4) from target.hp } }\n"
        "tactics default { try finish_off(first(foes)) }"
    )
    found = improved(DUEL + body)
    assert found.after.value > 0.95 and any(" when " in line for line in lines_of(found))


def test_a_reaction_is_searched():
    parry = "when jab is paid { offer parry to jab.target }\nreaction parry to jab { do { cancel jab } }\n"
    found = improved(DUEL + JAB + JABBING + parry)
    assert "try parry" in lines_of(found) and found.after.value == 1


def test_an_answer_is_searched():
    swing = (
        'action swing(target in foes) is deed { do {\nask height of me in ["low", "level", "high"]\n'
        'subtract if(height = "level", 6, d4) from target.hp\n} }\ntactics default { try swing(first(foes)) }'
    )
    assert 'answer height with "level"' in lines_of(improved(DUEL + swing))


def test_a_target_is_searched():
    """The frail one deals nearly all of the west's damage, and is listed last."""
    body = "stat might starts 0\naction jab(target in foes) is deed { do { subtract d4 + might from target.hp } }\n"
    people = TEAMS.replace("Di, side: west", "Di, side: west, stats: {might: 3, hp: 5}")
    found = improved(DUEL + body + JABBING, people)
    assert found.gain.low > 0.1
    assert all("first(foes))" not in line for line in lines_of(found)[:1])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_mirror_match_with_nothing_to_choose_shows_no_gain(seed):
    found = playtest(duel(DUEL + JAB + JABBING), **QUICK | {"seed": seed})
    assert [each.tactics for each in found.improvements] == [(), ()]
    assert found.found.tactics == () and found.best_play.settling == "settled"
    assert "better-tactics" not in [each.code for each in found.findings]
    assert "No better tactics were found for east and west." in found.report()


def test_random_play_is_improved_from_the_default_lines():
    people = "[{name: Ann, side: east, tactics: random}, {name: Ben, side: west}]"
    found = improved(DUEL + JAB + JABBING, people)
    # Random play passes half of its turns.
    assert lines_of(found) == ["try jab(first(foes))"] and found.before.high < 0.3 and found.after.value == EVEN
    assert found.tactics[0].added == ("try jab(first(foes))",) and found.key_line is None
    assert simulate(duel(DUEL + JAB + JABBING, people), adapt=True, **QUICK).win_rates["east"].value == EVEN


def test_long_tactics_keep_their_last_line():
    spells = "".join(f"action spell{n} {{ requires hp > 99 }}\n" for n in range(20))
    lines = "".join(f"try spell{n}\n" for n in range(20))
    aim = "action aim { limit 1 per fight\ndo { subtract 5 from foes.hp } }\n"
    found = improved(DUEL + JAB + spells + aim + f"tactics default {{\n{lines}try jab(first(foes))\n}}")
    assert lines_of(found) == ["try aim", "try jab(first(foes))"]


@pytest.mark.parametrize("name", ["foes", "side"])
def test_a_line_that_a_house_rule_would_give_another_meaning_is_refused(tmp_path, name):
    path = saved_duel(tmp_path, DUEL + JAB + "tactics default { try jab(first(foes where it.side != side)) }")
    (tmp_path / "house.rules").write_text(f'language 1\nruleset "H" extends duel\nstat {name} starts "x"', "utf-8")
    path.write_text(path.read_text("utf-8").replace("duel.rules", "house.rules"), "utf-8")
    with pytest.raises(TurnwrightError, match="gives one of its names a new meaning"):
        playtest(path, **QUICK)


GUESSING = """stat guard starts d2, known to me
action thrust(target in foes, at from 1 to 2) is deed { do { if at != target.guard { subtract d6 from target.hp } } }
when my turn ends { reset guard }
formula opening = 3 - (first(foes).guard otherwise 1)
tactics default { try thrust(first(foes), opening) }
"""


def test_tactics_that_peek_are_named_and_the_found_ones_do_not():
    found = playtest(duel(DUEL + GUESSING), "east", **QUICK)
    [east] = found.improvements
    assert east.secret_lines == ("try thrust(first(foes), opening)",)
    assert not any("opening" in line or "it.guard" in line or "foes.guard" in line for line in lines_of(east))
    # A guess lands half as often as the blows of the foe, who still peeks.
    assert east.after.high < 0.3 and "reads-a-secret" in [each.code for each in found.findings]


def test_an_encounters_secret_is_kept_from_the_other_side_alone():
    people = "[{name: Ann, side: east}, {name: Ben, side: west, secret: guard}]"
    found = playtest(duel(DUEL + GUESSING.replace(", known to me", ""), people), **QUICK)
    peeking = {each.side: each.secret_lines for each in found.improvements}
    assert peeking == {"east": ("try thrust(first(foes), opening)",), "west": ()}


def test_a_group_that_spans_sides_does_not_share_their_secrets():
    body = GUESSING.replace("known to me", "known to side").replace("first(foes).", "last(group.members).")
    found = improved(DUEL + body, "[{name: Ann, side: east, group: G}, {name: Ben, side: west, group: G}]")
    # Ben is the last of the group, so only Ann can peek. Without that, both guess.
    assert found.secret_lines == ("try thrust(first(foes), opening)",) and found.after.value == EVEN


@pytest.mark.parametrize(("audience", "is_read"), [("me", True), ("gm", False)])
def test_a_condition_reads_its_owners_secret_only_if_they_know_it(audience, is_read):
    body = (
        f"stat is_blessed starts d2 = 1, known to {audience}\n"
        "action pray(target in foes) is deed { do { if is_blessed { retire target } else { retire me } } }\n"
    )
    found = improved(DUEL + JAB + JABBING + body)
    assert any("is_blessed" in line for line in lines_of(found)) == is_read


HANDS = f"""pool hp starts 1
{FALLING}stat hand starts 0
reaction rock {{ do {{ set hand to 1 }} }}
reaction paper {{ do {{ set hand to 2 }} }}
reaction scissors {{ do {{ set hand to 3 }} }}
each round from 1 to 1 {{
  offer rock, paper, scissors to combatants, sealed, required
  for each combatant where any(foes where it.hand = remainder(hand, 3) + 1) {{ subtract 1 from hp }}
}}
tactics default {{ try rock }}
"""


def test_rock_paper_and_scissors_go_round_in_a_circle_and_the_mix_can_be_played():
    found = playtest(duel(HANDS), **QUICK)
    assert found.best_play.settling == "circle" and "circle" in [each.code for each in found.findings]
    assert [0.25 <= each.share <= 0.4 for each in found.found.tactics] == [True] * 6
    summary = simulate(found.encounter, 1500, seed=1, jobs=1)
    for rate in (*found.best_play.odds.wins.values(), *summary.win_rates.values()):
        assert rate.value == pytest.approx(1 / 3, abs=0.07)
