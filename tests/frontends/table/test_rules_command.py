"""`rules`, which changes the rules in mid-fight."""

from pathlib import Path

import pytest

from turnwright import Combat, bundled

RULES = Path("drill.rules")


def saved():
    return Combat.load("duel.save.json")


def edit(old, new, path=RULES):
    path.write_text(RULES.read_text().replace(old, new))


@pytest.mark.usefixtures("drill")
def test_an_edited_file_is_read_again_and_its_encounter_resumes_the_fight(play):
    play("duel", "move", "rules halves=up")
    edit("add d6", "add 7")
    assert "changed `action aim`" in play("duel.save.json", "rules", "aim").stdout
    assert "Resuming" in play("duel --set halves=up").stdout
    assert (saved().rules.options, saved().state.combatants[0].pools) == ({"halves": "up"}, {"AT": 7})


@pytest.mark.usefixtures("drill")
def test_the_encounter_resumes_a_fight_that_went_on_under_another_file(play):
    edit("add d6", "add 7", Path("house rules.rules"))
    play("duel", 'rules "house rules.rules" halves = up')
    assert "Resuming" in play("duel", "aim").stdout
    assert saved().state.combatants[0].pools == {"AT": 7}
    assert "Undid `gm rules`" in play("duel", "undo 2").stdout


@pytest.mark.usefixtures("drill")
def test_an_option_at_its_default_follows_the_file(play):
    play("duel")
    edit("down or up", "up or down")
    play("duel.save.json", "rules")
    assert saved().rules.options == {"halves": "up"}


@pytest.mark.usefixtures("drill")
def test_nothing_changes_if_the_file_is_the_same_or_wrong_or_gone(play):
    assert "in force already" in play("duel", "rules", status=1).stderr
    assert "halves" in play("duel", "rules halves=sideways", status=1).stderr
    edit("add d6", "add d6 d6")
    assert "drill.rules:" in play("duel.save.json", "rules", status=1).stderr
    RULES.unlink()
    assert "no file `drill.rules`" in play("duel.save.json", "rules", status=1).stderr
    assert saved().revision == 0


def test_a_file_with_the_name_of_bundled_rules_is_read_again_only_if_the_fight_is_under_it(play, folder):
    house = bundled.rule_files()["atb"].read_text("utf-8") + "# Ours\n"
    Path("atb.rules").write_text(house, "utf-8")
    (folder / "act").mkdir()
    (folder / "duel.yaml").rename("act/duel.yaml")
    for opened in ("act/duel.yaml --save duel.save.json", "duel.save.json"):
        assert "write `rules atb.rules`" in play(opened, "rules", status=1).stderr
    play("duel.save.json", "rules halves=up")
    assert saved().rules.sources["atb.rules"] != house

    play("duel.save.json", "rules atb.rules")
    Path("atb.rules").write_text(house + "# More\n", "utf-8")
    play("duel.save.json", "rules")
    assert saved().rules.sources["atb.rules"].endswith("# More\n")


def test_bundled_rules_have_no_file_but_do_have_options(play):
    assert "`atb` is bundled" in play("duel", "rules", "rules halves=up", status=1).stderr
    assert saved().rules.options["halves"] == "up"
