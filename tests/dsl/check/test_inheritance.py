"""Rule files that extend one another, and which files may be read."""

import pytest

from turnwright import Combat, Limits, TurnwrightError, load_encounter, load_rules, parse_rules


@pytest.fixture
def write(tmp_path):
    def write(name, parents="", body=""):
        path = tmp_path / f"{name}.rules"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'language 1\nruleset "{name}" {parents and "extends " + parents}\n{body}\n', "utf-8")
        return path

    return write


def refusal(load, *arguments, **options):
    with pytest.raises(TurnwrightError) as raised:
        load(*arguments, **options)
    (found,) = raised.value.diagnostics
    return found


def places(found):
    spans = (found.span, *(each.span for each in found.related))
    return [str(span).replace("\\", "/").split("/")[-1] for span in spans]


@pytest.fixture
def rivals(write):
    write("base", body="formula reach = 1")
    write("long", "base", "replace formula reach = 2")
    write("short", "base", "\nreplace formula reach = 0")


def test_two_house_rules_that_clash_show_both_places(write, rivals):
    found = refusal(load_rules, write("both", "long, short"))
    assert (found.code, places(found)) == ("clash", ["short.rules:4", "long.rules:3"])
    assert "`keep formula reach from`" in found.help


@pytest.mark.parametrize(
    ("ruling", "reach"),
    [("keep formula reach from long", 2), ("keep formula reach from short", 0), ("replace formula reach = 7", 7)],
)
def test_the_file_that_extends_both_settles_a_clash(write, rivals, ruling, reach):
    assert load_rules(write("both", "long, short", ruling)).checked.formulas["reach"].body.value == reach


def test_a_shared_ancestor_is_no_clash(write, rivals):
    write("quiet", "base", "stat noise")
    assert load_rules(write("both", "quiet, long")).checked.formulas["reach"].body.value == 2


def test_a_circle_of_files_shows_each_link(write):
    write("second", "first")
    found = refusal(load_rules, write("first", "second"))
    assert (found.code, places(found)) == ("extends-cycle", ["second.rules:2", "first.rules:2"])


def test_a_parent_may_have_a_hyphen_and_any_script(write):
    write("युद्ध-नियम", body="stat speed")
    assert list(load_rules(write("mine", "युद्ध-नियम")).checked.fields) == ["speed"]


def test_mistakes_in_two_files_come_in_one_run(write):
    write("base", body="formula a = 1 == 1")
    with pytest.raises(TurnwrightError) as raised:
        load_rules(write("mine", "base", "formula b = aa"))
    assert [places(each) for each in raised.value.diagnostics] == [["base.rules:3"], ["mine.rules:3"]]


def test_the_size_of_a_ruleset_is_that_of_all_its_own_files(write):
    write("base", "atb", "#" * 15_000)
    assert load_rules(write("mine", "base"), limits=Limits(file_size=20_000)).title == "mine"
    found = refusal(load_rules, write("mine", "base", "#" * 15_000), limits=Limits(file_size=20_000))
    assert "`file_size`" in found.message


@pytest.mark.parametrize(
    "route", ["../private", "sub/../../private.rules", "link", "door/private", "ABSOLUTE", "../none"]
)
def test_within_confines_extends(write, tmp_path, route):
    private, inside = write("private", body="stat hunter2 ="), write("table/sound").parent
    (inside / "sub").mkdir()
    (inside / "link.rules").symlink_to(private)
    (inside / "door").symlink_to(tmp_path)
    mine = write("table/mine", f'"{route.replace("ABSOLUTE", private.as_posix())}"')
    found = refusal(load_rules, mine, within=inside)
    assert (found.code, places(found)) == ("outside-folder", ["mine.rules:2"])
    assert load_rules(write("table/mine", 'atb, "sub/../sound"'), within=inside).title == "table/mine"


def test_within_confines_an_encounter_and_its_rules(write, tmp_path):
    inside = write("table/sound").parent
    write("private")
    for path in (inside / "fight.yaml", tmp_path / "fight.yaml"):
        path.write_text(f"rules: {tmp_path / 'private'}\ncombatants: {{name: Ayla}}")
        assert load_encounter(path).rules.title == "private"
        assert refusal(load_encounter, path, within=inside).code == "outside-folder"


def test_text_with_no_folder_reads_no_file(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("base", write("base").as_posix()):
        assert refusal(parse_rules, f'language 1\nruleset "Mine" extends "{name}"').code == "unknown-ruleset"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"password = hunter2\n", "not-a-ruleset"),
        (b"My notes: hunter2\nlanguage 1\nhunter2 again\n", "not-a-ruleset"),
        (b"hunter2 \xff\n", "not-utf8"),
        (b"hunter2 " * 30_000, "limit-exceeded"),
    ],
    ids=["settings", "notes", "binary", "long"],
)
@pytest.mark.parametrize("name", ["notes.txt", "link"])
def test_a_file_that_is_no_ruleset_is_never_shown(write, tmp_path, content, code, name):
    (tmp_path / "notes.txt").write_bytes(content)
    (tmp_path / "link.rules").symlink_to(tmp_path / "notes.txt")
    mine = write("mine", f'"{name}"')
    found = refusal(load_rules, mine)
    assert found.code == code
    assert "hunter2" not in f"{found}{found.to_json()}{found.span.source.text}"
    assert refusal(load_rules, mine, within=tmp_path).code == "unknown-ruleset"


