import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from turnwright import Combat, Limits, TurnwrightError, compare, load_encounter, parse_encounter, parse_rules, playtest
from turnwright.frontends.cli import main

RULES = """language 1
ruleset "Plain"
pool hp starts 30
stat to_hit starts 0
stat wait starts 1, exact
stat label starts "none"
pool momentum per side, starts 0
pool morale per group, starts 0
status haste { }
each round { turns main { turn normal once } }
"""
SHEET = "name,hp,to_hit\nGoblin,7,2\nOgre,59,\n"
FIGHT = """rules: plain
bestiary: monsters.csv
combatants: [{from: Goblin, count: 2, side: foes}, {from: ogre, name: Tom}]
"""
PRIVATE = "hunter2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"plain.rules": RULES, "monsters.csv": SHEET, "fight.yaml": FIGHT})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode())


def load(files=(), **keywords):
    write(dict(files))
    return load_encounter("fight.yaml", **keywords)


def refusal(files=(), **keywords):
    with pytest.raises(TurnwrightError) as caught:
        load(files, **keywords)
    return caught.value


def values(combat, name):
    return {who.name: (who.pools | who.stats)[name] for who in combat.state.combatants}


def test_included_combatants_come_first_and_paths_follow_the_including_file():
    encounter = load(
        {
            "fight.yaml": "rules: plain\ninclude: [camp/party.yaml, camp/pets.yaml]\nsides: {us: {momentum: 2}}\n"
            "combatants: [{from: Ogre}]",
            "camp/party.yaml": "rules: ../plain.rules\ninclude: pets.yaml\nsides: {us: {momentum: 1}}\n"
            "groups: {Ann: {morale: 4}}\ncombatants: [{name: Ann, side: us}]",
            "camp/pets.yaml": "bestiary: ../monsters.csv\ncombatants: [{from: Goblin, name: Pet}]",
        }
    )
    combat = encounter.start(0)
    assert list(values(combat, "hp").items()) == [("Pet", 7), ("Ann", 30), ("Ogre", 59)]
    assert (combat.state.sides["us"]["momentum"], combat.state.groups["Ann"]["morale"]) == (2, 4)
    assert encounter.warnings == ()


INCLUDING = {"fight.yaml": "rules: plain\ninclude: party.yaml"}


def test_what_an_include_leaves_out_is_named():
    [warning] = load(INCLUDING | {"party.yaml": "rules: atb\nseed: 3\ncombatants: {name: Ann}"}).warnings
    assert warning.code == "not-included"
    assert "`rules` and `seed`" in warning.message


@pytest.mark.parametrize(
    ("party", "code", "file"),
    [
        ("include: fight.yaml\ncombatants: []", "include-cycle", "fight.yaml"),
        ("include: gone.yaml\ncombatants: []", "unreadable-file", "party.yaml"),
        ("combatants: [{name: Ann, sid: us}]", "unknown-key", "party.yaml"),
        (f"password: {PRIVATE}", "bad-include", "fight.yaml"),
        (f"include: {PRIVATE}", "bad-include", "fight.yaml"),
        (f"{PRIVATE}: [", "bad-include", "fight.yaml"),
    ],
)
def test_bad_includes(party, code, file):
    error = refusal(INCLUDING | {"party.yaml": party})
    assert [(each.code, each.span.source.name) for each in error.diagnostics] == [(code, file)]
    assert PRIVATE not in str(error)


@pytest.mark.parametrize(
    "limits", [Limits(extends_depth=2), Limits(file_size=300), Limits(yaml_nodes=20), Limits(combatants=3)]
)
def test_limits_hold_for_all_the_files_together(limits):
    files = {f"{n}.yaml": f"include: {n + 1}.yaml\ncombatants: {{name: Rat {n}}} # {'.' * 50}" for n in range(4)}
    files |= {"4.yaml": "combatants: []", "fight.yaml": "rules: plain\ninclude: 0.yaml"}
    assert refusal(files, limits=limits).diagnostics[0].code == "limit-exceeded"


