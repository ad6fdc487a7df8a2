"""The editor's questions, and the gallery."""

import pytest
from jsonschema import Draft202012Validator

import turnwright
from frontends.web.duel import ENCOUNTER, RULES
from support.client import Client, Refusal, schema
from turnwright.frontends.workbench.methods import workbench_methods

DUEL = {"duel.rules": RULES, "duel.yaml": ENCOUNTER}
WIDE = RULES.replace("# A blow", "# 🎲🎲 A blow")


def units(text):
    return len(text.encode("utf-16-le")) // 2


def underlined(text, place):
    return text.encode("utf-16-le")[2 * place["from"] : 2 * place["to"]].decode("utf-16-le")


def test_the_schemas_have_every_method_and_no_name_twice(call):
    subjects = workbench_methods().subjects.items()
    written = [f"{name}.{verb}" for name, each in subjects for verb in vars(type(each)) if not verb.startswith("_")]
    assert call("server.describe")["methods"] == written
    schemas = [schema(name) for name in ("protocol.json", "workbench.json", "table.json")]
    names = [name for each in schemas for name in each["$defs"]]
    assert len(names) == len(set(names))
    for each in schemas:
        Draft202012Validator.check_schema(each)


def test_they_are_no_part_of_the_public_protocol():
    with pytest.raises(Refusal, match="there is no method"):
        Client().call("folder.list")


def test_offsets_are_as_javascript_counts_them(call):
    files, broken = {"duel.rules": WIDE}, WIDE.replace("+ bonus", "+ bonnus")
    [problem] = call("editor.check", path="duel.rules", files={"duel.rules": broken})["problems"]
    assert (problem["place"]["path"], underlined(broken, problem["place"])) == ("duel.rules", "bonnus")
    at = {"path": "duel.rules", "offset": units(WIDE[: WIDE.index("+ bonus") + 4]), "files": files}
    assert call("editor.hover", **at)["hover"]["code"] == "option bonus: 0, from 0 to 9"
    assert call("editor.definition", **at)["place"]["line"] == 4
    completion = call("editor.complete", **at)
    assert underlined(WIDE, completion) == "bo" and "bonus" in [each["text"] for each in completion["suggestions"]]
    found = call("editor.highlights", text=WIDE)["highlights"]
    assert ("costs", "keyword") in [(underlined(WIDE, each), each["sort"]) for each in found]


def test_a_wrong_rules_line_is_a_mistake(call):
    text = ENCOUNTER.replace("duel.rules", "duell")
    [problem] = call("editor.check", path="duel.yaml", files=DUEL | {"duel.yaml": text})["problems"]
    assert (underlined(text, problem["place"]), problem["help"]) == ("duell", "did you mean `duel`?")


def test_a_party_and_a_bestiary_are_checked_with_their_encounter(call):
    files = DUEL | {
        "cave.yaml": "rules: duel\ninclude: [party.yaml]\nbestiary: foes.csv\ncombatants: [{from: Ogre}]",
        "party.yaml": "combatants: [{name: Ayla, stats: {speed: 1}}]",
        "foes.csv": "name,speed\nOgre,2\n",
    }
    uses = call("editor.describe", encounter="cave.yaml", files=files)["uses"]
    assert {each["path"] for each in uses} == {"cave.yaml", "party.yaml", "foes.csv", "duel.rules"}
    for path, good in [("party.yaml", "1"), ("foes.csv", "2")]:
        assert call("editor.check", path=path, encounter="cave.yaml", files=files) == {"problems": [], "note": None}
        broken = files | {path: files[path].replace(good, "quick")}
        [problem] = call("editor.check", path=path, encounter="cave.yaml", files=broken)["problems"]
        assert problem["place"]["path"] == path
        assert call("editor.check", path=path, encounter="duel.yaml", files=files)["note"]


def test_a_broken_encounter_still_leads_to_its_rules(call):
    found = call("editor.describe", encounter="duel.yaml", files=DUEL | {"duel.yaml": ENCOUNTER + "sede: 1"})
    assert (found["rules"]["path"], found["settings"]) == ("duel.rules", None)


def test_a_setting_is_changed_and_rules_are_laid_out(call):
    text = call("editor.set", text=ENCOUNTER, key="options.bonus", value=3)["text"]
    settings = call("editor.describe", encounter="duel.yaml", files=DUEL | {"duel.yaml": text})["settings"]
    assert (settings["options"]["bonus"], settings["sides"], settings["seed"]) == (3, ["heroes", "foes"], None)
    assert (
        "\n  costs"
        in call("editor.format", path="a.rules", files={"a.rules": RULES.replace("  costs", "costs")})["text"]
    )


def test_the_gallery_makes_what_the_command_line_does(call, cli, folder):
    made = call("gallery.new", ruleset="atb")
    cli("new", "my-atb", "--from", "atb")
    assert made["encounter"] == {"path": "my-atb.yaml", "text": (folder / "my-atb.yaml").read_text("utf-8")}
    assert "extends atb" in made["rules"]["text"] and "/" not in made["rules"]["text"].split("# A line")[0]
    assert call("gallery.new", ruleset="atb")["rules"]["path"] == "my-atb-2.rules"
    titles = [(each["name"], each["title"]) for each in call("gallery.list")["rulesets"]]
    assert titles == [(each.name, each.title) for each in turnwright.bundled_rulesets()]


def test_the_users_own_file_never_stands_in_for_a_bundled_files_parent(call):
    child = next(each for each in turnwright.bundled_rulesets() if len(turnwright.load_rules(each.name).sources) > 1)
    parent = next(iter(turnwright.load_rules(child.name).sources))
    own = {parent: RULES, "atb.rules": RULES, "fight.yaml": child.example.read_text("utf-8")}
    uses = call("editor.describe", encounter="fight.yaml", files=own)["uses"]
    assert {"path": None, "bundled": parent, "kind": "rules"} in uses
    assert "Active Time Battle" in call("gallery.read", bundled="atb.rules")["text"]
    cited = call("preview.timeline", encounter="fight.yaml", files=own)["rules"].values()
    assert {each["place"]["path"] for each in cited} == {None}
    for ruleset, whole in [(child.name, True), ("atb", False)]:
        made = call("gallery.new", ruleset=ruleset, whole=whole, files=own)
        files = own | {each["path"]: each["text"] for each in made.values()}
        assert call("editor.check", path=made["encounter"]["path"], files=files)["problems"] == []


def test_a_rule_file_alone_gets_a_first_encounter(call):
    made = call("gallery.encounter", rules="act/duel.rules", files=(files := {"act/duel.rules": RULES}))
    assert made["path"] == "act/duel.yaml"
    assert call("editor.check", path=made["path"], files=files | {made["path"]: made["text"]})["problems"] == []
