"""Finding what differs between a study's encounters, and yet never came into play in any of their fights.

A rule counts as used unless it certainly was not.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from turnwright.combat.encounter import Encounter
from turnwright.encounters.ruleset_checks import can_summon
from turnwright.engine.runtime.values import show
from turnwright.engine.state.program import DEFAULT_TACTICS
from turnwright.simulation.data import SummaryData, Unused
from turnwright_dsl.model import steps as s
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import fold, listing
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

_Key = TypeVar("_Key")
_Step = TypeVar("_Step", bound=s.Step)
_ACTION, _STATUS, _TACTICS, _VALUE, _ALWAYS = "action", "status", "tactics", "value", "always"
_REASONS = {_ACTION: "nobody took it", _STATUS: "it was never applied", _TACTICS: "nobody plays by them"}
_SHAPE_EDGES = ("is ", "waits", "resolves", "comes up")


class _Subject(NamedTuple):
    """What must come into play for a rule to matter."""

    sort: str
    key: str


class _Rule(NamedTuple):
    subject: _Subject
    name: str
    item: n.Node


def find_unused(encounters: Sequence[Encounter], summaries: Sequence[SummaryData]) -> tuple[Unused, ...]:
    # A sweep's encounters all have the same declarations.
    rulesets = list({each.rules.checked.layer: each.rules.checked for each in encounters}.values())
    versions = [list(_rules(each)) for each in rulesets]
    rules = [rule for version in versions for rule in version]
    used = _with_values_read(
        {each for pair in zip(encounters, summaries, strict=True) for each in _used_subjects(*pair)}, rules
    )
    changed = {**_changed_rules(versions), **_changed_values(encounters)}
    found = [Unused(name, _reason(subject, rules)) for subject, name in changed.items() if subject not in used]
    named = {fold(each.name) for each in found}
    overruled = _overruled(encounters[0], encounters[-1]) if len(rulesets) > 1 else ()
    return (*found, *(each for each in overruled if fold(each.name) not in named))


def _rules(ruleset: Ruleset) -> Iterator[_Rule]:
    actions = {name: _ACTION for action in ruleset.actions.values() for name in action.names}
    shapes = actions | dict.fromkeys(ruleset.statuses, _STATUS)
    ambiguous = actions.keys() & ruleset.statuses.keys()
    for written in ruleset.items:
        item = written.item if isinstance(written, n.Labelled) else written
        sort, names = _ALWAYS, []
        match item:
            case n.Language() | n.Header() | n.Test() | n.Setting() | n.Option():
                continue
            case n.Declared():
                sort, names = _STATUS if item.keyword == "status" else _ACTION, [each.name for each in item.signatures]
            case n.Effect():
                sort, names = _STATUS, [item.signature.name]
            case n.Tactics():
                sort, names = _TACTICS, [item.name]
            case n.Field() | n.Formula() | n.Table():
                sort, names = _VALUE, [item.name]
            case n.Modify(modified=n.Modified(cost_of=n.Name() as name) | n.Modified(member=n.Name(), name=name)):
                sort, names = _ACTION, [name]
            case n.Modify():
                sort, names = _VALUE, [item.modified.name]
            case n.Hook(trigger=n.Trigger(event=n.Event(noun=name, turn=None, edge=edge))):
                if edge.startswith(_SHAPE_EDGES) and name.key in shapes.keys() - ambiguous - {"turn"}:
                    sort, names = shapes[name.key], [name]
        yield from (_Rule(_Subject(sort, each.key), each.text, item) for each in names)
        if not names:
            yield _Rule(_Subject(_ALWAYS, ""), "", item)


def _used_subjects(encounter: Encounter, summary: SummaryData) -> Iterator[_Subject]:
    ruleset, everyone = encounter.rules.checked, summary.combatants.values()
    taken = {fold(name) for each in everyone for name in each.actions}
    applied = {fold(name) for each in everyone for name in each.applied}
    # What is cancelled this early is not counted, though it was tried.
    early = [hook.event for hook in ruleset.hooks if hook.event.edge in ("is declared", "comes up")]
    doubtful = {(each.sort, each.edge, each.name) for each in early} if any(_steps(ruleset, s.Cancel)) else set()
    for key, action in ruleset.actions.items():
        if key in taken or any((_ACTION, "is declared", name) in doubtful for name in action.names):
            yield from (_Subject(_ACTION, name) for name in (*action.names, _ACTION))
    for key in ruleset.statuses:
        if key in applied or any((_STATUS, "comes up", name) in doubtful for name in (key, "")):
            yield _Subject(_STATUS, key)
    # The referee and any latecomer answer by the default tactics.
    named = (each.tactics.value for each in encounter.file.combatants if each.tactics)
    parents = {each.name.key: each.parent.key for each in ruleset.items if isinstance(each, n.Tactics) and each.parent}
    for name in map(fold, (DEFAULT_TACTICS, *named)):
        yield _Subject(_TACTICS, name)
        while name in parents:
            yield _Subject(_TACTICS, name := parents.pop(name))
    yield _Subject(_ALWAYS, "")


def _steps(ruleset: Ruleset, sort: type[_Step]) -> Iterator[_Step]:
    return (part for part in ruleset.parts if isinstance(part, sort))


def _mentions(rule: _Rule) -> set[_Subject]:
    return {_Subject(_VALUE, each.key) for each in descendants(rule.item, n.Node) if isinstance(each, n.Name)}


def _with_values_read(used: set[_Subject], rules: Sequence[_Rule]) -> set[_Subject]:
    waiting = list(rules)
    while reached := [each for each in waiting if each.subject in used]:
        waiting = [each for each in waiting if each.subject not in used]
        used = used.union(*map(_mentions, reached))
    return used


def _reason(subject: _Subject, rules: Sequence[_Rule]) -> str:
    if subject.sort != _VALUE:
        return _REASONS[subject.sort]
    readers = dict.fromkeys(each.name for each in rules if each.subject != subject and subject in _mentions(each))
    return f"only {listing(readers, 'and')} can read it, which never came into play" if readers else "no rule reads it"


def _normalised(root: n.Node) -> list[object]:
    """What a rule says, wherever it stands and however it is laid out."""
    words: list[object] = []
    waiting: list[object] = [root]
    while waiting:
        match each := waiting.pop():
            case n.Name():
                words.append((each.key,))
            case n.Node():
                words.append(type(each))
                waiting += (value for field, value in vars(each).items() if field not in ("span", "signatures"))
            case tuple():
                words.append(len(each))
                waiting += each
            case _:
                words.append(each)
    return words


def _changed_rules(versions: Sequence[Sequence[_Rule]]) -> dict[_Subject, str]:
    normalised: list[dict[_Subject, list[object]]] = [{} for _ in versions]
    for own, version in zip(normalised, versions, strict=True):
        for rule in version:
            # Several actions can share a body, and a change to one's signature is no change to the others.
            signatures = [each for each in getattr(rule.item, "signatures", ()) if each.name.key == rule.subject.key]
            own.setdefault(rule.subject, []).extend(map(_normalised, (rule.item, *signatures)))
    names = {rule.subject: rule.name for version in versions for rule in version}
    changed = _keys_that_differ(normalised)
    return {subject: name for subject, name in names.items() if subject in changed}


def _changed_values(encounters: Sequence[Encounter]) -> dict[_Subject, str]:
    """The options, and the stats of a combatant that is in them all, that are not the same in every encounter."""
    options = [{key: option.value for key, option in each.rules.checked.options.items()} for each in encounters]
    stats = [
        {who.name.value: {fold(name.value): given.value for name, given in who.stats} for who in each.file.combatants}
        for each in encounters
    ]
    shared = [[own[who] for own in stats] for who in stats[0] if all(who in own for own in stats)]
    of_teams = [
        {(fold(it.holder.value), fold(it.name.value)): it.given.value for it in each.file.shared_stats}
        for each in encounters
    ]
    keys = _keys_that_differ(options).union(*map(_keys_that_differ, shared))
    keys.update(key for _, key in _keys_that_differ(of_teams))
    rulesets = (each.rules.checked for each in encounters)
    named = (each for ruleset in rulesets for each in (*ruleset.options.values(), *ruleset.fields.values()))
    return {_Subject(_VALUE, each.key): each.name for each in named if each.key in keys}


def _keys_that_differ(tables: Sequence[Mapping[_Key, object]]) -> set[_Key]:
    return {key for own in tables for key in own if any(each.get(key) != own[key] for each in tables)}


def _overruled(base: Encounter, other: Encounter) -> Iterator[Unused]:
    """A changed default or starting value counts for nothing where the encounter gives its own."""
    ours, theirs = base.rules.checked, other.rules.checked
    for key, option in theirs.options.items():
        before = ours.options.get(key)
        if before and before.default != option.default and before.value == option.value:
            reason = f"its default went from {show(before.default)} to {show(option.default)}"
            yield Unused(option.name, f"{reason}, but it is set to {show(option.value)} for both")
    if can_summon(ours) or can_summon(theirs):
        return
    reset = {step.field.key for each in (ours, theirs) for step in _steps(each, s.Reset)}
    entrants = (*base.file.combatants, *other.file.combatants)
    given = set.intersection(*({fold(name.value) for name, _ in each.stats} for each in entrants))
    starts = _starts(ours), _starts(theirs)
    for key, field in theirs.fields.items():
        if key in given - reset and key in ours.fields and starts[0].get(key) != starts[1].get(key):
            yield Unused(field.name, "its `starts` changed, but the encounter gives everyone a value of their own")


def _starts(ruleset: Ruleset) -> dict[str, list[object]]:
    return {
        item.name.key: _normalised(each)
        for item in ruleset.items
        if isinstance(item, n.Field)
        for each in item.attributes or ()
        if isinstance(each, n.ValueAttribute) and each.keyword == "starts"
    }
