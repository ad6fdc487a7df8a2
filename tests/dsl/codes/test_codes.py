"""Every code in the product has an entry in the manual and a test. Here are those that need a fight or a folder."""

import ast
import re
from pathlib import Path

import pytest

from support.marked import assert_as_marked
from turnwright import (
    TurnwrightError,
    check_encounter,
    check_rules,
    load_rules,
    parse_encounter,
    parse_rules,
    run_tests,
)
from turnwright.authoring.random_fights.search import play_random_fights

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
MANUAL = (ROOT / "docs/diagnostics.md").read_text("utf-8")
TAKES_A_CODE = re.compile(r"(Diagnostic|Mistake|Error\.of|refusal|_report|report\.error|warning|handling)$")
HYPHENATED = re.compile(r"[a-z]+(-[a-z]+)+")
# No comment can stand on the line that these point at. Each has a test below, or in test_legal_moves.py.
UNMARKABLE = {"undecided", "not-utf8", "not-an-encounter", "extends-cycle", "too-many-mistakes"}
# These need a second file, and test_includes_and_bestiaries.py has them.
UNMARKABLE |= {"include-cycle", "bad-include", "not-included"}
UNMARKABLE |= {"not-a-bestiary", "ambiguous-sheet", "unused-column", "bad-cell"}


def entries(text):
    return re.findall(r"^\| `([a-z0-9-]+)` \|", text, re.MULTILINE)


def codes_in(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Call(args=[ast.Constant(value=str(code)), *_]) if TAKES_A_CODE.search(ast.unparse(node.func)):
                yield code
            case ast.keyword(arg="code", value=ast.Constant(value=str(code))):
                yield code
            case ast.Yield(value=ast.Tuple(elts=[ast.Constant(value=str(code)), *_])) if HYPHENATED.fullmatch(code):
                yield code
            case ast.JoinedStr(values=[ast.Constant(value="nothing-to-"), _]):
                yield from ("nothing-to-undo", "nothing-to-redo")


def test_the_manual_has_each_code_of_the_source_once():
    sources = [path for folder in ("dsl", "interpreter") for path in (ROOT / folder).rglob("*.py")]
    assert sorted(entries(MANUAL)) == sorted({code for path in sources for code in codes_in(path)})


def test_every_code_has_a_test_that_marks_its_line_or_else_names_it():
    located, unlocated = map(entries, MANUAL.split("\n## Without a line"))
    texts = {
        kind: "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob(f"*.{kind}"))
        for kind in ("rules", "yaml", "py")
    }
    marks = re.findall(r"# (?:error|warning): ([a-z0-9, -]+)", texts["rules"] + texts["yaml"])
    assert set(located) - set(re.findall(r"[\w-]+", " ".join(marks))) == UNMARKABLE
    assert [code for code in unlocated if not re.search(rf'["\[]{code}\\?["\]]', texts["py"])] == []


def test_encounters():
    def run(source):
        found = check_encounter(source.text)
        if not found:
            list(parse_encounter(source.text).run(1, warn=found.append))
        return found

    assert_as_marked(HERE / "encounters.yaml", run)


def test_fights():
    def failures(source):
        return [each for result in run_tests(parse_rules(source.text)) for each in result.failures]

    assert_as_marked(HERE / "fights.rules", failures)


def test_playtests():
    def faults(source):
        return [each.diagnostic for each in play_random_fights(parse_rules(source.text), fights=8).faults]

    assert_as_marked(HERE / "playtests.rules", faults)


def test_files(tmp_path, monkeypatch):
    """The tests may run as a user who can read anything, so the refusal is staged."""
    (tmp_path / "locked.rules").touch()
    read_text = Path.read_text

    def refuse(path, *given):
        if path.name == "locked.rules":
            raise PermissionError(13, "Permission denied")
        return read_text(path, *given)

    monkeypatch.setattr(Path, "read_text", refuse)
    assert_as_marked(HERE / "files.rules", lambda source: check_rules(source.text, folder=tmp_path, within=tmp_path))


def places(diagnostics):
    return [(each.code, each.span.line) for each in diagnostics]


@pytest.mark.parametrize(
    ("saved", "code", "line"),
    [
        (b'language 1\nruleset "Mine"\nstat \xe9lan\n', "not-utf8", 3),
        (b'language 1\n\nruleset "Mine" extends mine\n', "extends-cycle", 3),
        (b'language 1\nruleset "Mine"\n' + b"stat =\n" * 50, "too-many-mistakes", 43),
    ],
    ids=["encoding", "cycle", "flood"],
)
def test_a_whole_file(tmp_path, saved, code, line):
    (tmp_path / "mine.rules").write_bytes(saved)
    with pytest.raises(TurnwrightError) as raised:
        load_rules(tmp_path / "mine.rules")
    assert places(raised.value.diagnostics)[-1] == (code, line)


def test_a_withheld_file_is_named_and_no_line_is_drawn():
    (found,) = check_rules("password: hunter2", name="notes")
    assert str(found).split("\n")[1:] == [" --> notes:1:1", "  = help: a rule file starts with the line `language 1`"]


@pytest.mark.parametrize(("typed", "meant"), [("mien", "mine"), ('"mien.rules"', "mine.rules")])
def test_a_file_beside_is_suggested_unless_the_reading_is_confined(tmp_path, typed, meant):
    (tmp_path / "mine.rules").touch()
    text = f'language 1\nruleset "Child" extends {typed}'
    assert check_rules(text, folder=tmp_path)[0].help == f"did you mean `{meant}`?"
    assert "mine" not in check_rules(text, folder=tmp_path, within=tmp_path)[0].help


def test_something_that_is_no_encounter():
    assert places(check_encounter("milk: 2\neggs: 6\n")) == [("not-an-encounter", 1)]
