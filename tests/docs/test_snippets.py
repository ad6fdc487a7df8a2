"""Every rule snippet, command and Python example in the manual is run, page by page, in an empty folder.

A fence's tag says how: `rules`, `yaml`, `python`, `sh` or `console`. A second word is a file to save it as.
An example of the language shows its result in a `test`, and extends the practice rules unless it is a whole file.
"""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import turnwright
from turnwright.frontends.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SPECIFICATION = sorted((ROOT / "docs/language").glob("*.md"))
NOT_RUN = {"text", "json", "lua", "mermaid"}
# These run until they are stopped, or first build the page, so only their flags are checked here.
NOT_STARTED = {"web", "lsp", "publish"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def fences_in(page):
    return [each for each in MarkdownIt().parse(page.read_text(encoding="utf-8")) if each.type == "fence"]


def save_practice_rules():
    (fence,) = (each for each in fences_in(ROOT / "docs/language.md") if each.info == "rules practice.rules")
    Path("practice.rules").write_text(fence.content, encoding="utf-8")


def check_rules(text, folder, heading):
    whole = text if text.startswith("language") else f"language 1\n{heading}\n{text}"
    rules = turnwright.parse_rules(whole, folder=folder)
    assert [str(failure) for result in turnwright.run_tests(rules) for failure in result.failures] == []


def run_command(line):
    _, *arguments = shlex.split(line, comments=True)
    if arguments[0] in NOT_STARTED:
        arguments.append("--help")
    elif {"playtest", "simulate", "--play"} & {*arguments} and "--fights" not in arguments:
        arguments += ["--fights", "10"]  # A whole study may take a minute.
    redirected = None
    if ">" in arguments:
        *arguments, _, redirected = arguments
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    if redirected:
        Path(redirected).write_text(result.stdout, encoding="utf-8")
    return result


def check_shell(text):
    for line in text.splitlines():
        if line.startswith("turnwright "):
            result = run_command(line)
            assert result.exit_code == 0, result.output


def check_console(text):
    for command, *shown in (part.splitlines() for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]):
        pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line.rstrip()) + r" *\n" for line in shown)
        output = run_command(command).output
        assert re.match(pattern, output), f"{command} printed:\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_snippet(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    heading = 'ruleset "A fragment"'
    if page in SPECIFICATION:
        save_practice_rules()
        heading += " extends practice"
    for fence in fences_in(page):
        tag, _, file = fence.info.partition(" ")
        if file:
            Path(file).write_text(fence.content, encoding="utf-8")
        match tag:
            case "rules" if not file.startswith("broken"):
                check_rules(fence.content, tmp_path, heading)
            case "yaml":
                assert [str(each) for each in turnwright.check_encounter(fence.content, folder=tmp_path)] == []
            case "python":
                exec(compile(fence.content, f"{page.name}:{fence.map[0] + 1}", "exec"), names)
            case "sh":
                check_shell(fence.content)
            case "console":
                check_console(fence.content)
            case _:
                assert tag in NOT_RUN or file, f"line {fence.map[0] + 1}: the fence needs a tag"


@pytest.mark.parametrize("page", SPECIFICATION, ids=name_of)
def test_every_example_of_the_language_shows_its_result(page):
    # One that is saved as a file is played by a later command instead.
    examples = [each for each in fences_in(page) if each.info == "rules"]
    assert [each.map[0] + 1 for each in examples if not re.search(r"^  (expect|refuse) ", each.content, re.M)] == []


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_specification_has_every_built_in_function():
    from turnwright_dsl.check.expressions import functions, state_functions

    specification = "".join(page.read_text(encoding="utf-8") for page in SPECIFICATION)
    assert [
        name for name in (*functions.FUNCTIONS, *state_functions.FUNCTIONS) if f"`{name}(" not in specification
    ] == []
