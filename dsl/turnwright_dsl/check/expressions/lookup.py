"""What a name means on its own."""

import re
from dataclasses import replace

from turnwright_dsl.check.lowering import conditional, constant, operation
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.names.symbols import Symbol, Value, unknown_name
from turnwright_dsl.check.names.visibility import CLOCKS, STATUSES, TOP_LEVEL
from turnwright_dsl.check.report import Mistake
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Action, ActionOrStatus, Field, Formula, Option, Status
from turnwright_dsl.model.types import COMBATANT, FRACTION, GROUP, SIDE, TEXT, TRUTH, WHOLE, Sort, Type, list_of
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import closest, fold
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

Arguments = tuple[n.Expr, ...] | None
COMBATANTS = list_of(COMBATANT)
_CONSTANTS = {"yes": True, "no": False, "unknown": None}
_GLOBAL_LISTS = {
    "combatants": COMBATANTS,
    "groups": list_of(GROUP),
    "sides": list_of(SIDE),
    "fallen": list_of(replace(COMBATANT, may_be_fallen=True)),
}
_YIELDING_TO_STATUSES = ("group", "groups", "fallen", "cause")
_SINGLETONS = {"fight": Sort.FIGHT, REFEREE: Sort.REFEREE, "turn": Sort.TURN}
# The built-in properties of each sort of value: their operation and type.
PROPERTIES: dict[Sort, dict[str, tuple[str, Type]]] = {
    Sort.COMBATANT: {
        "group": ("group", GROUP),
        "side": ("side", SIDE),
        "name": ("name", TEXT),
        **{word: (word, COMBATANTS) for word in ("others", "allies", "foes")},
    },
    **{team: {"name": ("name", TEXT), "members": ("members", COMBATANTS)} for team in (Sort.GROUP, Sort.SIDE)},
    Sort.FIGHT: {"winner": ("winner", SIDE.or_unknown), "over": ("over", TRUTH)},
    Sort.TURN: {"actor": ("turn_actor", COMBATANT.or_unknown)},
    Sort.ACTION: {"actor": ("actor", COMBATANT), "name": ("declared_name", TEXT)},
    Sort.STATUS: {"bearer": ("bearer", COMBATANT), "source": ("source", COMBATANT), "name": ("declared_name", TEXT)},
}
BUILT_IN_NAMES = ("me", "this", *_CONSTANTS, *_GLOBAL_LISTS, *_SINGLETONS, "group", "side", "others", "allies", "foes")


def bare(name: n.Name, cx: Context) -> t.Term:
    if name.key in cx.locals:
        return replace(cx.locals[name.key], span=name.span)
    if found := declared(name, cx):
        symbol, is_visible = found
        if (is_visible or not is_built_in(name, cx)) and (cx.me or not means_clock(symbol, name, cx)):
            return read_own(symbol.get(name.span), name.span, None, cx)
    if term := _built_in(name, cx):
        return term
    cx.symbols.skip_if_incomplete([cx.definition])
    raise _unknown_value(name, cx)


def declared(name: n.Name, cx: Context) -> tuple[Symbol[Value], bool] | None:
    """The stat, formula or option that a bare name means, and whether the file that uses it can see it."""
    symbols, model = cx.symbols, cx.definition.model if cx.definition else None
    own = cx.definition.values.get(name.key) if cx.definition else None
    shared = symbols.values.get(name.key)
    knows_shared = shared is not None and symbols.visibility.is_visible(TOP_LEVEL, name)
    if own and model:
        knows_own = is_visible_in(model, name, cx)
        if knows_own or not knows_shared:
            return own, knows_own
    return (shared, knows_shared) if shared else None


def is_visible_in(model: ActionOrStatus, name: n.Name, cx: Context) -> bool:
    kinds = model.kinds if isinstance(model, Action) else ()
    return any(cx.symbols.visibility.is_visible(place, name) for place in (model.key, *kinds))


