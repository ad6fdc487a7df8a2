"""The engine and the plain model play the same fights, event for event."""

from pathlib import Path

import pytest
import yaml

import turnwright
from model.comparing import difference
from model.long_run import generated_case

HOUSE_RULES = {"atb-skirmish", "iconoclast"}
SAMPLES = [each for each in turnwright.bundled_rulesets() if each.example and each.name not in HOUSE_RULES]
SCRIPTED = {"rules", "referee", "script", "reactions", "rolls", "answers"}


def unscripted(mapping):
    return {key: value for key, value in mapping.items() if key not in SCRIPTED}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_a_bundled_sample_plays_as_the_model_does(sample):
    encounter = unscripted(yaml.safe_load(Path(sample.example).read_text("utf-8")))
    encounter["combatants"] = [unscripted(each) for each in encounter["combatants"]]
    for seed in range(3):
        report = difference(Path(sample.path).read_text("utf-8"), encounter, seed)
        assert report is None, report


@pytest.mark.parametrize("first", range(0, 80, 20))
def test_generated_files_play_as_the_model_does(first):
    cases = [case for case in map(generated_case, range(first, first + 20)) if case.is_accepted]
    assert len(cases) >= 15
    for case in cases:
        report = difference(case.rules, case.encounter, case.seed)
        assert report is None, report
