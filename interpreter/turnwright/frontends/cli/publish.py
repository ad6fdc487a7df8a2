"""`turnwright publish`."""

from pathlib import Path

import click

from turnwright.frontends.cli.extras import requires_extra
from turnwright.frontends.cli.options import rules_option, seed_option, set_option
from turnwright.frontends.cli.terminal import print_diagnostics, print_line


@click.command("publish")
@click.argument("name", metavar="ENCOUNTER")
@click.option(
    "-o", "--output", required=True, metavar="FILE.html", type=click.Path(path_type=Path), help="Write this file."
)
@rules_option
@set_option
@seed_option
def command(name: str, output: Path, rules: str | None, options: dict[str, str], seed: int | None) -> None:
    """Write a fight as one file, to play in any browser.

    The file needs no network and nothing installed. Whoever has it can read all of the encounter, secrets included.
    """
    from turnwright.frontends.web.gathering import gather
    from turnwright.frontends.web.publishing import publish

    fight = gather(name, rules, options, seed)
    print_diagnostics(fight.encounter.warnings, err=True)
    with requires_extra("web"):  # Only to build the page, which a release's wheel has already.
        publish(fight, output)
    print_line(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB), which holds {', '.join(fight.files)}.")
    print_line("Whoever has it can read all of that, including any secrets in the encounter.")