def bare_names(expr: n.Expr) -> list[n.Name]:
    """The names in an expression that stand alone: not after a dot, and not those of functions."""
    parts = list(descendants(expr, n.Expr))
    attached = {each.name for each in parts if isinstance(each, n.Member | n.Call | n.Is)}
    return [each for each in parts if isinstance(each, n.Name) and each not in attached]


def is_own(name: n.Name, cx: Context) -> bool:
    """Whether a bare name means a value of the action or status that it stands in."""
    found = declared(name, cx)
    return bool(found and cx.definition and found[0] is cx.definition.values.get(name.key))


def means_clock(symbol: Symbol[Value], name: n.Name, cx: Context) -> bool:
    """Where there is no `me`, a name of both a combatant's or side's value and a `clock` means the clock."""
    if name.key not in cx.symbols.clocks:
        return False
    read = symbol.get().effective
    return read.level != "fight" if isinstance(read, Field) else isinstance(read, Formula) and read.me is not None


def is_built_in(name: n.Name, cx: Context) -> bool:
    symbols = cx.symbols
    on_the_clock = name.key in symbols.scopes or name.key in symbols.clocks
    return _has_other_meaning(name, cx) or (on_the_clock and symbols.visibility.is_visible(CLOCKS, name))


def _has_other_meaning(name: n.Name, cx: Context) -> bool:
    key, definition = name.key, cx.definition
    if definition and definition.trigger and key == definition.trigger.key:
        return True
    if definition and isinstance(definition.model, Status) and key == "source":
        return True
    if key == "cause" and cx.is_on_change:
        return True
    return key in BUILT_IN_NAMES or key in PROPERTIES[Sort.COMBATANT] or key in cx.symbols.statuses


def _built_in(name: n.Name, cx: Context) -> t.Term | None:
    key, span, definition = name.key, name.span, cx.definition
    if definition and key in ("this", definition.trigger and definition.trigger.key):
        this = t.local(definition.model.this, span)
        if definition.trigger is None or key == "this":
            return this
        return operation(span, Type(Sort.ACTION, members=cx.symbols.actions_of(definition.trigger)), "trigger", this)
    if definition and key == "source" and definition.model.this.type.sort is Sort.STATUS:
        return operation(span, COMBATANT, "source", t.local(definition.model.this, span))
    is_taken = _has_other_meaning(name, cx) and not cx.symbols.visibility.is_visible(CLOCKS, name)
    if not is_taken and (term := _clock_value(name, span, cx)):
        return term
    if key in _CONSTANTS:
        return constant(span, _CONSTANTS[key])
    if key in _GLOBAL_LISTS and not _means_status(name, cx):
        cx.ruleset.has_groups |= key == "groups"
        return operation(span, _GLOBAL_LISTS[key], key)
    if key == "cause" and cx.is_on_change and not _means_status(name, cx):
        return operation(span, Type(Sort.ACTION, members=frozenset(cx.symbols.actions)).or_unknown, key)
    if key in _SINGLETONS:
        return t.Constant(span, Type(_SINGLETONS[key]), None)
    if key == "me":
        return cx.myself(span)
    if cx.team and key == cx.team.name:
        return t.local(cx.team, span)
    if key in PROPERTIES[Sort.COMBATANT] or key in cx.symbols.statuses:
        return built_in_member(cx.myself(span), name, span, cx)
    return None


def _means_status(name: n.Name, cx: Context) -> bool:
    is_declared = name.key in cx.symbols.statuses and cx.symbols.visibility.is_visible(STATUSES, name)
    return is_declared and name.key in _YIELDING_TO_STATUSES


def _clock_value(name: n.Name, span: Span, cx: Context) -> t.Term | None:
    if scope := cx.symbols.scopes.get(name.key):
        return t.ClockValue(span, scope.get(name.span), name.key)
    if clock := cx.symbols.clocks.get(name.key):
        cx.report.refer(name.span, clock.span)
        return t.ClockValue(span, FRACTION if name.key in cx.symbols.exact_clocks else WHOLE, name.key)
    return None


