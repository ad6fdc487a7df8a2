"""Reading `STATUS [VALUE] [for 2 rounds]`, from an encounter or from the referee."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from turnwright.engine.commands.fields import InvalidValue, take_argument
from turnwright.engine.commands.objections import is_next_ruling
from turnwright.engine.commands.words import Words, in_quotes, names_with
from turnwright.engine.runtime.announce import note
from turnwright.engine.runtime.timers import is_already_over
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant, ResolvedDuration
from turnwright.engine.state.setup import Located
from turnwright_dsl.check.typed_durations import read_duration
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model.rules import Status
from turnwright_dsl.spelling import closest, fold, suggestion

DURATION_WORDS = ("for", "until")
_PRONOUNS = ("his", "her", "its", "their", "your")


def status_named(f: Fight, words: Words) -> Status:
    name, statuses = words.take(), f.program.ruleset.statuses
    if fold(name) in statuses:
        return statuses[fold(name)]
    advice = suggestion(name, (each.name for each in statuses.values()))
    if name.endswith(","):
        advice = "put several statuses in brackets, as in `[first, second]`"
    raise words.refusal(
        "unknown-name", f"these rules have no status called `{name}`" if name else "which status?", advice
    )


def read_application(f: Fight, who: Combatant, words: Words) -> Callable[[], None]:
    """Check the rest of a command, and return what carries it out."""
    status = status_named(f, words)
    held = f.program.layout.status_classes[status.key]()
    held.bearer = held.source = who
    form = " ".join([status.name, *(each.name.upper() for each in status.parameters)])
    values = []
    for parameter in status.parameters:
        try:
            left_out = parameter.type.optional and fold(words.peek()) in DURATION_WORDS
            value = (
                None
                if left_out
                else take_argument(f, parameter, {status.me: who, status.this: held}, words, last=False)
            )
        except InvalidValue as invalid:
            message = f"the `{parameter.name}` of `{status.name}` {invalid}"
            raise words.refusal("bad-value", message, invalid.help or f"write `{form}`") from None
        setattr(held, f.program.layout.field(parameter), value)
        values.append(value)
    if words and fold(words.peek()) not in DURATION_WORDS:
        raise words.refusal(
            "bad-value", f"`{words.rest()}` is left over", f"write `{form}`, and then any `for` or `until`"
        )
    if words and status.is_effect:
        raise words.refusal("bad-value", f"`{status.name}` happens once, so it takes no duration")
    duration = take_duration(f, who, words) if words else None
    if duration and is_already_over(duration):
        words.object("bad-value", f"`{duration.text}` is over before it starts", "give a length of 1 or more")
    if status.stacking == "ignore" and is_next_ruling(f) and _copies(f, who, status):
        message = f"{who.name} has `{status.name}` already, and these rules ignore a second one"
        words.object("illegal-command", message, "to put a new one in its place, `gm remove` it first")

    def apply() -> None:
        before = _copies(f, who, status)
        outer, f.secrecy = f.secrecy, status.known_to
        f.program.apply[status.key](f, who, who, duration, *values)
        f.secrecy = outer
        if not status.is_effect and _copies(f, who, status) == before:
            outcome = f"{who.name}'s `{status.name}` as it was" if before else f"{who.name} without `{status.name}`"
            note(f, f"the rules leave {outcome}")

    return apply


def _copies(f: Fight, who: Combatant, status: Status) -> list[object]:
    """Those that are held, with what is left of their durations."""
    copies = () if status.is_effect else getattr(who, f.program.layout.held(status))
    timers = (timer for each in f.timers.values() for timer in each) if copies else ()
    return [*copies, *(timer.left for timer in timers if timer.held in copies), *map(f.extensions.get, copies)]


def _with_name_quoted(f: Fight, duration: str) -> str:
    """A duration is read as a rule file would be, where a name such as Goblin 1 needs quotes."""
    parts = re.fullmatch(r"(until\s+)(.+)(['’]s\s.*)", duration, re.IGNORECASE)
    if parts is None or fold(parts[2]) not in f.by_name or parts[2].isidentifier():
        return duration
    return parts[1] + in_quotes(parts[2]).replace("{", "\\{") + parts[3]


def _with_owner_mended(f: Fight, duration: str) -> str | None:
    """`until my turn ends` for `until his turn ends`, and `until Ogre's turn ends` for `until Ogre turn ends`."""
    words, names = Words(Located(duration)), [each.name for each in f.roster]
    until, first = words.take(), words.peek()
    meant = [each.name for each in words.take_one_of(f.by_name)] or names_with(words.take(), names)
    name = meant[0] if meant else closest(first, names)
    if owner := "my" if fold(first) in _PRONOUNS else name and f"{name}'s":
        with suppress(TurnwrightError):
            read_duration(f.program.ruleset, _with_name_quoted(f, mended := f"{until} {owner} {words.unread}"))
            return mended
    return None


def take_duration(f: Fight, bearer: Combatant, words: Words) -> ResolvedDuration:
    text = words.rest()
    try:
        duration = read_duration(f.program.ruleset, _with_name_quoted(f, text))
    except TurnwrightError as error:
        cause = error.diagnostics[0]
        advice = (
            cause.help if cause.code == "unknown-name" else "write it like `for 2 turns` or `until my next turn starts`"
        )
        message = f"`{text}` is not a duration: {cause.message}"
        if mended := _with_owner_mended(f, text):
            message = f"`{text}` is not a duration: it takes a name with `'s`, or `my` for the bearer"
            advice = f"write `{mended}`"
        raise CommandError(replace(cause, message=message, span=words.command.span, help=advice, related=())) from None
    who = bearer if duration.of_bearer else None
    if duration.whose is not None:
        who = f.by_name.get(fold(duration.whose))
        if who is None or not who.present:
            advice = suggestion(duration.whose, (each.name for each in f.roster))
            raise words.refusal("unknown-name", f"nobody in the fight is called `{duration.whose}`", advice)
    return ResolvedDuration(duration.event, who, duration.count, duration.skips_current, text)
