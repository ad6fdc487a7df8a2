"""What an editor needs of files, through the public API."""

import pytest

from turnwright import SUFFIXES, Limits, TurnwrightError, load_rules, parse_encounter, read_file, write_file


def test_a_written_file_reads_back_without_its_byte_order_mark(tmp_path):
    write_file(str(tmp_path / "a.rules"), "\ufeffZoë\n")
    assert read_file(str(tmp_path / "a.rules")) == "Zoë\n"


@pytest.mark.parametrize(
    ("held", "code"), [(b"Zo\xeb", "not-utf8"), (b"too long", "limit-exceeded"), (None, "unreadable-file")]
)
def test_a_refusal_calls_the_file_by_the_name_given(tmp_path, held, code):
    if held:
        (tmp_path / "a").write_bytes(held)
    with pytest.raises(TurnwrightError, match="`Upload`") as raised:
        read_file(tmp_path / "a", name="Upload", limits=Limits(file_size=5))
    assert raised.value.diagnostics[0].code == code


def test_a_save_is_told_from_an_encounter():
    names = ["a.save.json", "a.json", "a.yml", "a.rules"]
    kinds = [next(kind for kind, suffixes in SUFFIXES.items() if name.endswith(suffixes)) for name in names]
    assert kinds == ["save", "encounter", "encounter", "rules"]


def test_an_encounter_keeps_the_rules_given_unless_it_changes_an_option():
    rules = load_rules("atb", {"halves": "up"})
    text = "options: {halves: HOW}\ncombatants: [{name: Ayla, stats: {initiative: 5}}]"
    assert parse_encounter(text.replace("HOW", "up"), rules=rules).rules is rules
    assert parse_encounter(text.replace("HOW", "down"), rules=rules).rules.options["halves"] == "down"
