"""Writing one side as it stands, in a file that the next encounter can `include`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from turnwright import events as e
from turnwright.combat.carrying_over import CarryingOver
from turnwright.combat.history import History
from turnwright.encounters.model import CombatantEntry, as_scalar
from turnwright.encounters.writing import encounter_yaml, shared_settings
from turnwright.engine import replay
from turnwright.engine.commands.fields import allowed_values
from turnwright.engine.commands.lineup import set_up
from turnwright.engine.commands.words import name_advice, quoted
from turnwright.engine.running import new_fight
from turnwright.engine.runtime.announce import held_by
from turnwright.engine.runtime.values import show
from turnwright.engine.state.errors import CommandError, FightOver, locate_errors
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import DEFAULT_TACTICS
from turnwright.engine.state.records import ActionUse, Combatant, Group, Side, StatusCopy
from turnwright.engine.state.setup import Located, Setup, SharedStat
from turnwright.engine.state.setup_data import read_entrant, read_shared_stats
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.spelling import fold, printable

_Stats = tuple[tuple[Located[str], Located[Any]], ...]


def summoned_in(events: Iterable[e.Event]) -> set[str]:
    return {each.who for each in events if isinstance(each, e.Join) and each.rule and not each.revived}


def party_file(history: History, pause: replay.Pause, side: str) -> str:
    """YAML with a side's wounds, spent pools, given values and lasting statuses, and nothing of this fight's timing.

    Those who have left, or were summoned, are in a comment at the end. It holds the side's secrets.
    """
    if pause.fight.setting_up:
        raise CommandError.of("illegal-command", "the party cannot be written until the starting values are rolled")
    f = replay.resume(pause.fight.program, pause.checkpoint).fight  # A copy, from which statuses can be taken.
    if (team := f.sides_by_name.get(fold(side))) is None:
        advice = name_advice(side, (each.name for each in f.sides_by_name.values()))
        raise CommandError.of("unknown-name", f"this fight has no side called `{side}`", None, advice)
    summoned = summoned_in(history.events)
    members = [who for who in f.everyone if who.side is team]
    notes = [f"{each.bearer.name}: {each.status.name}" for each in f.notes if each.bearer in members]
    f.notes = ()
    party = _Party(f, history, [who for who in members if who.present and who.name not in summoned])
    with locate_errors(f.program.limits):
        text = party.text(team)
        left_out = [party.entry(who) for who in members if who not in party.members]
    text += "".join(f"# The referee's note on {printable(each)}\n" for each in notes)
    if left_out:
        text += "# These have left the fight, or were summoned. To bring one along, remove the `#` from their lines.\n"
        text += "# One who fell also needs a value that keeps them in the fight, or they are out again at once.\n"
        text += "".join(f"#{line}\n" for line in encounter_yaml({}, left_out).splitlines()[1:])
    return text


class _Party:
    def __init__(self, f: Fight, history: History, members: list[Combatant]) -> None:
        self.members, self._f, self._ruleset = members, f, f.program.ruleset
        self._carrying = CarryingOver(self._ruleset)
        self._entrants = {each["name"]: read_entrant(each) for each in history.origin["entrants"]}
        self._given: dict[tuple[str, str, str], Located[Any]] = {
            ("combatant", fold(who), fold(name.value)): given
            for who, entrant in self._entrants.items()
            for name, given in entrant.stats
        }
        for level, holder, name, given in read_shared_stats(history.origin.get("shared_stats", {})):
            self._given[level, fold(holder.value), fold(name.value)] = given
        # The next fight's bounds will not have what a passing status adds to them.
        for held in (held for who in f.everyone for held in held_by(f, who)):
            if held.overridden or not self._carrying.lasts(held.status) or self._status_text(held) is None:
                slot = f.program.layout.held(held.status)
                setattr(held.bearer, slot, tuple(each for each in getattr(held.bearer, slot) if each is not held))

    def text(self, team: Side) -> str:
        groups = dict.fromkeys(who.group for who in self.members) if self._ruleset.has_groups else {}
        teams = [("side", team), *(("group", each) for each in groups)] if self.members else []
        shared = [SharedStat(level, Located(it.name), *pair) for level, it in teams for pair in self._stats(it, level)]
        entries = self._allowing_for_statuses(tuple(map(self.entry, self.members)))
        fleeting = (each for each in self._ruleset.fields.values() if each in self._carrying.fleeting)
        afresh = ", ".join(each.name for each in fleeting if each.level != "fight" and not each.hidden)
        heading = [f"The side {team.name}, after a fight under {self._ruleset.title}. An encounter can `include` it."]
        heading += [f"These start again as they started in this one: {afresh}."] if afresh else []
        listed = encounter_yaml(shared_settings(shared), entries)
        return "".join(f"# {printable(line)}\n" for line in heading) + listed

    def entry(self, who: Combatant) -> CombatantEntry:
        f, first, tactics = self._f, self._entrants.get(who.name), self._ruleset.tactics.get(who.tactics)
        group = who.group.name if self._ruleset.has_groups else first.group if first else None
        return CombatantEntry(
            name=Located(who.name),
            id=Located(f.ids[who.name]) if who.name in f.ids else None,
            side=who.side.name,
            group=group if group != who.name else None,
            stats=self._stats(who, "combatant"),
            statuses=tuple(Located(text) for held in held_by(f, who) if (text := self._status_text(held))),
            secret=tuple(Located(self._ruleset.fields[key].name) for key in f.secret_stats.get(who.name, ())),
            tactics=None if who.tactics == DEFAULT_TACTICS else Located(tactics.name if tactics else who.tactics),
        )

    def _stats(self, holder: Combatant | Side, level: str) -> _Stats:
        fields = (each for each in self._ruleset.fields.values() if each.level == level and not each.hidden)
        return tuple((Located(each.name), Located(value)) for each in fields for value in self._value(each, holder))

    def _value(self, field: Field, holder: Combatant | Side) -> Iterator[object]:
        """One, or none if the next fight should start it as the rules say."""
        f, given = self._f, self._given.get((field.level, fold(holder.name), field.key))
        value = getattr(holder, f.program.layout.field(field))
        if not self._comes_along(value):
            return
        if field in self._carrying.fleeting and (given or field.starts):
            yield from [given.value] if given else []
            return
        domain = allowed_values(f, field, {field.owner: holder} if field.owner else {})
        if field.type.numeric and value is not None:
            # Rules can take a value where no encounter may give it.
            value = value if domain.low is None else max(value, domain.low)
            value = value if domain.high is None else min(value, domain.high)
            value = f.program.clamp[field.key](f, holder, value) if field.bounds else value
        items = value if isinstance(value, tuple) else () if value is None else (value,)
        is_usual = isinstance(field.starts, Constant) and field.starts.value == value
        if domain.items is not None and not all(each in domain.items for each in items):
            yield from [given.value] if given else []
        elif given or field in self._carrying.vital or not is_usual:
            yield tuple(map(as_scalar, value)) if isinstance(value, tuple) else as_scalar(value)

    def _comes_along(self, value: object) -> bool:
        """Whether all that it names will be in the next fight."""
        if isinstance(value, tuple):
            return all(not isinstance(each, tuple) and self._comes_along(each) for each in value)
        if isinstance(value, Side):
            return any(value is (who.group if isinstance(value, Group) else who.side) for who in self.members)
        return value in self.members if isinstance(value, Combatant) else not isinstance(value, ActionUse)

    def _status_text(self, held: StatusCopy) -> str | None:
        values = [getattr(held, self._f.program.layout.field(each)) for each in held.status.parameters]
        if not all(map(self._comes_along, values)):
            return None
        return " ".join([held.status.name, *(quoted(show(each)) for each in values)])

    def _allowing_for_statuses(self, entries: tuple[CombatantEntry, ...]) -> tuple[CombatantEntry, ...]:
        """A status that takes something as it is applied will take it again, so that much is given back first."""
        trial = self._trial(entries) if any(each.statuses for each in entries) else None
        if trial is None:
            return entries

        def allowing(who: Combatant, name: Located[str], given: Located[Any]) -> Located[Any]:
            field = self._ruleset.fields[fold(name.value)]
            value = getattr(who, self._f.program.layout.field(field))
            if field in self._carrying.fleeting or type(given.value) is not int or type(value) not in (int, Fraction):
                return given
            return Located(as_scalar(2 * given.value - value))

        allowed = tuple(
            replace(entry, stats=tuple((name, allowing(who, name, given)) for name, given in entry.stats))
            for entry, who in zip(entries, trial.everyone, strict=False)
        )
        return allowed if self._trial(allowed) else entries

    def _trial(self, entries: tuple[CombatantEntry, ...]) -> Fight | None:
        """A fight with just these set up, unless the rules refuse them."""
        trial = new_fight(self._f.program, Host(), Setup(entrants=entries), 0)
        try:
            with locate_errors(trial.program.limits), suppress(FightOver):
                set_up(trial)
        except TurnwrightError:
            return None
        return trial
