"""Running the referee's commands, which cost nothing and work in every ruleset. Each is read in `rulings/`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import MappingProxyType

from turnwright import events as e
from turnwright.engine.commands.rulings import (
    autopilot,
    cancelling,
    conditions,
    giving,
    joining,
    moving,
    presence,
    rule_changes,
    sides,
    targets,
    values,
)
from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.words import Words
from turnwright.engine.runtime.announce import announce, note
from turnwright.engine.runtime.secrets import secret_fields
from turnwright.engine.state.errors import CommandError, RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.setup import Located
from turnwright_dsl.model.falling import default_pool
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
    """A command that names or implies a secret, or an effect that writes one, is the referee's alone."""
    _, verb, *words = [fold(word) for word in re.findall(r"\w+", command.value)]
    actions = [each for each in f.program.ruleset.actions.values() if each.known_to]
    kinds = f.bestiary.get("kinds", {}).values()
    if (verb == "cancel" and actions) or (verb == "join" and any(each.get("secret") for each in kinds)):
        return []
    if verb in ("damage", "heal", "revive") and not f.program.ruleset.fields.keys() & words[-1:]:
        words += [pool.key] if (pool := default_pool(f.program.ruleset)) else []
    secrets = (*f.program.secrets.values(), *(each for each in f.program.ruleset.statuses.values() if each.known_to))
    keys = {"secret", *(each.key for each in (*secrets, *actions, *secret_fields(f, "combatant")))}
    return [] if keys.intersection(words) else None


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
        advice = f"write `{verb}` with no `gm`" if fold(verb) in ("undo", "redo") else suggestion(verb, COMMANDS)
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


COMMANDS: dict[str, tuple[str, Callable[[Fight, Words], Ruling]]] = {
    "damage": (values.DAMAGE_FORM, values.read_damage),
    "heal": (values.HEAL_FORM, values.read_heal),
    "set": (values.SET_FORM, values.read_set),
    "apply": (conditions.APPLY_FORM, conditions.read_apply),
    "note": (conditions.NOTE_FORM, conditions.read_note),
    "remove": (conditions.REMOVE_FORM, conditions.read_remove),
    "move": (moving.FORM, moving.read),
    "give": (giving.FORM, giving.read),
    "cancel": (cancelling.FORM, cancelling.read),
    "side": (sides.FORM, sides.read),
    "leave": (presence.LEAVE_FORM, presence.read_leave),
    "revive": (presence.REVIVE_FORM, presence.read_revive),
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
        journal.writes_through = journal.has_ruling = True
    yield
    if journal:
        journal.writes_through = bool(wrote_through)
