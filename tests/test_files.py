"""What an editor needs of files."""

import os
import stat

import pytest

from turnwright import (
    SUFFIXES,
    Limits,
    TurnwrightError,
    load_rules,
    parse_encounter,
    read_file,
    write_file,
)
from turnwright_dsl.files import path_within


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


def test_a_path_is_within_a_folder_only_if_it_really_leads_there(tmp_path):
    inside = tmp_path.resolve() / "inside"
    inside.mkdir()
    (inside / "up").symlink_to(tmp_path)
    assert path_within(inside / "up/inside/new.rules", inside) == inside / "new.rules"
    for name in ("../a.rules", "up/a.rules", "../inside-too/a.rules"):
        assert path_within(inside / name, inside) is None
        assert path_within(inside / name, None) == inside / name


def test_a_save_is_told_from_an_encounter():
    names = ["a.save.json", "a.json", "a.yml", "a.rules"]
    kinds = [next(kind for kind, suffixes in SUFFIXES.items() if name.endswith(suffixes)) for name in names]
    assert kinds == ["save", "encounter", "encounter", "rules"]


def test_an_encounter_keeps_the_rules_given_unless_it_changes_an_option():
    rules = load_rules("atb", {"halves": "up"})
    text = "options: {halves: HOW}\ncombatants: [{name: Ayla, stats: {initiative: 5}}]"
    assert parse_encounter(text.replace("HOW", "up"), rules=rules).rules is rules
    assert parse_encounter(text.replace("HOW", "down"), rules=rules).rules.options["halves"] == "down"


@pytest.mark.parametrize("text", ["a\nb\n", "a\r\nb\r\n"])
def test_a_new_file_holds_the_text_as_given_and_a_crlf_file_stays_so(tmp_path, text):
    write_file(tmp_path / "a", text)
    assert (tmp_path / "a").read_bytes() == text.encode()
    (tmp_path / "a").write_bytes(b"x\r\ny\r\nz\n")
    write_file(tmp_path / "a", text)
    assert (tmp_path / "a").read_bytes() == b"a\r\nb\r\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows has access lists in place of modes")
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_the_draft_is_beside_the_file_and_has_its_permissions_from_the_start(tmp_path, monkeypatch, mode):
    path, modes = tmp_path / "a", []
    path.touch()
    path.chmod(mode)
    monkeypatch.setattr(os, "fsync", lambda _: modes.extend(each.stat().st_mode for each in tmp_path.iterdir()))
    write_file(path, "secret")
    assert [*modes, path.stat().st_mode] == [stat.S_IFREG | mode] * 3


def test_a_file_that_another_program_holds_open_is_left_whole(tmp_path, monkeypatch):
    def as_on_windows(*paths):
        raise PermissionError(13, "Access is denied")

    write_file(tmp_path / "a", "old")
    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(TurnwrightError, match="Access is denied"):
        write_file(tmp_path / "a", "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