@pytest.mark.parametrize("key", ["include", "bestiary"])
def test_no_file_is_read_outside_the_folder_or_without_one(key):
    write({"inner/x": "", "out.yaml": "combatants: {name: Ann, stats: {hp: 1}}"})
    Path("inner/link.yaml").symlink_to("../out.yaml")
    confined = {"folder": "inner", "within": "inner"}
    for name, where in (("../out.yaml", confined), ("../no.yaml", confined), ("link.yaml", confined), ("out.yaml", {})):
        with pytest.raises(TurnwrightError) as caught:
            parse_encounter(f"rules: atb\n{key}: {name}\ncombatants: []", **where)
        assert caught.value.diagnostics[0].code == "outside-folder"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("accounts", f"name,hp\n{PRIVATE},x"),
        ("users.csv", f"name,password\nann,{PRIVATE}"),
        ("users.csv", ""),
        ("keys.yaml", f"db: {{{PRIVATE}: 1}}\nweb: {{name: a}}"),
        ("keys.yaml", f"{PRIVATE}: ["),
    ],
)
def test_a_file_that_is_no_bestiary_is_never_quoted(name, text):
    error = refusal({name: text, "fight.yaml": FIGHT.replace("monsters.csv", name)})
    assert error.diagnostics[0].code == "not-a-bestiary"
    assert PRIVATE not in str(error)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.csv", "\ufeffName;HP;To Hit\r\nGoblin;7;+2\r\n;;\r\n\r\nOgre;59,0;-\r\n"),
        ("m.csv", "sep=;\nname;hp;to-hit;;\nGoblin;7;2;;\nOgre;59"),
        ("m.tsv", "name\thp\tto_hit\nGoblin\t7 (7d1)\t1d1 + 1\nOgre\t59\t\n"),
        (
            "m.csv",
            '"Best" foes, by hp\n\n,Monster , hp, to_hit\n,"Goblin" , 7, 2\n,Monster,HP,to_hit\n,Ogre,59,\n',
        ),
        ("m.csv", ",hp,\nhp,name,to hit\n7,Goblin,2\n59,Ogre,n/a\n"),
        ("m.yaml", "Goblin: {HP: 7, to hit: +2}\nOgre: {stats: {hp: 59}}"),
        ("m.yaml", "monsters:\n- {name: Goblin, hp: 7d1, to_hit: 2}\n- {Name: Ogre, hp: 59, to_hit: }"),
        ("m.json", '{"monsters": {"Goblin": {"hp": 7, "to_hit": 2}, "Ogre": {"hp": 59}}}'),
    ],
)
def test_bestiaries_as_people_keep_them(name, text):
    encounter = load({name: text, "fight.yaml": FIGHT.replace("monsters.csv", name)})
    assert values(encounter.start(0), "hp") == {"Goblin 1": 7, "Goblin 2": 7, "Tom": 59}
    assert values(encounter.start(0), "to_hit") == {"Goblin 1": 2, "Goblin 2": 2, "Tom": 0}
    assert encounter.warnings == ()


