"""`gm join`."""

from dataclasses import replace
from itertools import count

from turnwright.engine.commands import objections
from turnwright.engine.commands.fields import has_fixed_domain, read_stats, read_value
from turnwright.engine.commands.kinds import drawn_from, kinds_near, unknown_kind
from turnwright.engine.commands.lineup import join, secret_key, tactics_key
from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.statuses import status_named
from turnwright.engine.commands.words import Words, in_quotes, items_in
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import DEFAULT_TACTICS
from turnwright.engine.state.setup import Entrant, Located
from turnwright.engine.state.setup_data import kind_names, read_kind
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.model.types import Sort
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold, listing

FORM = "gm join NAME [from=KIND] [side=SIDE] [group=GROUP] [id=ID] [secret=STATS] [STAT=VALUE ...]"
_USAGE = f"write `{FORM}`"
_NAMED_IN_FIGHT = (Sort.COMBATANT, Sort.GROUP, Sort.SIDE, Sort.ACTION)


def read(f: Fight, words: Words) -> Ruling:
    entrant, ruleset = _entrant(f, words), f.program.ruleset
    name, side, group = entrant.name.value, entrant.side, entrant.group
    if not name.strip() or "=" in name or fold(name) == REFEREE:
        raise words.refusal("illegal-command", f"`{name}` cannot be a combatant's name", _USAGE)
    if fold(name) in f.by_name:
        raise words.refusal("repeated-name", f"this fight already has someone called {name}", "choose another name")
    if len(f.everyone) >= f.program.limits.combatants:
        raise CommandError(f.program.limits.exceeded("combatants", "the fight is full", words.command.span))
    if entrant.id and entrant.id.value in f.ids.values():
        raise words.refusal("repeated-id", f"someone in this fight already has the id `{entrant.id.value}`")
    # What can be refused now is, since a postponed ruling that fails later takes somebody's roll with it.
    tactics_key(ruleset, entrant.tactics)
    for secret in entrant.secret:
        secret_key(ruleset, secret)
    for status in entrant.statuses:
        status_named(f, Words(status))
    newcomer = f.program.new_combatant()
    newcomer.name = name
    for field, value in read_stats(ruleset, [entrant])[0].items():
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


def _entrant(f: Fight, words: Words) -> Entrant:
    span, typed, fields = words.command.span, words.unread, f.program.ruleset.fields
    parts = [] if fold(words.peek()).startswith("from=") else [words.take()]
    while words and "=" not in words.peek():
        parts.append(words.take())
    name, typed = " ".join(parts), typed.removesuffix(words.unread).strip()
    kind = read_kind(f.bestiary, name) or read_kind(f.bestiary, _stem(name))
    if kind is None:
        objections.object_to_run_on(f, words, typed, _USAGE)
    given = _pairs(f, words)
    # A stat of the same name comes first, as it did before these words had a meaning here.
    own = {key: given.pop(key)[1] for key in ("group", "from", "id", "secret") if key in given and key not in fields}
    entrant = Entrant(
        name=Located(name, span),
        side=given.pop("side", ("", None))[1],
        group=own.get("group"),
        stats=tuple((Located(key, span), Located(value, span)) for key, value in given.values()),
        id=Located(own["id"], span) if "id" in own else None,
        secret=tuple(Located(each.strip(), span) for each in items_in(own.get("secret", ""))),
    )
    if "from" in own and (kind := read_kind(f.bestiary, own["from"])) is None:
        raise unknown_kind(Located(own["from"], span), kind_names(f.bestiary))
    is_bare = not (kind or entrant.stats) and fold(typed) == fold(name)
    if is_bare and (meant := kinds_near(_stem(name), kind_names(f.bestiary))):
        advice = f"did you mean {listing(meant)}? For someone with the rules' own stats, write `{in_quotes(name)}`"
        words.object("unknown-name", f"the bestiary has no kind called `{name}`", advice)
    return _of_kind(f, entrant, kind) if kind else entrant


def _of_kind(f: Fight, entrant: Entrant, kind: Entrant) -> Entrant:
    """One more of a kind takes the next number, and whatever the last of them was given besides stats."""
    fields, stem = f.program.ruleset.fields, kind.name.value
    fellows = [who for who in f.everyone if fold(stem) in (fold(who.name), fold(_stem(who.name)))]
    if fold(entrant.name.value) in ("", fold(stem)):
        names = (f"{stem} {number}" for number in count(len(fellows) + 1))
        name = next(each for each in names if fold(each) not in f.by_name) if fellows else stem
        entrant = replace(entrant, name=replace(entrant.name, value=name))
    # The rules may have been changed since the bestiary was read.
    kind = replace(kind, stats=tuple(pair for pair in kind.stats if fold(pair[0].value) in fields))
    if fellows and fold(_stem(entrant.name.value)) == fold(stem):
        last = fellows[-1]
        joins_them = entrant.side is None or fold(entrant.side) == fold(last.side.name)
        group = last.group.name if f.program.ruleset.has_groups and joins_them else last.name
        kind = replace(
            kind,
            side=kind.side if last.side.name == last.name else last.side.name,
            group=kind.group if group == last.name else group,
            tactics=kind.tactics if last.tactics == DEFAULT_TACTICS else Located(last.tactics),
            secret=(*kind.secret, *map(Located, f.secret_stats.get(last.name, ()))),
        )
    return drawn_from(entrant, kind)


def _stem(name: str) -> str:
    """`Goblin` for Goblin 2."""
    stem, _, number = name.rpartition(" ")
    return stem if stem and number.isdecimal() else name


def _pairs(f: Fight, words: Words) -> dict[str, tuple[str, str]]:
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
            objections.object_to_run_on(f, words, value, _USAGE)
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
