"""Which files the page can touch, and how they are written."""

import pytest

from frontends.web.duel import RULES
from support.client import Refusal


@pytest.fixture
def inside(tmp_path, monkeypatch, call):
    """The current folder, with links that lead out of it, and to a file of another kind."""
    root = tmp_path / "inside"
    (root / ".hidden").mkdir(parents=True)
    for path in (tmp_path / "out.rules", root / "notes.txt", root / ".hidden/a.rules", root / "own.rules"):
        path.write_text(RULES)
    (root / "link.rules").symlink_to(tmp_path / "out.rules")
    (root / "dangling.rules").symlink_to(tmp_path / "new.rules")
    (root / "disguised.rules").symlink_to(root / "notes.txt")
    (root / "up").symlink_to(tmp_path)
    monkeypatch.chdir(root)
    return root


OUTSIDE = ["../out.rules", "{parent}/out.rules", "link.rules", "dangling.rules", "up/out.rules", ".hidden/a.rules"]


@pytest.mark.parametrize("name", [*OUTSIDE, "notes.txt", "disguised.rules", "a\0.rules"])
def test_other_files_are_neither_read_nor_written(inside, call, tmp_path, name):
    code, path = "outside-folder" if name in OUTSIDE else "bad-file-name", name.format(parent=tmp_path)
    call("combat.start", encounter="atb")
    for method, params in [
        ("folder.read", {}),
        ("folder.write", {"text": "changed", "version": call("folder.read", path="own.rules")["version"]}),
        ("folder.create", {"text": "changed"}),
        ("folder.remove", {"version": call("folder.read", path="own.rules")["version"]}),
        ("folder.rename", {"to": "moved.rules"}),
        ("editor.format", {}),
        ("combat.save", {"combat": 1}),
        ("combat.autosave", {"combat": 1}),
        ("combat.load", {}),
    ]:
        with pytest.raises(Refusal, match=code):
            call(method, path=path, **params)
    with pytest.raises(Refusal, match=code):
        call("folder.rename", path="own.rules", to=path)
    assert {path.read_text() for path in tmp_path.rglob("*") if path.is_file()} == {RULES}


@pytest.mark.parametrize("name", [*OUTSIDE, "notes.txt", "disguised.rules"])
def test_no_file_can_name_one_that_is_outside_or_of_another_kind(inside, call, tmp_path, name):
    path = name.format(parent=tmp_path)
    for text in (f"rules: {path}", f"rules: own\ninclude: [{path}]", f"rules: own\nbestiary: {path}"):
        found = call("encounter.check", encounter="a.yaml", files={"a.yaml": f"{text}\ncombatants: [{{name: A}}]"})
        assert found["diagnostics"][0]["code"] == "outside-folder"
    assert call("rules.check", rules=path)["diagnostics"][0]["code"] == "outside-folder"


def test_a_renamed_file_is_the_same_file_and_replaces_none(inside, call):
    (inside / "own.rules").chmod(0o600)
    (inside / "alias.rules").symlink_to("own.rules")
    before = (inside / "own.rules").stat().st_mode
    call("folder.rename", path="alias.rules", to="other.rules")
    assert (inside / "other.rules").is_symlink()
    for path, to, code in [
        ("own.rules", "other.rules", "will-not-overwrite"),
        ("other.rules", "act/other.rules", "unwritable-file"),
        ("gone.rules", "new.rules", "unwritable-file"),
    ]:
        with pytest.raises(Refusal, match=code):
            call("folder.rename", path=path, to=to)
    call("folder.rename", path="own.rules", to="act/new.rules")
    assert (inside / "act/new.rules").stat().st_mode == before and not (inside / "own.rules").exists()


def test_only_its_own_files_are_listed(inside, call):
    for name in ("act 1/b.yml", "z.csv", "z.save.json"):
        call("folder.create", path=name, text="")
    listed = [(each["path"], each["kind"]) for each in call("folder.list")["entries"]]
    assert listed == [("own.rules", "rules"), ("z.csv", "sheet"), ("z.save.json", "save"), ("act 1/b.yml", "encounter")]


def test_a_file_keeps_its_endings_and_is_written_only_as_it_was_read(call, folder):
    (path := folder / "a.rules").write_bytes("\ufeffé\r\nb".encode())
    read = call("folder.read", path="a.rules")
    assert (read["text"], read["exact"]) == ("é\nb", "\ufeffé\r\nb")
    version = call("folder.write", path="a.rules", text="one\ntab", version=read["version"])["version"]
    with pytest.raises(Refusal, match="will-not-overwrite"):
        call("folder.write", path="a.rules", text="another tab", version=read["version"])
    with pytest.raises(Refusal, match="will-not-overwrite"):
        call("folder.create", path="a.rules", text="")
    with pytest.raises(Refusal, match="limit-exceeded"):
        call("folder.write", path="a.rules", text="a" * 200_001, version=version)
    assert path.read_bytes() == "\ufeffone\r\ntab".encode()
    assert call("folder.read", path="a.rules")["version"] == version
    with pytest.raises(Refusal, match="will-not-overwrite"):
        call("folder.remove", path="a.rules", version=read["version"])
    call("folder.remove", path="a.rules", version=version)
    assert not path.exists()


@pytest.mark.parametrize(("content", "code"), [(b"\xff", "not-utf8"), (b"a" * 200_001, "limit-exceeded")], ids=[1, 2])
def test_an_unreadable_file_is_a_clear_error(call, folder, content, code):
    (folder / "a.rules").write_bytes(content)
    with pytest.raises(Refusal, match=code):
        call("folder.read", path="a.rules")
