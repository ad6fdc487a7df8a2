"""What each release stored and offered still works. The samples are frozen: mend the product, and never them."""

import json
from pathlib import Path

import pytest

import turnwright
from support.client import Client
from support.promises import as_json, broken_promises, cut_down, interface, outlook

HERE = Path(__file__).parent
# The samples that still open and play, but give their old fight only after a step from the changelog.
UPGRADE_STEPS = {"0.1.0/rules/two-parents.yaml": "replace tactics default { try attack(weakest) }"}


def samples(pattern):
    paths = sorted(HERE.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.relative_to(HERE).as_posix())


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def assert_holds(value, frozen, path):
    release = HERE / path.relative_to(HERE).parts[0]
    lines = set((release / "interface.txt").read_text("utf-8").splitlines())
    classes = (
        getattr(turnwright.events, name) for name in turnwright.events.__all__ if f"python events.{name}" in lines
    )
    kinds = {each.event for each in classes if hasattr(each, "event")} - {"note"}
    assert cut_down(json.loads(json.dumps(value)), frozen, kinds) == frozen


@samples("rules/*.yaml")
def test_rule_files_give_the_same_fight_and_pass_their_tests(path):
    encounter = turnwright.load_encounter(path)
    upgraded = encounter
    if step := UPGRADE_STEPS.get(path.relative_to(HERE).as_posix()):
        assert list(encounter.run())[-1].event == "end"
        text = f'language 1\nruleset "{encounter.rules.title}" extends "{path.stem}"\n{step}'
        upgraded = turnwright.load_encounter(path, rules=turnwright.parse_rules(text, folder=path.parent))
    assert_holds(as_json(upgraded.run()), lines_of(path.with_suffix(".jsonl")), path)
    assert [each.title for each in turnwright.run_tests(encounter.rules) if not each.passed] == []


@samples("saves/*.json")
def test_saves_open_whole_and_go_on_as_they_would_have(path):
    [frozen] = lines_of(path.with_suffix(".expected.jsonl"))
    assert_holds(outlook(turnwright.Combat.load(path)), frozen, path)


@samples("protocol.jsonl")
def test_requests_get_the_same_answers(path):
    client, messages = Client(), lines_of(path)
    for request, response in zip(messages[::2], messages[1::2], strict=True):
        assert_holds(client.send(request), response, path)


@samples("interface.txt")
def test_no_public_name_has_gone_or_needs_more(path):
    assert broken_promises(path.read_text("utf-8").splitlines(), interface()) == []


def test_a_removal_or_a_new_requirement_is_a_break_and_an_addition_is_not():
    frozen = ["f", "f takes a", "g", "requirement: f needs a"]
    present = ["f", "f takes a", "h", "requirement: f needs b", "requirement: h needs c"]
    assert broken_promises(frozen, present) == ["g", "requirement: f needs b"]


def test_only_additions_are_cut_from_a_result():
    frozen = [{"event": "turn", "actor": "Ann"}]
    later = [{"event": "new"}, {"event": "turn", "actor": "Ben", "more": 1}, {"event": "end"}]
    assert cut_down(later, frozen, {"turn", "end"}) == [{"event": "turn", "actor": "Ben"}, {"event": "end"}]
