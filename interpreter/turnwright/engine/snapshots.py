"""A fight at a safe point as plain JSON data, by name, and back again."""

from fractions import Fraction
from typing import Any

from turnwright.engine.running import blank_fight
from turnwright.engine.runtime.roster import add_combatant, rebuild_rosters, side_called
from turnwright.engine.state.fight import NEVER, Fight, Host, Position
from turnwright.engine.state.journal import Journal
from turnwright.engine.state.program import Program
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.records import (
    WAITING,
    ActionUse,
    Combatant,
    FreeNote,
    GivenTurn,
    Group,
    ResolvedDuration,
    Side,
    StatusCopy,
    Timer,
)
from turnwright.engine.state.setup import Located
from turnwright.engine.state.setup_data import read_entrant, write_entrant
from turnwright.events import written_seed
from turnwright_dsl.model.rules import ActionOrStatus, Level
from turnwright_dsl.model.steps import Event
from turnwright_dsl.spelling import fold

Snapshot = dict[str, Any]
_PLAIN = (
    *("real_dice", "serial", "turn_name", "turn_phase", "turn_over", "commands", "turns"),
    *("entries", "stop_key"),
)
_IF_ANY = (
    *("title", "autopilot", "unasked_turns", "targets", "secret_stats", "ids", "bestiary", "shared_stats"),
    *("moves", "following"),
)
_OR_NEVER = ("closing", "stop_count")
_OF_WAITING = ("serial", "due", "number")


def take(f: Fight, position: Position) -> Snapshot:
    return _Writer(f).snapshot(position)


def restore(program: Program, host: Host, snapshot: Snapshot) -> tuple[Fight, Position]:
    f = restore_values(program, host, snapshot)
    program.record_readings(f, f.roster)
    return f, program.positions[snapshot["position"]]


def restore_values(program: Program, host: Host, snapshot: Snapshot) -> Fight:
    """With no formula read yet, so some values may still be missing."""
    f = blank_fight(program, host, Randomness(int(snapshot["seed"]), snapshot["cursor"]))
    _Reader(f, snapshot).read()
    return f


