"""`turnwright play`."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

import turnwright
from turnwright.frontends.cli.inputs import load_if_save, load_with_flags
from turnwright.frontends.cli.options import encounter_options
from turnwright.frontends.cli.terminal import print_diagnostics
from turnwright_dsl.spelling import fold


@click.command("play")
@click.argument("name", metavar="ENCOUNTER|SAVE")
@encounter_options
@click.option("--auto", "autopilot", metavar="SIDE", multiple=True, help="Let tactics play a side or a combatant.")
@click.option("--real-dice", is_flag=True, help="Ask for every roll and draw.")
@click.option("--new", is_flag=True, help="Start afresh, even if there is a fight to resume.")
@click.option("--save", "target", metavar="FILE", type=click.Path(path_type=Path), help="Keep the fight in this file.")
def command(
    name: str,
    rules: str | None,
    options: dict[str, str],
    seed: int | None,
    stop_after: tuple[str, int] | None,
    autopilot: tuple[str, ...],
    real_dice: bool,
    new: bool,
    target: Path | None,
) -> None:
    """Run a fight at the table, one command at a time.

    ENCOUNTER is an encounter file, or the name of a bundled example. After each command the fight is saved in this
    folder, as NAME.save.json. Playing the same encounter again, or that file, resumes it.
    """
    from rich.console import Console

    from turnwright.frontends.table import save_files
    from turnwright.frontends.table.export import is_timeline
    from turnwright.frontends.table.pipe import play_from
    from turnwright.frontends.table.session import Session

    if target and is_timeline(target):
        raise click.UsageError("`--save` names a save, not a timeline: `export FILE` writes one during play")
    if saved := load_if_save(name):
        if rules or options or seed is not None or stop_after or new or real_dice > saved.real_dice:
            raise click.UsageError("a save keeps its own rules and dice, so only `--save` and `--auto` can go with it")
        opened = save_files.open_save(saved, Path(name), target)
    else:
        encounter = load_with_flags(name, rules, options, stop_after)
        opened = save_files.open_encounter(
            encounter, name, target, seed=seed, real_dice=real_dice, new=new, autopilot=autopilot
        )
        print_diagnostics(() if opened.resumed else encounter.warnings, err=True)
    session = Session(opened, Console(soft_wrap=True), partial(print_diagnostics, err=True))
    succeeded = True
    try:
        for each in autopilot if opened.resumed and opened.combat.prompt else ():
            if not _is_on_autopilot(opened.combat.state, each) and not session.execute(
                f"gm auto {turnwright.quoted(each)}"
            ):
                raise SystemExit(1)
        with suppress(KeyboardInterrupt):
            if sys.stdin.isatty() and sys.stdout.isatty():
                from turnwright.frontends.table.keyboard import play_at_keyboard

                play_at_keyboard(session)
            else:
                succeeded = play_from((line.decode("utf-8-sig", "replace") for line in sys.stdin.buffer), session)
    finally:
        session.close()
    if not succeeded:
        raise SystemExit(1)


def _is_on_autopilot(state: "turnwright.State", name: str) -> bool:
    named = [who for who in state.combatants if fold(name) in (fold(who.name), fold(who.side))]
    return bool(named) and all(who.autopilot for who in named)