def _unknown_value(name: n.Name, cx: Context) -> Mistake:
    symbols = cx.symbols
    hints = {
        "true": "write `yes`",
        "false": "write `no`",
        "it": "`it` is the item inside `where`, `least`, `most`, `sorted` or `copies`",
        "this": "`this` is the action or status whose braces it stands in",
        "target": "give the action a target, as in `action attack(target in others)`",
        "cause": "`cause` is the action behind a change, in a hook such as `when my hp changes`",
        "once": "write `1`",
        "twice": "write `2`",
        "parts": "put a comma before `in parts`",
        **dict.fromkeys(["descending", "desc"], "after the key, and with no comma, write `highest first`"),
        **dict.fromkeys(["dead", "defeated", "downed"], "write `fallen`"),
        **dict.fromkeys(["enemies", "opponents"], "write `foes`"),
        **dict.fromkeys(["everyone", "everybody", "all"], "write `combatants`"),
        **dict.fromkeys(["self", "myself", "i"], "write `me`"),
    }
    declarations = [
        *symbols.values.values(),
        *symbols.scopes.values(),
        *(cx.definition.values.values() if cx.definition else ()),
    ]
    known = [*cx.locals, *(each.name.text for each in declarations), *BUILT_IN_NAMES]
    for option in cx.ruleset.options.values():
        if any(isinstance(each, str) and fold(each) == name.key for each in option.choices):
            hints[name.key] = f"to test the option, write `{option.name} is {name.text}`"
    if re.fullmatch(r"df|d\d+(k\d+|d[hl]\d*)", name.key):
        hints[name.key] = f"these dice need their number in front, as in `4{name.text}`"
    if name.key in symbols.groups:
        hints[name.key] = f"for those that wait, write `waiting({name.text})` or `fight.waiting({name.text})`"
    near = closest(name.text, dict.fromkeys(known))
    declare = f'declare it with `stat` or `formula`, or write it in quotes if it is text: "{name.text}"'
    advice = hints.get(name.key) or (f"did you mean `{near}`?" if near else declare)
    return Mistake("unknown-name", f"nothing here is called `{name.text}`", name.span, advice)


def read_own(value: Value, span: Span, arguments: Arguments, cx: Context) -> t.Term:
    """Read a stat, formula or option that is named with no owner before it."""
    plain = value.plain
    read = value.with_modifiers if value.with_modifiers and cx.unmodified != plain.key else plain
    this = t.local(cx.definition.model.this, span) if cx.definition else None
    if isinstance(read, Field):
        return read_value(read, span, own_holder(read, span, cx), None, arguments, cx)
    who = cx.myself(span) if isinstance(read, Formula) and read.me else None
    return read_value(read, span, who, this, arguments, cx)


def own_holder(field: Field, span: Span, cx: Context) -> t.Term | None:
    """Whose field a bare name means."""
    if field.level in ("action", "status") and cx.definition:
        return t.local(cx.definition.model.this, span)
    if cx.team and field.level == cx.team.name:
        return t.local(cx.team, span)
    return None if field.level == "fight" else holder(field, cx.myself(span))


def holder(field: Field, owner: t.Term) -> t.Term | None:
    """Whose field `owner.field` means: a combatant stands for its group or its side, and anyone for the fight."""
    if field.level == "fight":
        return None
    if field.level in ("group", "side") and owner.type.sort is Sort.COMBATANT:
        return operation(owner.span, SIDE if field.level == "side" else GROUP, field.level, owner)
    if field.level != owner.type.sort.name.lower():
        message = f"`{field.name}` belongs to each {field.level}, and {owner.span.quoted} is {owner.type}"
        raise Mistake("wrong-type", message, owner.span, f"put a {field.level} before the dot{hint_if_number(owner)}")
    return owner


