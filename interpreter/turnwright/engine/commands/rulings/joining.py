"""`gm join`."""

from dataclasses import replace

from turnwright.engine.commands import objections
from turnwright.engine.commands.fields import has_fixed_domain, read_stats, read_value
from turnwright.engine.commands.lineup import join
from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.words import Words
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.setup import Entrant, Located
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.model.types import Sort
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold

FORM = "gm join NAME [side=SIDE] [group=GROUP] [STAT=VALUE ...]"
_NAMED_IN_FIGHT = (Sort.COMBATANT, Sort.GROUP, Sort.SIDE, Sort.ACTION)


def read(f: Fight, words: Words) -> Ruling:
    span, typed, parts = words.command.span, words.unread, [words.take()]
    while words and "=" not in words.peek():
        parts.append(words.take())
    usage = f"write `{FORM}`"
    objections.object_to_run_on(f, words, typed.removesuffix(words.unread).strip(), usage)
    name, given = " ".join(parts), _pairs(f, words, usage)
    if not name.strip() or "=" in name or fold(name) == REFEREE:
        raise words.refusal("illegal-command", f"`{name}` cannot be a combatant's name", usage)
    if fold(name) in f.by_name:
        raise words.refusal("repeated-name", f"this fight already has someone called {name}", "choose another name")
    if len(f.everyone) >= f.program.limits.combatants:
        raise CommandError(f.program.limits.exceeded("combatants", "the fight is full", span))
    side = given.pop("side", ("", None))[1]
    group = None if "group" in f.program.ruleset.fields else given.pop("group", ("", None))[1]
    stats = tuple((Located(key, span), Located(value, span)) for key, value in given.values())
    entrant = Entrant(name=Located(name, span), side=side, group=group, stats=stats)
    # What can be refused now is, since a postponed ruling that fails later takes somebody's roll with it.
    newcomer = f.program.new_combatant()
    newcomer.name = name
    for field, value in read_stats(f.program.ruleset, [entrant])[0].items():
        if has_fixed_domain(field):
            start = read_value(f, field, newcomer, value)
            objections.object_to_departed_value(words, field, start)
            if all(isinstance(bound, Constant) for bound in field.bounds):
                objections.object_to_out_of_bounds(f, words, field, newcomer, start)
        elif (
            (field.type.item or field.type).sort in _NAMED_IN_FIGHT
            and not f.postponed
            and not any(fold(own) in fold(str(value.value)) for own in (name, side, group) if own)
        ):
            read_value(f, replace(field, domain=None), newcomer, value)
    return lambda: join(f, replace(entrant, is_exact=not words.objections))


def _pairs(f: Fight, words: Words, usage: str) -> dict[str, tuple[str, str]]:
    """`STAT=VALUE ...`, by folded name. A value runs on until the next `=`, so it may have spaces."""
    pairs: dict[str, tuple[str, str]] = {}
    while words:
        name, _, value = words.take().partition("=")
        while words and "=" not in words.peek():
            value += f" {words.take()}"
        field = f.program.ruleset.fields.get(fold(name))
        if fold(name) == "side":
            objections.object_to_new_side(f, words, value)
        elif field and field.type.sort is Sort.TEXT and field.domain is None:
            objections.object_to_run_on(f, words, value, usage)
        value = Words(Located(value)).rest()
        if not name or not value or fold(name) in pairs:
            problem = (
                f"`{name}` is given twice"
                if fold(name) in pairs
                else "each value is written `STAT=VALUE`, with no spaces"
            )
            raise words.refusal("illegal-command", problem)
        pairs[fold(name)] = name, value
    return pairs