@pytest.mark.parametrize(
    ("row", "stat", "value"),
    [
        ("name;wait\nGoblin;62,5", "wait", 62.5),
        ('name,hp\nGoblin,"1,200"', "hp", 1200),
        ("name;hp\nGoblin;1 200", "hp", 1200),
        ("name,wait\nGoblin,1.125", "wait", 1.125),
        ("name,label\nGoblin,2d6", "label", "2d6"),
        ('name,label,hp\nGoblin, "Big ""Ed"" , Jr" ,1', "label", 'Big "Ed" , Jr'),
        ('name,notes,label\nGoblin,"a\nb" ,5" ', "label", '5"'),
    ],
)
def test_numbers_in_a_sheet(row, stat, value):
    assert values(load({"monsters.csv": f"{row}\nOgre"}).start(0), stat)["Goblin 1"] == value


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("Title\n\nname,hp,HP\nGoblin,1,2", "ambiguous-sheet", "row 3, column C"),
        ("name,hp\nOgre,1\nGoblin,1,5", "ambiguous-sheet", "row 3, column C"),
        ("name;hp\nOgre;1\nGoblin;1.000", "ambiguous-sheet", "row 3, column B"),
        ("name;wait\nOgre;1\nGoblin;1,250", "ambiguous-sheet", "row 3, column B"),
        ("name,hp\nGoblin,1\n,5", "ambiguous-sheet", "row 3, column A"),
        ('name,hp,notes\nGoblin,1,"small\nOgre,5,big', "ambiguous-sheet", "row 2"),
        pytest.param("name,hp,notes\nGoblin,1," + "a" * 140_000, "ambiguous-sheet", "row 2 has more than", id="long"),
        ("name,hp,to_hit\nGoblin,1,2\nname,to_hit,hp\nOgre,3,4", "ambiguous-sheet", "row 3, column A"),
        ("name,hp\nGoblin,1\ngoblin,2", "repeated-name", "row 3, column A"),
        ('name,notes,hp\nOgre,"a\nb",1\nGoblin,,lots', "bad-value", "row 3, column C"),
        ("name,hp,statuses\nOgre\nGoblin,1,hast", "unknown-name", "row 3, column C"),
    ],
)
def test_a_bad_sheet_gets_its_row_and_column(text, code, place):
    [fault] = refusal({"monsters.csv": text}).diagnostics
    assert (fault.code, fault.span.source.name) == (code, "monsters.csv")
    assert place in fault.message


def test_a_bad_cell_that_nobody_needs_stops_only_its_own_kind():
    encounter = load({"monsters.csv": SHEET + "Dragon,1.000,1\n"})
    assert [(each.code, each.severity) for each in encounter.warnings] == [("bad-cell", "warning")]
    combat = encounter.start(0)
    with pytest.raises(TurnwrightError, match=r"1\.000"):
        combat.do("gm join Dragon")
    combat.do("gm join Dragon hp=1000")


@pytest.mark.parametrize(
    "command",
    [
        "check .",
        "run fight.yaml --stop-after round=1",
        "play fight.yaml",
        "simulate fight.yaml --stop-after round=1 --fights 2 --jobs 1 --against plain",
    ],
)
def test_unused_columns_are_named_once(command):
    write({"monsters.csv": "name,CR,hp,Loot\nGoblin,1/4,7,coins\nOgre,2,59,club\n"})
    result = CliRunner().invoke(main, command.split())
    assert (result.exit_code, result.output.count("do not use `CR` or `Loot`")) == (0, 1)


def test_checking_a_folder_passes_a_party_and_a_bestiary_but_not_a_bad_include():
    write({"party.yaml": "combatants: {name: Ann}", "kinds.yaml": "Imp: {hp: 3}"})
    assert CliRunner().invoke(main, ["check", "."]).exit_code == 0
    write({"other.yaml": "rules: plain\ninclude: kinds.yaml"})
    assert "bad-include" in CliRunner().invoke(main, ["check", "."]).output


def test_rules_that_are_compared_read_their_own_columns():
    sheet = {"monsters.csv": "name,hp,lazy\nGoblin,7,yes\nOgre,9,no", "fight.yaml": FIGHT + "stop_after: {round: 1}"}
    other = parse_rules(RULES.replace("normal once", "normal once when not lazy") + "stat lazy starts no")
    result = compare(load(sheet), other, 2, jobs=1)
    assert [each.combatants["Goblin 1"].turns for each in (result.base, result.other)] == [1, 0]


