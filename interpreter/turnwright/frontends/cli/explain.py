"""`turnwright explain`."""

from pathlib import Path

import click

from turnwright import SUFFIXES, TurnwrightError, explain, load_rules, write_file
from turnwright.frontends.cli.options import set_option
from turnwright.frontends.cli.terminal import print_line
from turnwright.rendering.reference import FORMATS

_BY_SUFFIX = {".html": "html", ".htm": "html", ".txt": "text"}


@click.command("explain")
@click.argument("name", metavar="RULES")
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

    RULES is a rule file, or the name of a bundled ruleset. With a TOPIC, which is `order` or the name of an action, a
    status, a stat or the like, it prints only that entry.
    """
    rules = load_rules(name, options)
    if output is None:
        click.echo(explain(rules, output_format or FORMATS[0], topic=topic), nl=False)
        return
    is_input = any(
        each.path and output.exists() and output.samefile(each.path) for each in rules.checked.layer.lineage()
    )
    if is_input or any(output.name.lower().endswith(endings) for endings in SUFFIXES.values()):
        message = f"`{output}` is a name for rules, an encounter or a save, so no handout is written there"
        raise TurnwrightError.of("will-not-overwrite", message, None, "end the name in `.md`, `.html` or `.txt`")
    write_file(output, explain(rules, output_format or _BY_SUFFIX.get(output.suffix.lower(), FORMATS[0]), topic=topic))
    print_line(f"Wrote {output}.")
