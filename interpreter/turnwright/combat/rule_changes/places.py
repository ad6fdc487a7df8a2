"""Carrying over where a fight stands in its flow: its position, and the turns that are had, postponed or given."""

from collections.abc import Iterable, Iterator

from turnwright.combat.rule_changes.durations import timers_in
from turnwright.combat.rule_changes.pairing import paired, without_numbers, wording, wording_of_steps
from turnwright.engine.decisions.selection import GIVEN
from turnwright.engine.snapshots import Snapshot
from turnwright.engine.state.fight import OPEN
from turnwright.engine.state.program import Program
from turnwright_dsl.model import flow as m
from turnwright_dsl.model import steps as s
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import listing
from turnwright_dsl.trees import children


def carry_places(state: Snapshot, old: Program, new: Program) -> Iterator[str]:
    """Changes `state`, and yields what stands in the way."""
    was, now = dict(_clocks(old.ruleset.flow)), dict(_clocks(new.ruleset.flow))
    if other := sorted(key for key in was | now if was.get(key) != now.get(key)):
        yield f"the new rules keep time differently: {listing(other, 'and')} must stay the same scope or clock"
    position = _position(state["position"], old.ruleset, new.ruleset)
    if position not in new.positions:
        yield "the fight stands in a part of the flow that the new rules do not have"
    turns = {given[1] for given in state["gifts"]} | ({state["turn_name"]} if state["actor"] else set())
    for key in sorted(turns & old.ruleset.turn_names.keys() - new.ruleset.turn_names.keys()):
        yield f"a `{old.ruleset.turn_names[key]}` turn is under way or has been given, and the new rules have none"
    yield from _carry_given_turns(state, old.ruleset, new.ruleset)
    blocks = {block.key: block for block in new.ruleset.blocks}
    lines, present = {}, None
    for block in (each for each in old.ruleset.blocks if each.key in blocks):
        _carry_turns_had(state, old, new, block, blocks[block.key])
        if state["position"].startswith(f"turns {block.key}:"):
            present = blocks[block.key]
            lines = {block.lines.index(a): present.lines.index(b) for a, b in _lines(block, present).items()}
    _carry_standing_rolls(state, old.ruleset, blocks)
    yield from _carry_lines(state, lines, new.ruleset.postpones_turns)
    if new.ruleset.postpones_turns != old.ruleset.postpones_turns:
        _start_postponing(state, present) if new.ruleset.postpones_turns else _stop_postponing(state)
    state["position"] = position


def _clocks(stages: Iterable[m.Stage], around: str = "") -> Iterator[tuple[str, object]]:
    """Each scope and clock, with the scope that it stands in and the sort of thing that it counts."""
    for stage in stages:
        if isinstance(stage, m.Scope):
            yield stage.key, (around, stage.items and stage.items.type.item and stage.items.type.item.sort)
        elif isinstance(stage, m.Turns) and stage.clock:
            yield stage.clock.key, (around, "clock")
        yield from _clocks(children(stage, m.Stage), stage.key if isinstance(stage, m.Scope) else around)


def _position(name: str, old: Ruleset, new: Ruleset) -> str | None:
    """The flow's own steps are known by their numbers, which shift when another is written above."""
    was, now = dict(_numbered(old.flow, "flow")), dict(_numbered(new.flow, "flow"))
    path = max((each for each in was if f"{name} ".startswith(f"{each} ")), key=len, default=None)
    if path is None:
        return name

    def sort(place: tuple[str, tuple[str, ...]]) -> object:
        return place[0].partition(".")[0], " step " in place[0]

    pairs = paired(
        was.items(),
        now.items(),
        lambda place: (sort(place), place[1]),
        lambda place: (sort(place), without_numbers(place[1])),
        lambda place: (sort(place), without_numbers(place[0].replace(".", " ").split()), place[1][:1]),
        lambda place: place[0],
    )
    found = pairs.get((path, was[path]))
    return found[0] + name.removeprefix(path) if found else None


