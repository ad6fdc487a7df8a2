"""The board, the choices and the command box."""

import pytest

import turnwright
from frontends.web.duel import ENCOUNTER, RULES, write_duel
from support.client import Refusal


@pytest.fixture
def typed(call):
    call("combat.start", encounter="duel.yaml", files={"duel.rules": RULES, "duel.yaml": ENCOUNTER})
    return lambda line, **params: call("table.command", combat=1, line=line, **params)


def hit_points(outcome):
    return {row["name"]: row["values"]["hp"]["text"] for row in outcome["table"]["board"]["rows"]}


def test_the_box_takes_what_play_takes(typed, call):
    assert hit_points(typed("hit br")) == {"Ayla": "6", "Brom": "4"}
    call("combat.auto", combat=1)
    assert hit_points(typed("auto turn"))["Ayla"] == "4"
    assert hit_points(typed("undo 9")) == {"Ayla": "6", "Brom": "6"}
    for line, expected in [("next", "Brom"), ("show", "hp"), ("log", "Ayla"), ("help hit", "misses")]:
        assert expected in "\n".join(typed(line)["lines"])
    assert any(each["line"] in RULES and "speed" in each["line"] for each in typed("why")["reasons"])
    assert typed("hti Brom")["diagnostics"]
    with pytest.raises(Refusal, match="stale-revision"):
        typed("hit Brom", revision=0)


def test_files_are_offered_and_never_written(typed, call, folder):
    names = [typed(line)["download"]["name"] for line in ("save ../one", "export two.md", "party three heroes")]
    assert names == ["one.save.json", "two.md", "three.yaml"]
    assert call("combat.loads", text=typed("save")["download"]["text"])["prompt"]["actor"] == "Ayla"
    assert list(folder.iterdir()) == []


def test_rules_takes_up_the_edits_and_keeps_to_the_folder(typed, folder):
    write_duel(folder)
    typed("rules", files={"duel.rules": RULES.replace("+ bonus", "+ bonus + 3")})
    assert hit_points(typed("hit Brom"))["Brom"] == "1"
    assert typed("rules ../other.rules")["diagnostics"][0]["code"] == "outside-folder"


def test_a_choice_takes_other_numbers(call):
    call("combat.start", encounter="atb")
    cast = next(each for each in call("table.show", combat=1)["groups"] if each["name"] == "cast")
    choice = cast["variants"][0]["choice"]
    table = call("table.choose", combat=1, command=choice["command"], numbers=[3])["table"]
    assert table["last_command"].split() == ["cast", "3", *choice["words"][1:]]


def test_the_rulings_have_their_menus(typed, call):
    assert typed("gm note Ayla soaked for 2 rounds")["table"]["board"]["rows"][0]["statuses"][0]["until"]
    menus = call("table.rulings", combat=1)
    assert [each["name"] for each in menus["pools"] + menus["held"]["Ayla"]] == ["hp", "stamina", "soaked"]
    [found] = call("table.complete", combat=1, typed="gm damage Br")["completions"]
    assert (found["text"], found["replaces"]) == ("Brom", 2)


def test_rules_finds_a_file_that_only_the_page_has(typed):
    assert typed("rules", files={"duel.rules": RULES.replace("+ bonus", "+ bonus + 3")})["diagnostics"] == []


def test_the_journal_keeps_a_save_up_to_date(typed, call):
    save = call("combat.dumps", combat=1)["text"]
    for line in ("hit Brom", "why", "auto 3", "nonsense", "undo 2", "redo"):
        save += typed(line)["journal"]
    assert turnwright.Combat.loads(save).dumps() == call("combat.dumps", combat=1)["text"]


def test_a_fight_is_told_apart_from_its_edited_files(typed, call):
    def with_files(method, rules=RULES, encounter=ENCOUNTER):
        return call(method, combat=1, encounter="duel.yaml", files={"duel.rules": rules, "duel.yaml": encounter})

    harder = RULES.replace("+ bonus", "+ bonus + 3")
    assert with_files("table.changes") == {"changed": None}
    assert with_files("table.changes", encounter=ENCOUNTER.replace("Brom", "Bram")) == {"changed": "encounter"}
    assert with_files("table.changes", harder) == {"changed": "rules"}
    assert with_files("table.change_rules", harder)["journal"]
    assert with_files("table.changes", harder) == {"changed": None}
    assert hit_points(typed("hit Brom"))["Brom"] == "1"


