"""The referee's commands, which cost nothing and work in every ruleset."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import MappingProxyType

from turnwright import events as e
from turnwright.engine.commands import objections
from turnwright.engine.commands.fields import read_value, stat_named
from turnwright.engine.commands.rulings import autopilot, joining, rule_changes, targets
from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.statuses import read_application, status_named
from turnwright.engine.commands.words import Words
from turnwright.engine.runtime.announce import announce, note
from turnwright.engine.state.errors import CommandError, RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant, Side
from turnwright.engine.state.setup import Located
from turnwright_dsl.spelling import fold, suggestion


def run_ruling(f: Fight, command: Located[str]) -> None:
    # The autopilot needs no values, and may be wanted for the very rolls that make them.
    if f.setting_up and fold(command.value).split()[1:2] != ["auto"]:
        _postpone(f, command)
    else:
        _carry_out(f, command, read_ruling(f, command, accepted=f.host.is_replaying))


def _postpone(f: Fight, command: Located[str]) -> None:
    """No rule can run while some values are still to be rolled, so the ruling is checked now and carried out then."""
    with suppress(RuleError), locate_errors(f.program.limits):  # Its bounds may rest on one of those values.
        read_ruling(f, command, accepted=f.host.is_replaying)
    _note(f, command, "will be carried out once the starting values are rolled")

    def catch_up() -> None:
        try:
            ruling = read_ruling(f, command, accepted=True)
        except CommandError as error:
            _note(f, command, f"is dropped: {error.diagnostics[0].message}")
        else:
            _carry_out(f, command, ruling)

    f.postponed += (catch_up,)


def _tidied(command: Located[str]) -> str:
    return " ".join(command.value.split())


def _who_know(f: Fight, command: Located[str]) -> list[str] | None:
    """A command that names a secret, or an effect that writes one, is the referee's alone."""
    words = {fold(word) for word in re.findall(r"\w+", command.value)}
    secrets = (*f.program.secrets.values(), *(each for each in f.program.ruleset.statuses.values() if each.known_to))
    keys = {"secret", *(each.key for each in secrets), *(key for own in f.secret_stats.values() for key in own)}
    return [] if keys & words else None


def _note(f: Fight, command: Located[str], remark: str) -> None:
    note(f, f"`{_tidied(command)}` {remark}", _who_know(f, command))


def _carry_out(f: Fight, command: Located[str], ruling: Ruling) -> None:
    # What the ruling sets off is no part of a selection or a secret that it may have interrupted.
    interrupted = f.rule, f.selecting, f.secrecy, f.interrupted_actions
    f.rule, f.selecting, f.secrecy, f.interrupted_actions = None, False, None, len(f.under_way)
    announce(f, e.Ruling, command=_tidied(command), known_to=_who_know(f, command))
    with _writing_through(f):
        ruling()
    f.rule, f.selecting, f.secrecy, f.interrupted_actions = interrupted


def read_ruling(f: Fight, command: Located[str], *, accepted: bool = False) -> Ruling:
    """Check a `gm` command, and return what carries it out. One that was `accepted` earlier stands, with a note."""
    words = Words(command)
    words.take()
    verb = words.take()
    if fold(verb) == rule_changes.VERB:
        return rule_changes.read(f, words, accepted=accepted)
    if fold(verb) not in COMMANDS:
        advice = suggestion(verb, COMMANDS)
        raise words.refusal("illegal-command", f"the referee has no command `{verb}`" if verb else "`gm` what?", advice)
    form, read = COMMANDS[fold(verb)]
    if not words:
        raise words.refusal("illegal-command", f"`gm {verb}` needs more", f"write `{form}`")
    ruling = read(f, words)
    if words:
        raise words.refusal("illegal-command", f"`{words.rest()}` is left over", f"write `{form}`")
    if not words.objections:
        return ruling
    if not accepted:
        raise words.objections[0]

    def despite_objection() -> None:
        _note(f, command, f"may not do what it says: {words.objections[0].diagnostics[0].message}")
        ruling()

    return despite_objection


def _apply(f: Fight, words: Words) -> Ruling:
    return read_application(f, take_combatant(f, words), words)


def _remove(f: Fight, words: Words) -> Ruling:
    who, status = take_combatant(f, words), status_named(f, words)
    if status.is_effect:
        raise words.refusal("illegal-command", f"`{status.name}` happens once, so there is nothing to remove")
    # Nobody has their starting statuses until the starting values are rolled.
    if not f.setting_up and not getattr(who, f.program.layout.held(status)):
        words.object("illegal-command", f"{who.name} does not have `{status.name}`, so there is nothing to remove")

    def remove() -> None:
        for held in getattr(who, f.program.layout.held(status)):
            f.rule = None
            f.program.remove[status.key](f, held)

    return remove


def _set(f: Fight, words: Words) -> Ruling:
    holders: dict[str, Combatant | Side | Fight] = {"fight": f, **f.groups_by_name, **f.sides_by_name, **f.by_name}
    holder = (words.take_one_of(holders) or [take_combatant(f, words)])[0]
    span, name = words.command.span, words.take()
    if not words:
        raise words.refusal("illegal-command", "`gm set` needs more", f"write `{COMMANDS['set'][0]}`")
    field = f.program.ruleset.fields.get(fold(name))
    if field and field.level in ("group", "side") and isinstance(holder, Combatant):
        holder = getattr(holder, field.level)
    elif field and field.level == "group" and isinstance(holder, Side):
        holder = f.groups_by_name.get(fold(holder.name), holder)
    level = type(holder).__name__.lower()
    stat = stat_named(f.program.ruleset, Located(name, span), level)
    objections.object_to_departed_holder(words, holder)
    objections.object_to_plus(words, stat, words.unread)
    value = read_value(f, stat, holder, Located(words.rest(), span))
    objections.object_to_departed_value(words, stat, value)
    objections.object_to_out_of_bounds(f, words, stat, holder, value)
    return lambda: f.program.store[stat.key](f, holder, value, "referee")


def _leave(f: Fight, words: Words) -> Ruling:
    who = take_combatant(f, words)
    return lambda: f.program.retire(f, who)


COMMANDS: dict[str, tuple[str, Callable[[Fight, Words], Ruling]]] = {
    "apply": ("gm apply WHO STATUS [VALUE] [for 2 turns]", _apply),
    "remove": ("gm remove WHO STATUS", _remove),
    "set": ("gm set WHO FIELD VALUE", _set),
    "leave": ("gm leave WHO", _leave),
    "join": (joining.FORM, joining.read),
    "auto": (autopilot.FORM, autopilot.read),
    "targets": (targets.FORM, targets.read),
}
REFEREE_COMMANDS: Mapping[str, str] = MappingProxyType({verb: form for verb, (form, _) in COMMANDS.items()})


@contextmanager
def _writing_through(f: Fight) -> Iterator[None]:
    """What happens inside is not kept apart, even among those who act together."""
    journal, wrote_through = f.together, f.together and f.together.writes_through
    if journal:
        journal.writes_through = True
    yield
    if journal:
        journal.writes_through = bool(wrote_through)