class _Writer:
    def __init__(self, f: Fight) -> None:
        self._f = f
        self._layout = f.program.layout
        self._uses: dict[ActionUse, int] = {}
        self._listed: list[ActionUse] = []

    def snapshot(self, position: Position) -> Snapshot:
        f = self._f
        return {
            "position": f.program.position_names[position],
            "seed": written_seed(f.randomness.seed),
            "cursor": f.randomness.cursor,
            **{name: getattr(f, name) for name in _PLAIN},
            **{name: None if getattr(f, name) == NEVER else getattr(f, name) for name in _OR_NEVER},
            **{name: value for name in _IF_ANY if (value := getattr(f, name))},
            "whims": f.random_choices,
            "together": f.together is not None,
            "idle_since": list(f.idle_since),
            "referee_rolls": [each.value for each in f.referee_rolls],
            "entrants": [write_entrant(each) for each in f.entrants],
            "actor": f.actor.name if f.actor else None,
            "values": {key: each for key, each in self._values(f, "fight").items() if not key.startswith("copies of ")},
            "sides": [{"name": side.name, "values": self._values(side, "side")} for side in f.sides_by_name.values()],
            **({"groups": self._groups()} if f.groups_by_name else {}),
            "combatants": [self._combatant(who) for who in f.everyone],
            "timers": {key: live for key, timers in f.timers.items() if (live := self._timers(timers))},
            **({"extensions": queued} if (queued := self._extensions()) else {}),
            **({"notes": self._notes()} if f.notes else {}),
            "gifts": [[given.taker.name, given.turn, given.condition, given.rule] for given in f.given_turns],
            "waiting": [self._number(use) for use in f.waiting],
            "batch": [[line, who.name, self._number(use)] for line, who, use in f.batch],
            # Writing one use's values can add more to the list.
            "deeds": [self._use(use) for use in self._listed],
        }

    def _groups(self) -> list[dict[str, Any]]:
        return [{"name": each.name, "values": self._values(each, "group")} for each in self._f.groups_by_name.values()]

    def _values(self, holder: object, level: Level) -> dict[str, Any]:
        """Blank slots are left out."""
        layout = self._layout
        return {
            name: value if type(value) is int else self._value(value)
            for (name, attribute), blank in zip(layout.attributes[level].items(), layout.blanks[level], strict=True)
            if (value := getattr(holder, attribute)) is not blank
        }

    def _value(self, value: object) -> Any:
        match value:
            case tuple():
                return [self._value(item) for item in value]
            case Combatant():
                return {"combatant": value.name}
            case Side():
                return {"group" if isinstance(value, Group) else "side": value.name}
            case Fraction():
                return int(value) if value.denominator == 1 else {"fraction": str(value)}
            case ActionUse():
                return {"action": self._number(value)}
            case StatusCopy():
                own = self._fields(value, value.status)
                return {"status": value.key, "source": value.source.name, "overridden": value.overridden, "values": own}
        return value

    def _fields(self, record: object, shape: ActionOrStatus) -> dict[str, Any]:
        fields = (*shape.parameters, *shape.stats)
        return {each.key: self._value(getattr(record, self._layout.field(each))) for each in fields}

    def _combatant(self, who: Combatant) -> dict[str, Any]:
        return {
            "name": who.name,
            "side": who.side.name,
            **({"group": who.group.name} if self._f.groups_by_name else {}),
            "present": who.present,
            "tactics": who.tactics,
            "rolls": [each.value for each in who.rolls],
            "standing_rolls": {name: [made, list(rolls)] for name, (made, rolls) in who.standing_rolls.items()},
            "values": self._values(who, "combatant"),
        }

    def _timers(self, timers: list[Timer]) -> list[dict[str, Any]]:
        live = (each for each in timers if not (each.held.gone or isinstance(each.held, FreeNote)))
        return [self._copy(each.held) | self._timer(each) for each in live]

    def _timer(self, timer: Timer) -> dict[str, Any]:
        skipped = [self._number(use) for use in timer.skipped if use.stage == WAITING]
        turns = [{"who": who.name, "line": line} for who, line in timer.skipped_turns]
        return {
            "whose": timer.who and timer.who.name,
            "left": timer.left,
            **({"skipped": skipped} if skipped else {}),
            **({"skipped_turns": turns} if turns else {}),
        }

    def _notes(self) -> list[dict[str, Any]]:
        """Each has its timer with it, since it is a copy of no status in the rules."""
        notes: dict[StatusCopy, dict[str, Any]] = {
            each: {"bearer": each.bearer.name, "text": each.status.name, "timed": each.overridden}
            for each in self._f.notes
        }
        for key, timers in self._f.timers.items():
            for timer in (each for each in timers if each.held in notes):
                notes[timer.held] |= {"event": key, **self._timer(timer)}
        return list(notes.values())

    def _extensions(self) -> list[dict[str, Any]]:
        def written(duration: ResolvedDuration) -> list[Any]:
            return [duration.event.key, duration.who and duration.who.name, duration.times]

        return [
            {**self._copy(held), "then": [[*map(written, durations)] for durations in queued]}
            for held, queued in self._f.extensions.items()
            if queued and not held.gone
        ]

    def _copy(self, held: StatusCopy) -> dict[str, Any]:
        copies = getattr(held.bearer, self._layout.held(held.status))
        return {"bearer": held.bearer.name, "status": held.key, "copy": copies.index(held)}

    def _number(self, use: ActionUse | None) -> int | None:
        """A use's place in the list of them, where it comes after the one that it answers."""
        if use is None:
            return None
        if use not in self._uses:
            self._number(use.trigger)
            self._uses[use] = len(self._uses)
            self._listed.append(use)
        return self._uses[use]

    def _use(self, use: ActionUse) -> dict[str, Any]:
        waited = {name: getattr(use, name) for name in _OF_WAITING if hasattr(use, name)}
        return {
            "action": use.key,
            "actor": use.actor.name,
            "trigger": self._number(use.trigger),
            "stage": use.stage,
            "values": self._fields(use, use.action),
            **waited,
        }


