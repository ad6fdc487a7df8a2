"""Who may give a command, and what they are told when it is refused."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from turnwright.combat.sharing.hiding import has_secrets, pause_for
from turnwright.combat.sharing.hoping import hopeful
from turnwright.engine.commands.actions import read_action
from turnwright.engine.commands.answers import read_answer
from turnwright.engine.commands.words import name_advice
from turnwright.engine.replay import Pause
from turnwright.engine.state.errors import CommandError, RuleError, locate_errors
from turnwright.engine.state.questions import ActionQuestion, ValueQuestion
from turnwright.engine.state.setup import Located
from turnwright_dsl.referee import REFEREE, is_ruling
from turnwright_dsl.spelling import fold


def identify(pause: Pause, name: str | None) -> str | None:
    """A combatant's name as the fight spells it, or `gm`, or None for an onlooker."""
    if name is None:
        return None
    key, fight = fold(str(name)), pause.fight
    if key == REFEREE:
        return REFEREE
    if key not in fight.by_name:
        advice = name_advice(key[:80], (each.name for each in fight.everyone))
        raise CommandError.of("unknown-name", f"nobody in the fight is called `{name!s:.80}`", help=advice)
    return fight.by_name[key].name


def unfinished(pause: Pause) -> Pause:
    if pause.question is None:
        raise CommandError.of("fight-over", "the fight is over", help="`undo` takes back the last command")
    return pause


def require_referee(pause: Pause, by: str | None, deed: str) -> None:
    if identify(pause, by) != REFEREE:
        raise CommandError.of("not-allowed", f"only the referee may {deed}")


def require_asked(pause: Pause, by: str | None, command: str | None) -> None:
    """That the command is this combatant's to give. The refusal does not say whose it is, which may be a secret."""
    if is_ruling(command or ""):
        require_referee(pause, by, "give a `gm` command")
    if by is None:
        raise CommandError.of("not-allowed", "an onlooker may give no command")
    if pause.question is None or pause.question.actor_name != by:
        raise CommandError.of("not-allowed", f"the fight is not waiting for {by}")


@contextmanager
def on_behalf_of(pause: Pause, by: str | None, command: str | None) -> Iterator[None]:
    """Around the giving of a command. Its failure is told in words that keep every secret."""
    if (by := identify(pause, by)) == REFEREE:
        yield
        return
    require_asked(pause, by, command)
    try:
        yield
    except (CommandError, RuleError):
        if not has_secrets(pause.fight):
            raise
        if command is not None:
            refuse_if_plainly_illegal(pause, by, command)
        what = f"`{' '.join(command.split())}`" if command else "leave this to their tactics"
        message = f"{by} cannot {what}, and why is a secret"
        raise CommandError.of("illegal-command", message, help="ask the referee") from None


def refuse_if_plainly_illegal(pause: Pause, viewer: str | None, command: str) -> None:
    """Raises the refusal, if what the viewer knows is enough for one."""
    known = pause_for(pause, viewer)
    fight, question = known.fight, known.question
    if known is not pause:
        fight.program = hopeful(fight.program)
    with suppress(RuleError), locate_errors(fight.program.limits):
        if isinstance(question, ActionQuestion):
            read_action(fight, question, Located(command))
        elif isinstance(question, ValueQuestion) and question.options != {}:
            read_answer(question, Located(command))
