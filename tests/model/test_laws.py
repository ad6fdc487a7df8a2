"""A sample of generated rule files keeps every law, and each law notices an engine that breaks it."""

from dataclasses import replace
from operator import attrgetter

import pytest

from model import laws, long_run, meddling, reordering
from model.laws import Case
from model.loading import loaded_rules
from model.shrinking import shrunk
from turnwright import Combat, Encounter, RuleError
from turnwright.engine.commands.rulings import conditions
from turnwright.simulation.batches import Simulator

LAWS = [*laws.LAWS, meddling.rulings_leave_a_sound_fight]
RULES = """\
language 1
ruleset "Duel"
pool hp starts 30, min 0, max 40
stat power starts d100
stat guard starts d100, known to me
formula blow = 2
each round {
  turns main {
    turn normal once
  }
}
action strike(target in foes) {
  limit 1 per turn
  do {
    subtract d6 + blow from target.hp
  }
}
tactics default {
  try strike(first(foes))
}
"""
ENCOUNTER = """\
stop_after:
  round: 2
combatants:
  - {name: Ayla}
  - {name: Brom}
"""


@pytest.mark.parametrize("seed", range(16))
def test_a_generated_file_keeps_every_law(seed):
    case = long_run.generated_case(seed)
    for law in LAWS:
        found = long_run.failure(law, case)
        assert found is None, "\n".join([*found, case.rules, case.encounter])


def refusing_to_start(patch):
    def run(self, seed):
        raise RuleError.of("may-be-unknown", "a value here had become unknown")

    patch.setattr(Encounter, "run", run)


def ignoring_a_bound(bound, past_it):
    def sabotage(patch):
        rules = loaded_rules(RULES)
        hp = rules.checked.fields["hp"]
        rules.program(laws.Mode())
        # The fight is compiled already, so only the law learns of the tighter bound.
        patch.setattr(hp, bound, replace(getattr(hp, bound), value=past_it))

    return sabotage


def starting_with_other_dice(patch):
    start = Encounter.start
    patch.setattr(Encounter, "start", lambda self, seed: start(self, seed + 1))


def keeping_the_last_change_quiet(patch):
    def run(self, seed, run=Encounter.run):
        events = list(run(self, seed))
        events.remove([each for each in events if each.event == "change"][-1])
        return events

    patch.setattr(Encounter, "run", run)


def losing_the_dice_in_a_save(patch):
    loads = Combat.loads
    patch.setattr(Combat, "loads", lambda text, **more: loads(text.replace('"seed":1', '"seed":2'), **more))


def starting_no_timer_for_a_note(patch):
    patch.setattr(conditions, "start_timers", lambda *_: None)
    patch.setattr(meddling, "meddling", lambda *_: ["gm note Ayla wet for 1 round"])


def simulating_with_other_dice(patch):
    play = Simulator.play
    patch.setattr(Simulator, "play", lambda self, seed: play(self, seed + 1))


def shuffling_what_has_an_order(patch):
    patch.setattr(
        laws, "reordered", lambda text, _: text.replace("power", "x").replace("guard", "power").replace(" x", " guard")
    )


def playing_otherwise_without_secrets(patch):
    patch.setattr(laws, "without_secrets", lambda text: text.replace("d100, known to me", "0"))


FAULTS = {
    "start": (laws.accepted_rules_play, refusing_to_start),
    "min": (laws.values_stay_within_bounds, ignoring_a_bound("minimum", 29)),
    "max": (laws.values_stay_within_bounds, ignoring_a_bound("maximum", 29)),
    "prompts": (laws.prompts_agree_with_run, starting_with_other_dice),
    "events": (laws.events_tell_each_last_value, keeping_the_last_change_quiet),
    "rulings and bounds": (meddling.rulings_leave_a_sound_fight, ignoring_a_bound("minimum", 29)),
    "rulings and saves": (meddling.rulings_leave_a_sound_fight, losing_the_dice_in_a_save),
    "rulings and durations": (meddling.rulings_leave_a_sound_fight, starting_no_timer_for_a_note),
    "saves": (laws.saves_go_on_alike, losing_the_dice_in_a_save),
    "simulation": (laws.simulation_agrees_with_run, simulating_with_other_dice),
    "order": (laws.order_of_declarations_is_idle, shuffling_what_has_an_order),
    "secrets": (laws.secrets_change_no_result, playing_otherwise_without_secrets),
}


@pytest.mark.parametrize(("law", "sabotage"), FAULTS.values(), ids=FAULTS)
def test_each_law_can_fail(law, sabotage, monkeypatch):
    assert law(Case(RULES, ENCOUNTER, 1)) is None
    sabotage(monkeypatch)
    assert law(Case(RULES, ENCOUNTER, 1))


def test_no_law_is_left_without_a_fault_to_find():
    assert {law for law, _ in FAULTS.values()} == set(LAWS)


def test_reordering_moves_all_but_what_has_an_order():
    texts = [reordering.reordered(RULES, laws.Random(seed)) for seed in range(20)]
    assert all(sorted(text.splitlines()) == sorted(RULES.splitlines()) for text in texts)
    assert all(text.index("stat power") < text.index("stat guard") for text in texts)
    assert {text.index("pool hp") < text.index("stat guard") for text in texts} == {True, False}


def test_shrinking_leaves_only_what_the_failure_needs():
    def fails(case):
        return case.is_accepted and "pool hp" in case.rules and "Brom" in case.encounter

    case = shrunk(Case(RULES, ENCOUNTER, 1), fails)
    assert case.rules == 'language 1\nruleset "Duel"\npool hp starts 30\n'
    assert "Ayla" not in case.encounter


def test_a_long_run_counts_played_files_and_fails_with_a_report(monkeypatch, capsys):
    assert long_run.main(["--files", "2", "--jobs", "1", "--only", "laws"]) == 0
    assert "2 played, 0 failed" in capsys.readouterr().out
    monkeypatch.setitem(long_run.CHECKS, "laws", [attrgetter("nothing")])  # A worker that is not forked can load it.
    assert long_run.main(["--jobs", "1", "--only", "laws", "--stop-at-first"]) == 1
    assert "==== AttributeError in long_run.py, failure: seed 0, shrunk" in capsys.readouterr().out