class _Reader:
    def __init__(self, f: Fight, snapshot: Snapshot) -> None:
        self._f = f
        self._data = snapshot
        # Any value may be one of these, so they are all made before any is filled in.
        self._uses = [f.program.layout.action_classes[each["action"]]() for each in snapshot["deeds"]]
        self._layout = f.program.layout

    def read(self) -> None:
        f, data = self._f, self._data
        for name in _PLAIN:
            setattr(f, name, data[name])
        for name in _OR_NEVER:
            setattr(f, name, NEVER if data[name] is None else data[name])
        f.random_choices = data["whims"]
        for name in data.keys() & _IF_ANY:
            setattr(f, name, data[name])
        f.idle_since = data["idle_since"][0], data["idle_since"][1]
        f.referee_rolls = tuple(map(Located, data["referee_rolls"]))
        f.entrants = tuple(map(read_entrant, data["entrants"]))
        self._read_combatants()
        f.actor = self._who(data["actor"]) if data["actor"] else None
        f.given_turns = tuple(GivenTurn(self._who(taker), *rest) for taker, *rest in data["gifts"])
        uses = self._uses
        for number, each in enumerate(data["deeds"]):
            self._fill_use(number, each)
        f.timers = {key: [self._timer(self._copy(it), it) for it in timers] for key, timers in data["timers"].items()}
        for each in data.get("notes", ()):
            f.notes += (FreeNote(self._who(each["bearer"]), each["text"], is_timed=each["timed"]),)
            if "event" in each:
                f.timers.setdefault(Event.of(each["event"]).key, []).append(self._timer(f.notes[-1], each))
        for each in data.get("extensions", ()):
            f.extensions[self._copy(each)] = tuple(
                tuple(
                    ResolvedDuration(Event.of(key), whose and self._who(whose), times)
                    for key, whose, times in durations
                )
                for durations in each["then"]
            )
        f.waiting = tuple(uses[number] for number in data["waiting"])
        f.batch = tuple((line, self._who(who), None if use is None else uses[use]) for line, who, use in data["batch"])
        # Only 0.1.0 had safe points among those who act together.
        f.together = Journal(f.actor, f.waiting) if data["together"] else None

    def _read_combatants(self) -> None:
        f, data = self._f, self._data
        # The referee may have emptied a side, or changed which is met first.
        for each in data["sides"]:
            side_called(f, each["name"])
        for each in data["combatants"]:
            who = add_combatant(f, each["name"], each["side"], each.get("group", each["name"]))
            who.present, who.tactics, who.rolls = each["present"], each["tactics"], tuple(map(Located, each["rolls"]))
            who.standing_rolls = {name: (made, tuple(rolls)) for name, (made, rolls) in each["standing_rolls"].items()}
        rebuild_rosters(f)
        # Every safe point is settled, but for the first, which settles later.
        f.whenevers_due = False
        self._fill(f, "fight", data["values"])
        for each in data["sides"]:
            self._fill(f.sides_by_name[fold(each["name"])], "side", each["values"])
        for each in data.get("groups", ()):
            self._fill(f.groups_by_name[fold(each["name"])], "group", each["values"])
        for who, each in zip(f.everyone, data["combatants"], strict=True):
            self._fill(who, "combatant", each["values"])

    def _who(self, name: str) -> Combatant:
        return self._f.by_name[fold(name)]

    def _fill(self, holder: Any, level: Level, values: dict[str, Any]) -> None:
        attributes = self._layout.attributes[level]
        for name, value in values.items():
            setattr(holder, attributes[name], value if type(value) is int else self._value(value, holder))

    def _value(self, value: Any, holder: Any) -> Any:
        if isinstance(value, list):
            return tuple([self._value(item, holder) for item in value])
        if not isinstance(value, dict):
            return value
        if "combatant" in value:
            return self._who(value["combatant"])
        if "side" in value:
            return self._f.sides_by_name[fold(value["side"])]
        if "group" in value:
            return self._f.groups_by_name[fold(value["group"])]
        if "fraction" in value:
            return Fraction(*map(int, value["fraction"].split("/")))
        if "action" in value:
            return self._uses[value["action"]]
        held = self._layout.status_classes[value["status"]]()
        held.bearer, held.source, held.gone, held.overridden = (
            holder,
            self._who(value["source"]),
            False,
            value["overridden"],
        )
        self._fill(held, "status", value["values"])
        copies = self._layout.copies(held.status)
        setattr(self._f, copies, getattr(self._f, copies) + 1)
        return held

    def _copy(self, data: dict[str, Any]) -> StatusCopy:
        status = self._f.program.ruleset.statuses[data["status"]]
        held: StatusCopy = getattr(self._who(data["bearer"]), self._layout.held(status))[data["copy"]]
        return held

    def _timer(self, held: StatusCopy, data: dict[str, Any]) -> Timer:
        timer = Timer(held, self._who(data["whose"]) if data["whose"] else None, data["left"])
        timer.skipped = tuple(self._uses[number] for number in data.get("skipped", ()))
        timer.skipped_turns = tuple((self._who(each["who"]), each["line"]) for each in data.get("skipped_turns", ()))
        return timer

    def _fill_use(self, number: int, data: dict[str, Any]) -> None:
        use = self._uses[number]
        use.actor, use.stage = self._who(data["actor"]), data["stage"]
        if data["trigger"] is not None and data["trigger"] >= number:
            raise IndexError("an action answers one that comes after it")
        use.trigger = None if data["trigger"] is None else self._uses[data["trigger"]]
        if "serial" in data:
            use.serial, use.due = data["serial"], data["due"]
        if "number" in data:
            use.number = data["number"]
        self._fill(use, "action", data["values"])
