"""The command line. Each command is `command` in the module of its name, imported only when it is run."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from turnwright import Diagnostic, TurnwrightError
from turnwright.frontends.cli.terminal import print_diagnostics
from turnwright_dsl.spelling import printable, suggestion

_COMMANDS = (
    "run",
    "play",
    "simulate",
    "playtest",
    "check",
    "test",
    "fmt",
    "explain",
    "list",
    "new",
    "web",
    "publish",
    "serve",
    "lsp",
)
_GC_THRESHOLD = 50_000


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS]  # Here `list` may be the module of that command.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: Any) -> Any:
        name = args[0]
        if name not in _COMMANDS and not name.startswith("-") and not ctx.resilient_parsing:
            ctx.fail(printable(f"there is no command `{name}`: {suggestion(name, _COMMANDS)}"))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # Loading makes many objects that all stay alive, and the usual threshold has them scanned over and over.
        gc.set_threshold(_GC_THRESHOLD)
        atexit.register(gc.freeze)  # Nor is it worth scanning them as the process ends.
        try:
            return super().invoke(ctx)
        except TurnwrightError as error:
            print_diagnostics(error.diagnostics, err=True)
        except BrokenPipeError:
            raise  # Click ends quietly when its reader has gone.
        except OSError as error:
            place = f" (`{error.filename}`)" if error.filename else ""
            print_diagnostics(
                [Diagnostic("system-error", f"the system refused: {error.strerror or error}{place}")], err=True
            )
        raise SystemExit(1)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="To begin: `turnwright list`, then `turnwright run atb`.",
)
@click.version_option(package_name="turnwright")
def main() -> None:
    """Run, check and balance the timing rules of tabletop combat."""
    # Names come in every script, and pages and pictures declare UTF-8, whatever the locale is.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