def hint_if_number(owner: t.Term) -> str:
    is_number = owner.type.sort is Sort.WHOLE
    return "; a parameter is a number unless it says otherwise, as in `target in others`" if is_number else ""


def read_value(
    read: Option | Field | Formula,
    span: Span,
    who: t.Term | None,
    this: t.Term | None,
    arguments: Arguments,
    cx: Context,
) -> t.Term:
    parameters = read.parameters if isinstance(read, Formula) else ()
    given = check_arguments(read.name, [(each.name, each.type) for each in parameters], arguments, span, cx)
    if isinstance(read, Option):
        return constant(span, read.value)
    if isinstance(read, Field):
        return t.Stored(span, read.type, read, who)
    implied = [term for variable, term in ((read.me, who), (read.this, this)) if variable and term]
    return t.Call(span, read.type, read, (*implied, *given))


def check_arguments(
    name: str, parameters: list[tuple[str, Type]], arguments: Arguments, span: Span, cx: Context
) -> tuple[t.Term, ...]:
    """Optional parameters may be left out from the end."""
    given = arguments or ()
    if len(given) > len(parameters) or any(not type_.optional for _, type_ in parameters[len(given) :]):
        form = f"{name}({', '.join(each for each, _ in parameters)})" if parameters else name
        wanted = f"{len(parameters) or 'no'} value{'' if len(parameters) == 1 else 's'}"
        message = f"`{name}` takes {wanted} in brackets, and is given {len(given) or 'none'}"
        raise Mistake("wrong-arguments", message, span, f"write it as `{form}`")
    terms = [cx.typed(argument, type_) for argument, (_, type_) in zip(given, parameters, strict=False)]
    return (*terms, *(constant(span, None) for _ in parameters[len(given) :]))


def built_in_member(owner: t.Term, name: n.Name, span: Span, cx: Context) -> t.Term | None:
    sort = owner.type.sort
    if name.key in PROPERTIES.get(sort, {}) and not _means_status(name, cx):
        cx.ruleset.has_groups |= name.key == "group"
        called, type_ = PROPERTIES[sort][name.key]
        return operation(span, type_, called, *([] if sort in (Sort.FIGHT, Sort.TURN) else [owner]))
    if sort is Sort.COMBATANT and name.key in cx.symbols.statuses:
        status = cx.symbols.status(name, held=True).model
        return t.StatusCopies(span, status.this.type.or_unknown, "foremost", status, owner)
    return _clock_value(name, span, cx) if sort is Sort.FIGHT else None


def turn_key(name: n.Name, cx: Context) -> str:
    key = cx.symbols.turn(name)
    if key is None:
        raise unknown_name("turn", name, (each.text for each in cx.symbols.turns.values()))
    return key


def entry_is(name: n.Name, span: Span, cx: Context) -> t.Term:
    """Whether the entry being ranked is a turn of some name, or a waiting action of some kind."""
    lines, turn = list(enumerate(cx.lines or ())), cx.symbols.turn(name)
    if turn is not None:
        named = (index for index, line in lines if line.actions is None and turn in ("", line.key))
        return t.IsEntry(span, TRUTH, frozenset(named))
    if not cx.symbols.is_group(name):
        raise unknown_name("turn or waiting action", name, ["turns", *(line.name for _, line in lines)])
    actions = cx.symbols.actions_of(name)
    wholly = frozenset(index for index, line in lines if line.actions and line.actions <= actions)
    surely = t.IsEntry(span, TRUTH, wholly)
    perhaps = frozenset(index for index, line in lines if line.actions and not line.actions <= actions)
    if not perhaps:
        return surely
    return conditional(t.IsEntry(span, TRUTH, perhaps), t.IsAction(span, TRUTH, cx.locals["entry"], actions), surely)
