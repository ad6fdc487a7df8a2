"""`turnwright web`: the workbench, in a browser."""

from pathlib import Path

import click

from turnwright.frontends.cli.extras import requires_extra


@click.command("web")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Listen on this port. By default 8642, or any that is free."
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def command(folder: Path, port: int | None, no_browser: bool) -> None:
    """Edit rules in a browser, and watch the fight change.

    The workbench opens and saves the files in FOLDER, by default the current one. Only this computer can reach it.
    """

    def announce(address: str) -> None:
        click.echo(f"The workbench is at {address} (Ctrl+C stops it)")
        if not no_browser:
            click.launch(address)

    with requires_extra("web"):
        from turnwright.frontends.web.server import serve

        serve(folder, port, announce)