def _numbered(flow: m.Flow, outer: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The paths that engine/compile/flow.py makes positions from, each with what is written there."""
    for number, stage in enumerate(flow, 1):
        path = f"{outer}.{number}"
        if isinstance(stage, m.Scope):
            yield from _numbered(stage.flow, stage.key)
        elif isinstance(stage, m.FlowBranch):
            yield path, ("branch", *wording(stage.condition.span))
            yield from _numbered(stage.flow, f"{path}.if")
            yield from _numbered(stage.otherwise, f"{path}.else")
        elif isinstance(stage, m.FlowSteps):
            yield path, ("steps", *wording_of_steps(stage.steps))
            yield from _numbered_steps(stage.steps, path)


def _numbered_steps(steps: s.Steps, outer: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for number, step in enumerate(steps, 1):
        yield (path := f"{outer} step {number}"), wording_of_steps([step])
        if isinstance(step, s.Branch):
            yield from _numbered_steps(step.steps, f"{path} if")
            yield from _numbered_steps(step.otherwise, f"{path} else")


def _carry_given_turns(state: Snapshot, old: Ruleset, new: Ruleset) -> Iterator[str]:
    was, now = ([*dict.fromkeys(part for part in each.parts if isinstance(part, s.Give))] for each in (old, new))
    pairs = paired(
        was,
        now,
        lambda give: wording(give.span),
        lambda give: without_numbers(wording(give.span)),
        lambda give: (give.turn, wording(give.taker.span)),
    )
    for given in state["gifts"]:
        taker, _, condition, rule = given
        give = next((each for each in was if (_condition(each, old), str(each.span)) == (condition, rule)), None)
        if give in pairs:
            given[2:] = _condition(pairs[give], new), str(pairs[give].span)
        elif condition:
            yield f"{taker} has been given a turn on a condition, and the new rules do not have that `give`"


def _condition(give: s.Give, ruleset: Ruleset) -> str | None:
    """As engine/compile/steps.py names it."""
    file = [layer.source for layer in ruleset.layer.lineage()].index(give.span.source) + 1
    return f"file {file}, line {give.span.line}, column {give.span.column}" if give.provided else None


def _lines(old: m.Turns, new: m.Turns) -> dict[m.Line, m.Line]:
    return paired(old.lines, new.lines, lambda line: wording(line.span), lambda line: (line.key, line.actions is None))


def _carry_turns_had(state: Snapshot, old: Program, new: Program, was: m.Turns, now: m.Turns) -> None:
    """Whoever has had a `once` turn has still had it, if its `once` now holds for another stretch."""

    def slot_and_stamp(program: Program, block: m.Turns, line: m.Line) -> tuple[str, int]:
        attribute = program.layout.last_turn(block, line)
        name = next(name for name, each in program.layout.attributes["combatant"].items() if each == attribute)
        if line.once_per == "fight":
            return name, 0
        return name, state["values"].get(f"starts of {line.once_per}" if line.once_per else f"runs of {block.key}", 0)

    for before, after in _lines(was, now).items():
        if before.once and after.once and before.once_per != after.once_per:
            (name, stamp), (new_name, new_stamp) = slot_and_stamp(old, was, before), slot_and_stamp(new, now, after)
            for who in state["combatants"]:
                if who["values"].get(name) == stamp:
                    who["values"][new_name] = new_stamp


def _carry_standing_rolls(state: Snapshot, old: Ruleset, blocks: dict[str, m.Turns]) -> None:
    names: dict[str, str] = {}
    for block in (each for each in old.blocks if each.key in blocks):
        now = blocks[block.key]
        pairs = paired(
            block.keys, now.keys, lambda key: wording(key.span), lambda key: (type(key), getattr(key, "scope", None))
        )
        names |= {block.standing_name(before): now.standing_name(after) for before, after in pairs.items()}
    for who in state["combatants"]:
        who["standing_rolls"] = {names[name]: kept for name, kept in who["standing_rolls"].items() if name in names}


def _carry_lines(state: Snapshot, lines: dict[int, int], can_postpone: bool) -> Iterator[str]:
    """`lines` has the new number of each line of the block in progress."""
    for who in state["combatants"]:
        if postponed := who["values"].get("postponed turns"):
            who["values"]["postponed turns"] = [lines[line] for line in postponed if line in lines]
            if who["present"] and not (can_postpone and lines.keys() >= set(postponed)):
                yield f"{who['name']} has postponed a turn, and the new rules could not come back to it"
    if "line of the turn" in state["values"]:
        state["values"]["line of the turn"] = lines.get(state["values"]["line of the turn"], GIVEN)
    for _, timer in timers_in(state):
        for turn in timer.get("skipped_turns", ()):
            turn["line"] = lines.get(turn["line"], GIVEN)
    state["batch"] = [[lines[line], *rest] for line, *rest in state["batch"] if line in lines]


def _start_postponing(state: Snapshot, block: m.Turns | None) -> None:
    lines = enumerate(block.lines if block else ())
    line = next((number for number, each in lines if each.key == state["turn_name"]), GIVEN)
    state["values"] |= {"parts of turns": state["turns"], "line of the turn": line}


def _stop_postponing(state: Snapshot) -> None:
    """Counts for a turn go back to being stamped with the number of turns, and timers to counting one more."""
    parts = state["values"].get("parts of turns", 0)
    for holder in (state, *state["sides"], *state.get("groups", ()), *state["combatants"]):
        for name in [each for each in holder["values"] if each.endswith(" this turn, as of")]:
            holder["values"][name] = state["turns"] if holder["values"][name] == parts else 0
    present = {"who": state["actor"], "line": state["values"].get("line of the turn")}
    for key, timer in timers_in(state):
        will_end = state["turn_phase"] == OPEN and s.Event.of(key).name in ("", state["turn_name"])
        if present in timer.pop("skipped_turns", ()) and will_end and timer["whose"] in (None, state["actor"]):
            timer["left"] += 1
