"""`turnwright explain`."""

import os.path
from contextlib import suppress
from pathlib import Path

import click

from turnwright import Rules, TurnwrightError, explain, load_encounter, load_rules, read_file, write_file
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright.frontends.cli.inputs import load_if_save
from turnwright.frontends.cli.options import set_option
from turnwright.frontends.cli.terminal import print_line
from turnwright.rendering.reference import FORMATS
from turnwright_dsl.spelling import listing

_BY_SUFFIX = {".md": "markdown", ".html": "html", ".htm": "html", ".txt": "text"}
_SIGNATURE = "Written by `turnwright explain`, which may replace this file while this is its last line."


@click.command("explain")
@click.argument("name", metavar="RULES|ENCOUNTER|SAVE")
@click.argument("topic", required=False)
@set_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="What to print.  [default: markdown, or what FILE's name asks for]",
)
@click.option("-o", "--output", metavar="FILE", type=click.Path(path_type=Path), help="Write it to this file.")
def command(
    name: str, topic: str | None, options: dict[str, str], output_format: str | None, output: Path | None
) -> None:
    """Write the rules out as a handout for players.

    RULES is a rule file, or the name of a bundled ruleset. An encounter or a save stands for its rules and options.
    With a TOPIC, which is `order` or the name of an action, a status, a stat or the like, it prints only that entry.
    """
    rules = _rules_of(name, options)
    if output is None:
        click.echo(explain(rules, output_format or FORMATS[0], topic=topic), nl=False)
        return
    if output.suffix.lower() not in _BY_SUFFIX:
        message, advice = f"`{output}` is not a name for a handout", f"end the name in {listing(_BY_SUFFIX)}"
        raise TurnwrightError.of("unknown-format", message, None, advice)
    if os.path.lexists(output) and not _is_handout(output):
        message = f"`{output}` exists and is not a handout as `explain -o` left it, so it is left as it is"
        raise TurnwrightError.of("will-not-overwrite", message, None, "choose another name, or move that file")
    output_format = output_format or _BY_SUFFIX[output.suffix.lower()]
    signature = _SIGNATURE if output_format == "text" else f"<!-- {_SIGNATURE} -->"
    write_file(output, f"{explain(rules, output_format, topic=topic)}\n{signature}\n")
    print_line(f"Wrote {output}.")


def _rules_of(name: str, options: dict[str, str]) -> Rules:
    if not name.lower().endswith(ENCOUNTER_SUFFIXES):
        return load_rules(name, options)
    saved = load_if_save(name)
    return saved.rules.with_options(options) if saved else load_encounter(name, options).rules


def _is_handout(path: Path) -> bool:
    with suppress(TurnwrightError):
        return os.path.isfile(path) and read_file(path).rstrip().removesuffix(" -->").endswith(_SIGNATURE)
    return False