def test_a_long_fight_shows_only_the_end_of_its_timeline(typed, call):
    typed("gm set Ayla hp 6")
    for number in range(160):
        call("combat.do", combat=1, command=f"gm note Ayla wet {number}")
    rows = call("table.show", combat=1)["timeline"]
    assert rows[-1]["what"].endswith("wet 159")
    assert not any("hp 6" in row["what"] for row in rows)


def test_the_menus_have_the_bestiary_and_names_that_cannot_run_on(call):
    encounter = "rules: d20-initiative\nbestiary: kinds.csv\ncombatants: [{name: Guard}, {name: Guard 1}]"
    call("combat.start", encounter="a.yaml", files={"a.yaml": encounter, "kinds.csv": "name,hp\nCave Troll,40"})
    menus = call("table.rulings", combat=1)
    for line in (f"gm join from={menus['kinds'][0]['word']}", f"gm damage {menus['present'][0]['word']} 1"):
        outcome = call("table.command", combat=1, line=line)
    assert hit_points(outcome) == {"Guard": "29", "Guard 1": "30", "Cave Troll": "40"}


@pytest.mark.parametrize("name", ["initiative-passes", "spell-stack", "tick-track"])
def test_every_duration_on_offer_is_one_that_the_rules_can_count(call, name):
    call("combat.start", encounter=name, seed=1)
    menus = call("table.rulings", combat=1)
    for unit in menus["units"]:
        for duration in (f"for 2 {unit['many']}", f"for the next 1 {unit['one']}", f"until {unit['one']} ends"):
            line = f"gm note {menus['present'][0]['word']} wet {duration}"
            assert call("table.command", combat=1, line=line)["diagnostics"] == []


@pytest.fixture
def alley(call):
    people = ", ".join(f"{{name: {name}, side: {name}s, stats: {{pa: 40}}}}" for name in ("Ann", "Bo", "Cy", "Di"))
    call("combat.start", encounter="a.yaml", files={"a.yaml": f"rules: iconoclast\ncombatants: [{people}]"}, seed=1)
    return lambda *lines: [call("table.command", combat=1, line=line)["table"] for line in lines][-1]


def test_each_copy_of_a_status_can_be_removed(alley, call):
    alley("gm apply Bo hit 16", "gm apply Bo hit 4")
    held = call("table.rulings", combat=1)["held"]["Bo"]
    assert [each["name"] for each in held] == ["hit 16", "hit 4", "every hit"]
    alley(f"gm remove Bo {held[1]['word']}")
    assert call("table.rulings", combat=1)["held"]["Bo"] == held[:1]


def test_the_menus_say_which_values_are_needed(alley, call):
    alley("gm damage Bo 99", "gm leave Cy")
    menus = call("table.rulings", combat=1)
    assert (menus["fallen"], menus["usual_pool"]) == (["Bo"], "trauma")
    assert {"name": "skill", "is_required": False, "usual": "50"} in menus["starting"]
    assert {"name": "wound", "is_effect": True, "values": [{"name": "damage", "is_required": True}]} in menus[
        "statuses"
    ]


def test_a_stat_with_no_start_is_required_of_a_newcomer(call):
    rules = 'language 1\nruleset "Grit" extends d20-initiative\nstat grit\n'
    encounter = "rules: grit.rules\ncombatants: [{name: Ann, stats: {grit: 1}}, {name: Bo, stats: {grit: 2}}]"
    call("combat.start", encounter="a.yaml", files={"a.yaml": encounter, "grit.rules": rules})
    assert [each["name"] for each in call("table.rulings", combat=1)["starting"] if each["is_required"]] == ["grit"]


def test_a_side_changed_long_ago_is_in_the_summary(alley, call):
    alley("gm side Bo Anns")
    for number in range(160):
        call("combat.do", combat=1, command=f"gm note Cy wet {number}")
    rows = alley("gm leave Cy", "gm leave Di")["timeline"]
    assert next(row for row in reversed(rows) if row["who"] == "Bo")["details"].startswith("Anns")
    assert next(row for row in rows if row["is_news"])["what"] == "gm leave Di"


def test_the_news_is_marked_and_idle_turns_share_a_row(alley):
    rows = alley("end", "end", "act", "why")["timeline"]
    assert [(row["who"].count(","), row["what"], row["is_news"]) for row in rows[-2:]] == [
        (1, "no action", False),
        (0, "act", True),
    ]
    assert not any(row["is_news"] for row in alley("undo")["timeline"])