def test_a_missing_file_or_a_folder_cannot_be_read(tmp_path):
    assert refusal(load_rules, tmp_path).code == "unknown-ruleset"
    assert refusal(load_encounter, tmp_path / "none.yaml").code == "unreadable-file"


def house_rule(text):
    return parse_rules(f'language 1\nruleset "Mine" extends atb\n{text}')


def test_added_tactics_are_tried_first_and_replaced_ones_keep_their_place():
    people = [{"name": "Ann", "stats": {"initiative": 3}}, {"name": "Ben", "stats": {"initiative": 1}}]
    added = house_rule("extend tactics default {\n try aim\n try move\n}")
    assert Combat(added, people).auto()[0].action == "aim"
    replaced = house_rule("extend tactics default {\n replace try attack(last(foes))\n try move\n}")
    assert Combat(replaced, people).auto()[0].action == "move"


def test_a_kinds_own_formula_is_pointed_out_to_whoever_aims_at_it_from_the_top():
    advice = "extend kind swift { replace formula swift_base ... }"
    assert advice in refusal(house_rule, "replace formula swift_base = 2").help
    [warning] = house_rule("formula swift_base = 2").warnings
    assert (warning.code, advice in warning.help) == ("unused", True)
    assert house_rule("formula swift_base = 2\nmodify income by swift_base").warnings == ()


@pytest.mark.parametrize(
    ("slip", "advice"), [("action Second Wind is swift", "`Second_Wind`"), ("modify income by +1", "`1`, with no plus")]
)
def test_a_house_rules_slips_get_the_right_advice(slip, advice):
    assert advice in refusal(house_rule, slip).help


@pytest.fixture
def builds(write):
    write("base", body="stat hp starts 5")
    write("plain", "base")
    write("none", "base", "drop stat hp")
    write("frail", "base", "extend stat hp starts 10")
    write("alike", "base", "extend stat hp starts 10, min 0")
    write("tough", "base", "extend stat hp starts 20, max 15")


def test_two_house_rules_clash_over_an_attribute_only_if_they_differ(write, builds):
    assert refusal(load_rules, write("both", "frail, tough")).code == "clash"
    assert load_rules(write("both", "frail, alike")).checked.fields["hp"].starts.value == 10


@pytest.mark.parametrize(
    ("parents", "kept", "hp"),
    [
        ("frail, tough", "tough", 15),
        ("tough, frail", "frail", 10),
        ("tough, plain", "plain", 5),
        ("none, frail", "frail", 10),
        ("frail, none", "frail", 10),
    ],
)
def test_keep_takes_one_parents_version_whole(write, builds, parents, kept, hp):
    rules = load_rules(write("both", parents, f"keep stat hp from {kept}"))
    assert Combat(rules, [{"name": "Ann"}]).state.combatants[0].stats == {"hp": hp}


def test_a_keep_holds_beneath_another(write, builds):
    write("capped", "base", "extend stat hp max 3")
    write("both", "frail, capped", "keep stat hp from frail")
    rules = load_rules(write("top", "both, plain", "keep stat hp from both"))
    assert Combat(rules, [{"name": "Ann"}]).state.combatants[0].stats == {"hp": 10}


def test_what_is_kept_takes_the_place_of_the_other_in_the_flow(write):
    flow = "each round { turns main { turn normal once } }"
    write("one", body=flow)
    write("two", body=flow + "\neach coda in 1 to 1 { finish }")
    rules = load_rules(write("both", "two, one", "keep each round from one"))
    assert Combat(rules, [{"name": "Ann"}]).prompt.kind == "turn"


def test_a_parent_that_lacks_something_cannot_be_kept_for_it(write, builds):
    write("extra", "base", "action hit")
    assert refusal(load_rules, write("both", "plain, extra", "keep action hit from plain")).code == "nothing-to-change"


def test_repeating_parameters_does_not_clash_with_changing_them(write):
    write("base", body="action hit(target in others)")
    write("rare", "base", "extend action hit(target in others) { limit 1 per turn }")
    write("hard", "base", "extend action hit(target in others, optional force)")
    assert load_rules(write("both", "rare, hard")).actions == {"hit": ("target", "force")}


def test_a_dropped_action_takes_the_inherited_lines_that_try_it_but_not_ones_own(write):
    write("base", body="action hit\naction wave\neach round { turns main { turn normal once } }")
    write("drilled", "base", "tactics default {\ntry hit\ntry wave\n}")
    [line] = load_rules(write("gentle", "drilled", "drop action hit")).checked.tactics["default"].tries
    assert line.action.name == "wave"
    assert refusal(load_rules, write("slip", "base", "drop action hit\ntactics own { try hit }")).code == "unknown-name"
