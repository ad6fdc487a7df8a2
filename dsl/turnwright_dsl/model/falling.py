"""What the rules put a combatant out for, which tells the referee's commands what harm is."""

from collections.abc import Iterator

from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.downed import lasting_bans, statuses_behind, wears_off
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Field, Status, Watch
from turnwright_dsl.model.ruleset import Ruleset


def default_pool(ruleset: Ruleset) -> Field | None:
    """In `hp <= -constitution` it is the pool, and not the stat."""
    vital = list(vital_fields(ruleset))
    found = [each for each in vital if each.keyword == "pool"] or vital
    return found[0] if len(found) == 1 else None


def vital_fields(ruleset: Ruleset) -> dict[Field, bool]:
    """The numbers that retire or down their holder. With each, whether it does so by rising, as wounds do."""
    found: dict[Field, bool] = {}
    for condition in _felling_conditions(ruleset):
        for field, is_rising in _pulls(condition, True, set()):
            found.setdefault(field, is_rising)
    return found


def retiring_watches(ruleset: Ruleset) -> Iterator[Watch]:
    """Each `whenever` that is sure to retire the combatant whom it watches."""
    for watch in ruleset.watches:
        subjects = (each.subject for each in _opened(watch.steps, in_branches=False) if isinstance(each, s.Retire))
        if not watch.holder and any(isinstance(each, t.Local) and each.variable is watch.me for each in subjects):
            yield watch


def _felling_conditions(ruleset: Ruleset) -> Iterator[t.Term]:
    reads = Reads()
    bans = list(lasting_bans(ruleset, reads))
    downing = {each for ban in bans for each in statuses_behind(ruleset, reads, ban) if not wears_off(ruleset, each)}
    yield from (ban.holds for ban in bans)
    for watch in ruleset.watches:
        if watch.me and not watch.holder and _fells(watch.steps, downing):
            yield watch.condition
    on_changes = [hook for hook in ruleset.hooks if hook.event.sort == "field" and not hook.holder]
    yield from (hook.condition for hook in on_changes if hook.condition and _fells(hook.steps, downing))
    for step in ruleset.parts:
        if isinstance(step, s.Branch) and _fells(step.steps, downing, in_branches=False):
            yield step.condition


def _fells(steps: s.Steps, downing: set[Status], *, in_branches: bool = True) -> bool:
    return any(
        isinstance(step, s.Retire) or (isinstance(step, s.Apply) and step.status in downing)
        for step in _opened(steps, in_branches=in_branches)
    )


def _opened(steps: s.Steps, *, in_branches: bool) -> Iterator[s.Step]:
    for step in steps:
        yield step
        if in_branches and isinstance(step, s.Branch):
            yield from _opened((*step.steps, *step.otherwise), in_branches=True)


def _pulls(term: t.Term, is_raised: bool, seen: set[object]) -> Iterator[tuple[Field, bool]]:
    """Each number in a term, and whether it must rise for the term to be raised (or made true) or else lowered."""
    ways: list[tuple[t.Term, bool]] = []
    match term:
        case t.Stored(field=field) if field.level == "combatant" and field.type.numeric:
            yield field, is_raised
        case t.Call(formula=formula) if formula not in seen:
            seen.add(formula)
            ways = [(formula.unmodified or formula.body, is_raised)]
        case t.Let():
            ways = [(term.body, is_raised)]
        case t.Operation(name="not" | "negate", operands=(operand,)):
            ways = [(operand, not is_raised)]
        case (
            t.Operation(name="<" | "<=", operands=(low, high))
            | t.Operation(name="=", operands=(low, t.Constant(value=0) as high))
        ):
            ways = [(low, not is_raised), (high, is_raised)]
        case t.Operation(name=">" | ">=" | "-" | "=" | "/", operands=(high, low)):
            ways = [(high, is_raised), (low, not is_raised)]
        case t.Operation(name="and" | "or" | "+" | "*" | "min" | "max"):
            ways = [(each, is_raised) for each in term.operands]
    for operand, way in ways:
        yield from _pulls(operand, way, seen)
