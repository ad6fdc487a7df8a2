"""Why a referee's command that can be carried out would not do what it says."""

from turnwright.engine.commands.words import Words, in_quotes, quoted
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant
from turnwright.engine.state.setup import Located
from turnwright_dsl.model.rules import Field
from turnwright_dsl.spelling import fold

_COMMAND_WORDS = ("like", "side")


def is_next_ruling(f: Fight) -> bool:
    """Whether a ruling will meet the fight as it is now, with no other waiting to go first."""
    return not (f.setting_up and f.postponed)


def object_to_departed_holder(words: Words, holder: object) -> None:
    if isinstance(holder, Combatant) and not holder.present:
        message = f"{holder.name} is no longer in the fight, and no value brings anyone back"
        words.object("illegal-command", message, f"write `gm revive {quoted(holder.name, last=True)} POOL VALUE`")


def object_to_departed_value(words: Words, field: Field, value: object) -> None:
    for each in value if isinstance(value, tuple) else [value]:
        if isinstance(each, Combatant) and not each.present and not (field.domain and field.domain.items):
            words.object("bad-value", f"`{field.name}` cannot be {each.name}, who is no longer in the fight")


def object_to_plus(words: Words, field: Field, text: str) -> None:
    if field.keyword == "pool" and text.startswith("+"):
        message = f"`{text}` looks like a gain, but `gm set` gives `{field.name}` a new value"
        words.object("bad-value", message, "write the total, with no sign")


def object_to_out_of_bounds(f: Fight, words: Words, field: Field, holder: object, value: object) -> None:
    clamp = f.program.clamp.get(field.key)
    if clamp and is_next_ruling(f) and (bound := clamp(f, holder, value)) != value:
        whose = f"{holder.name}'s " if isinstance(holder, Combatant) else ""
        limit, way = ("max", "high") if bound < value else ("min", "low")
        message = f"{whose}`{field.name}` cannot be {value}: its `{limit}` is {bound}"
        words.object("bad-value", message, f"give the new value, not the change; {bound} is as {way} as it goes")


def object_to_run_on(f: Fight, words: Words, typed: str, advice: str) -> None:
    """Words with no quotes make one name or text, unless a later one has a meaning of its own in this fight."""
    ruleset, later = f.program.ruleset, Words(Located(typed))
    terms = {*_COMMAND_WORDS, *ruleset.fields, *ruleset.statuses, *(f.sides_by_name.keys() - f.by_name.keys())}
    later.take()
    while later:
        # `Big Goblin` is a name even beside a Goblin, but `Imp as Goblin` is not.
        if fold(later.take()) in terms or later.take_one_of(f.by_name):
            quoting = f"if it is all one, write `{in_quotes(typed)}`"
            words.object("illegal-command", f"`{typed}` looks like more than one thing", f"{advice}; {quoting}")
            return


def object_to_new_side(f: Fight, words: Words, typed: str) -> None:
    side = Words(Located(typed))
    side.take()
    if side and fold(typed) not in f.sides_by_name:
        advice = f"to start a side of that name, write `side={in_quotes(typed)}`"
        words.object("illegal-command", f"there is no side called `{typed}`", advice)
