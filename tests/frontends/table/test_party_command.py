"""`party`, which writes a side for the next encounter."""

from pathlib import Path

import pytest

from turnwright import load_encounter

PARTY = "# Ours.\ncombatants:\n  - {name: Ayla, side: heroes, stats: {initiative: 6}}\n"
AMBUSH = "rules: drill.rules\ninclude: [party.yaml]\ncombatants:\n  - {name: Orc, side: foes, stats: {initiative: 3}}\n"


@pytest.fixture(autouse=True)
def ambush(drill):
    Path("party.yaml").write_text(PARTY)
    Path("ambush.yaml").write_text(AMBUSH)


def test_the_partys_own_file_is_replaced_and_a_copy_is_kept(play):
    assert "party.earlier-1.yaml" in play("ambush", "gm set Ayla initiative 9", "party party.yaml").stdout
    assert Path("party.earlier-1.yaml").read_text() == PARTY
    assert load_encounter("ambush").start().state.combatants[0].stats == {"initiative": 9}


def test_another_side_can_be_named(play):
    play("ambush", 'party "the foes.yaml" foes')
    assert "Orc" in Path("the foes.yaml").read_text()


@pytest.mark.parametrize(
    "line", ["party ambush.yaml", "party party.yaml foes", "party", "party heroes", "party new.yaml nobody"]
)
def test_no_other_file_is_touched(play, line):
    before = {path: path.read_text() for path in Path().glob("*.yaml")}
    play("ambush", line, status=1)
    assert {path: path.read_text() for path in Path().glob("*.yaml")} == before
