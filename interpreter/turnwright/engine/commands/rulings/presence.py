"""`gm leave` and `gm revive`."""

from contextlib import suppress

from turnwright.engine.commands.fields import stat_named
from turnwright.engine.commands.objections import is_next_ruling
from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.rulings.values import name_of_default_pool, set_value, take_value
from turnwright.engine.commands.words import Words, quoted
from turnwright.engine.state.errors import RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant
from turnwright.engine.state.setup import Located
from turnwright_dsl.model.falling import default_pool, retiring_watches
from turnwright_dsl.model.rules import Field, Watch
from turnwright_dsl.spelling import exact_number

LEAVE_FORM = "gm leave WHO"
REVIVE_FORM = "gm revive WHO [POOL] [VALUE]"


def read_leave(f: Fight, words: Words) -> Ruling:
    who = take_combatant(f, words)
    return lambda: f.program.retire(f, who)


def read_revive(f: Fight, words: Words) -> Ruling:
    who = (words.take_one_of(f.by_name) or [take_combatant(f, words)])[0]
    if who.present and is_next_ruling(f):
        advice = "`gm heal` mends them, and `gm remove` ends a status that keeps them down"
        raise words.refusal("illegal-command", f"{who.name} is still in the fight", advice)
    given: dict[Field, object] = {}
    if words:
        is_bare = exact_number(words.peek()) is not None
        name = name_of_default_pool(f, words, REVIVE_FORM) if is_bare else words.take()
        field = stat_named(f.program.ruleset, Located(name, words.command.span), "combatant")
        if not words:
            raise words.refusal("illegal-command", f"`{field.name}` needs a value", f"write `{REVIVE_FORM}`")
        given[field] = take_value(f, words, field, who)
    if is_next_ruling(f) and (watch := _would_retire(f, who, given)):
        pool = default_pool(f.program.ruleset)
        example = f"gm revive {quoted(who.name, last=True)} {pool.name if pool else 'POOL'} VALUE"
        message = f"{who.name} would be out again at once, since {watch.condition.span.quoted} ({watch.span})"
        words.object("illegal-command", message, f"give a value that keeps them in: `{example}`")

    def revive() -> None:
        for field, value in given.items():
            set_value(f, field, who, value)
        f.rule = None
        f.program.revive(f, who)

    return revive


def _would_retire(f: Fight, who: Combatant, given: dict[Field, object]) -> Watch | None:
    """Tries the values on, and puts the old ones back."""
    tried = {"present": True, **{str(f.program.layout.field(field)): value for field, value in given.items()}}
    before = {slot: getattr(who, slot) for slot in tried}
    try:
        for slot, value in tried.items():
            setattr(who, slot, value)
        for watch in retiring_watches(f.program.ruleset):
            with suppress(RuleError), locate_errors(f.program.limits):
                if watch.me and f.program.read(f, watch.condition, {watch.me: who}):
                    return watch
        return None
    finally:
        for slot, value in before.items():
            setattr(who, slot, value)
