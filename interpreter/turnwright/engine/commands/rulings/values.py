"""`gm set`, `gm damage` and `gm heal`."""

from functools import partial
from typing import Any

from turnwright.engine.commands import objections
from turnwright.engine.commands.fields import AllowedValues, InvalidValue, convert, read_value, stat_named
from turnwright.engine.commands.given_dice import read_dice
from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.words import Words, quoted
from turnwright.engine.runtime.announce import note
from turnwright.engine.runtime.secrets import who_know_value
from turnwright.engine.runtime.values import show
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant, Side
from turnwright.engine.state.setup import Located
from turnwright_dsl.model.falling import default_pool, vital_fields
from turnwright_dsl.model.rules import Field
from turnwright_dsl.spelling import fold, listing

SET_FORM = "gm set WHO FIELD VALUE"
DAMAGE_FORM = "gm damage WHO AMOUNT [POOL]"
HEAL_FORM = "gm heal WHO AMOUNT [POOL]"
_Holder = Combatant | Side | Fight


def read_set(f: Fight, words: Words) -> Ruling:
    holder, name = _take_holder(f, words), words.take()
    if not words:
        raise words.refusal("illegal-command", "`gm set` needs more", f"write `{SET_FORM}`")
    holder, stat = _field_of(f, words, holder, name)
    objections.object_to_departed_holder(words, holder)
    objections.object_to_plus(words, stat, words.unread)
    value = take_value(f, words, stat, holder)
    return partial(set_value, f, stat, holder, value)


def set_value(f: Fight, field: Field, holder: object, value: object) -> None:
    if f.together:
        f.together.overrule((holder, f.program.layout.field(field)), keeps_amounts=False)
        if field.known_to:
            f.together.overrule((holder, f.program.layout.revealed(field)), keeps_amounts=False)
    f.program.store[field.key](f, holder, value, "referee")


def take_value(f: Fight, words: Words, field: Field, holder: object) -> object:
    value = read_value(f, field, holder, Located(words.rest(), words.command.span))
    objections.object_to_departed_value(words, field, value)
    objections.object_to_out_of_bounds(f, words, field, holder, value)
    return value


def read_damage(f: Fight, words: Words) -> Ruling:
    return _read_change(f, words, DAMAGE_FORM, is_harm=True)


def read_heal(f: Fight, words: Words) -> Ruling:
    return _read_change(f, words, HEAL_FORM, is_harm=False)


def _read_change(f: Fight, words: Words, form: str, *, is_harm: bool) -> Ruling:
    holder, typed = _take_holder(f, words), words.take()
    if not typed:
        raise words.refusal("illegal-command", "the amount is missing", f"write `{form}`")
    if fold(typed) in f.program.ruleset.fields:
        raise words.refusal("illegal-command", f"the amount goes before `{typed}`", f"write `{form}`")
    holder, pool = _field_of(f, words, holder, words.take() or name_of_default_pool(f, words, form))
    if not pool.type.numeric:
        raise words.refusal("bad-value", f"`{pool.name}` is not a number", f"write `{SET_FORM}`")
    amount = _amount(f, words, pool, typed)
    objections.object_to_departed_holder(words, holder)
    is_rising = vital_fields(f.program.ruleset).get(pool, False) == is_harm
    if not f.setting_up and getattr(holder, f.program.layout.field(pool)) is None:
        advice = f"give it a value with `gm set {quoted(getattr(holder, 'name', 'fight'))} {pool.name} VALUE`"
        raise words.refusal("bad-value", f"{_whose(holder, pool)} is unknown", advice)
    return partial(_change, f, holder, pool, amount if is_rising else -amount)


def name_of_default_pool(f: Fight, words: Words, form: str) -> str:
    ruleset = f.program.ruleset
    if pool := default_pool(ruleset):
        return pool.name
    vital = [each.name for each in vital_fields(ruleset)]
    why = f"{listing(vital)} can put someone out" if vital else "no one pool puts anyone out"
    pools = vital or [each.name for each in ruleset.fields.values() if each.keyword == "pool" and not each.hidden]
    advice = f"write `{form.replace('[', '').replace(']', '')}`" + (f", with {listing(pools)}" if pools else "")
    raise words.refusal("illegal-command", f"which pool? Under these rules {why}", advice)


def _amount(f: Fight, words: Words, pool: Field, typed: str) -> Any:
    if read_dice(Located(typed, words.command.span), f.program.limits):
        raise words.refusal("bad-value", "the amount cannot be dice", f"roll `{typed}` yourself, and give the total")
    try:
        amount: Any = convert(f, pool.type, AllowedValues(), typed)
    except InvalidValue as invalid:
        raise words.refusal("bad-value", f"the amount {invalid}") from None
    if amount is None or amount <= 0:
        advice = "`gm damage` harms and `gm heal` mends, so the amount needs no sign"
        raise words.refusal("bad-value", f"the amount must be above 0, not {typed}", advice)
    return amount


def _change(f: Fight, holder: _Holder, pool: Field, amount: Any) -> None:
    slot, largest = str(f.program.layout.field(pool)), f.program.limits.number
    if (old := getattr(holder, slot)) is None:
        note(f, f"{_whose(holder, pool)} is unknown, and stays so", who_know_value(f, pool, holder))
        return
    new = wanted = max(-largest, min(old + amount, largest))
    if clamp := f.program.clamp.get(pool.key):
        new = clamp(f, holder, new)
    if new != old + amount:
        way = "higher" if amount > 0 else "lower"
        may_tell_a_secret = pool.hidden or f.program.secrets or f.secret_stats  # Of the value, or of its bound.
        note(f, f"{_whose(holder, pool)} goes no {way} than {show(new)}", [] if may_tell_a_secret else None)
    # Not `new`, since among those who act together what a bound stops may still count.
    f.program.store[pool.key](f, holder, wanted, "referee")


def _whose(holder: _Holder, field: Field) -> str:
    return f"{getattr(holder, 'name', 'the fight')}'s `{field.name}`"


def _take_holder(f: Fight, words: Words) -> _Holder:
    holders: dict[str, _Holder] = {"fight": f, **f.groups_by_name, **f.sides_by_name, **f.by_name}
    return (words.take_one_of(holders) or [take_combatant(f, words)])[0]


def _field_of(f: Fight, words: Words, holder: _Holder, name: str) -> tuple[_Holder, Field]:
    """A combatant's name also stands for their group or their side, if the value is kept there."""
    field = f.program.ruleset.fields.get(fold(name))
    if field and field.level in ("group", "side") and isinstance(holder, Combatant):
        holder = getattr(holder, field.level)
    elif field and field.level == "group" and isinstance(holder, Side):
        holder = f.groups_by_name.get(fold(holder.name), holder)
    return holder, stat_named(f.program.ruleset, Located(name, words.command.span), type(holder).__name__.lower())