def test_joining_draws_on_the_bestiary_of_a_save():
    fight = FIGHT.replace("side: foes", "side: foes, group: Mob, secret: hp")
    saved = load({"fight.yaml": fight, "monsters.csv": "name,hp,statuses\nGoblin,7d1,\nOgre,59,haste"}).start(0).dumps()
    for name in ("monsters.csv", "fight.yaml", "plain.rules"):
        Path(name).unlink()
    combat = Combat.loads(saved)
    commands = ["goblin", "Goblin 9 hp=2d1", "Ogre side=foes id=7 secret=hp,to_hit", '"Old Sam" from=Ogre', "from=Ogre"]
    joins = [next(each for each in combat.do(f"gm join {command}") if each.event == "join") for command in commands]
    assert [(each.who, each.side, each.group, each.values["hp"]) for each in joins] == [
        ("Goblin 3", "foes", "Mob", 7),
        ("Goblin 9", "foes", "Mob", 2),
        ("Ogre", "foes", "Ogre", 59),
        ("Old Sam", "Old Sam", "Old Sam", 59),
        ("Ogre 2", "foes", "Ogre 2", 59),
    ]
    assert [list(each.secrets[each.who]) for each in joins] == [["hp"], ["hp"], ["hp", "to_hit"], [], ["hp", "to_hit"]]
    assert joins[2].id == "7"
    assert list(combat.state.combatants[-1].statuses) == ["haste"]
    for _ in commands:
        combat.undo()
    combat.do("gm join Imp id=7")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("Sam from=Ogr", "did you mean `Ogre`"),
        ("Sam id=1", "already has the id"),
        ("Sam secret=luck", "cannot be their secret"),
        ("Tom from=Ogre", "already has someone"),
    ],
)
def test_bad_joins(command, words):
    files = {"fight.yaml": "rules: plain\nbestiary: monsters.csv\ncombatants: {name: Tom, id: 1}"}
    with pytest.raises(TurnwrightError, match=words):
        load(files | {"monsters.csv": "name,hp,secret\nOgre,59,to_hit"}).start(0).do(f"gm join {command}")


@pytest.mark.parametrize("damage", [{"kinds": []}, {"x": 1}, {"kinds": {"ogre": 5}}, {"kinds": {"ogre": {"name": 1}}}])
def test_a_damaged_bestiary_in_a_save(damage):
    document = json.loads(load().start(0).dumps())
    document["state"]["bestiary"] = damage
    with pytest.raises(TurnwrightError, match="damaged"):
        Combat.loads(json.dumps(document)).do("gm join Ogre")


def test_a_playtest_writes_an_encounter_that_means_the_same():
    fight = "rules: atb-skirmish\ninclude: party.yaml\nbestiary: monsters.csv\n"
    fight += "combatants: {from: Rat, count: 1d2+1, side: foes, id: r, secret: hp}"
    party = "combatants: {name: Ann, side: us, stats: {initiative: 6}}"
    given = load(
        {"fight.yaml": fight, "party.yaml": party, "monsters.csv": "name,hp,initiative\nRat,2d4,1d3", "out/x": ""}
    )
    playtest(given, fights=4, seed=1, jobs=1).write(Path("out/better.yaml"))
    written = load_encounter("out/better.yaml")
    for seed in range(4):
        ours, theirs = (next(iter(each.run(seed))) for each in (given, written))
        assert (ours.combatants, ours.ids, ours.secrets) == (theirs.combatants, theirs.ids, theirs.secrets)
    written.start(0).do("gm join Rat")


def test_a_cell_may_be_a_percentage_or_a_question_mark():
    files = {
        "plain.rules": RULES + "stat pace starts if(to_hit > 0, 3, unknown)\n",
        "monsters.csv": "name,to_hit,pace\n",
    }
    files["monsters.csv"] += "Goblin,45%,?\nOgre,5 %,2\n"
    stats = [(who.stats["to_hit"], who.stats["pace"]) for who in load(files).start(1).state.combatants]
    assert stats == [(45, None), (45, None), (5, 2)]
    assert "not `?`" in str(refusal({"monsters.csv": "name,to_hit\nGoblin,?\nOgre,1\n"}))
