"""Carrying over what is stored: stats, pools, statuses, waiting actions, and what each `whenever` last saw."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from turnwright.combat.rule_changes.pairing import paired, without_numbers, wording, wording_of_steps
from turnwright.combat.saves.state_checks import is_of_type
from turnwright.engine.runtime.targets import ANY_ACTION
from turnwright.engine.snapshots import Snapshot
from turnwright.engine.state.program import START, Program
from turnwright_dsl.model.rules import Action, ActionOrStatus, Field, Level, Watch
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.spelling import fold, in_words

_Values = dict[str, Any]


@dataclass
class ValueCarrier:
    """`carry` changes `state`, and yields what stands in the way. New values are left for `starts.py`."""

    state: Snapshot
    old: Program
    new: Program

    def carry(self) -> Iterator[str]:
        state, old, new = self.state, self.old.ruleset, self.new.ruleset
        holders: dict[Level, list[dict[str, Any]]] = {
            "fight": [] if state["position"] == START else [state],
            "side": state["sides"],
            "group": state.get("groups", []),
            "combatant": state["combatants"],
        }
        self._forget_what_is_gone()
        yield from self._statuses()
        yield from self._uses()
        for level, own in holders.items():
            was, now = ({key: each for key, each in r.fields.items() if each.level == level} for r in (old, new))
            yield from self._fields([each["values"] for each in own], was, now, "")
            flags, slots = self._flags(None, level), self.new.layout.slots[level]
            for holder in own:
                renamed = _with_flags(holder["values"], flags)
                holder["values"] = {name: value for name, value in renamed.items() if name in slots}
        for key in sorted(old.tactics.keys() - new.tactics.keys() - {"default"}):
            if names := [who["name"] for who in state["combatants"] if who["tactics"] == key]:
                yield f"the tactics `{old.tactics[key].name}` of {in_words(names)} are not in the new rules"

    def _forget_what_is_gone(self) -> None:
        """A kind in the bestiary loses a stat as it would a column that the rules do not use."""
        state, ruleset = self.state, self.new.ruleset
        keys = {key for key, field in ruleset.fields.items() if field.level == "combatant"}
        for kind in state.get("bestiary", {}).get("kinds", {}).values():
            kind["stats"] = {name: value for name, value in kind["stats"].items() if fold(name) in keys}
            if "secret" in kind:
                kind["secret"] = [name for name in kind["secret"] if fold(name) in keys]
        for own in state.get("secret_stats", {}).values():
            # A value that started from a secret stays one, whatever it would start from now.
            kept = [key for key, sources in self.old.starting_order.made_from.items() if sources.intersection(own)]
            own[:] = [key for key in kept if key in keys]
        for own in state.get("targets", {}).values():
            for key in own.keys() - {ANY_ACTION, *ruleset.actions}:
                del own[key]

    def _fields(self, held: list[_Values], was: dict[str, Field], now: dict[str, Field], of: str) -> Iterator[str]:
        actions = [use["action"] for use in self.state["deeds"]]
        for key, field in (was | now).items() if held else ():
            values, name = [each.get(key) for each in held], f"the {field.keyword} `{field.name}`{of}"
            if key not in was:
                if field.starts is None:
                    yield f"{name} is new, and has no `starts` to give it a value"
            elif key not in now:
                if not all(_is_as_it_started(field, value) for value in values):
                    yield f"{name} is not in the new rules, and what it holds would be lost"
            elif not all(is_of_type(value, field.type, actions) and self._can_name(value) for value in values):
                yield f"{name} holds a value that is not {field.type}, as it must be under the new rules"

    def _can_name(self, value: Any) -> bool:
        """A list of mixed things may have a group in it."""
        if type(value) is list:
            return all(map(self._can_name, value))
        return self.new.ruleset.has_groups or type(value) is not dict or "group" not in value

    def _statuses(self) -> Iterator[str]:
        for key, was in self.old.ruleset.statuses.items():
            bearers = [who for who in self.state["combatants"] if who["values"].get(f"status {key}")]
            if not bearers:
                continue
            now = self.new.ruleset.statuses.get(key)
            subject = f"the status `{was.name}`, held by {in_words(who['name'] for who in bearers)},"
            copies = [held for who in bearers for held in who["values"][f"status {key}"]]
            yield from self._records(copies, was, None if now is None or now.is_effect else now, subject)

    def _uses(self) -> Iterator[str]:
        deeds = self.state["deeds"]
        for key in dict.fromkeys(use["action"] for use in deeds):
            was, now = self.old.ruleset.actions[key], self.new.ruleset.actions.get(key)
            waiting = [deeds[place]["actor"] for place in self.state["waiting"] if deeds[place]["action"] == key]
            how = f"waiting for {in_words(dict.fromkeys(waiting))}" if waiting else "which the fight still refers to"
            subject, uses = f"the action `{was.name}`, {how},", [use for use in deeds if use["action"] == key]
            if waiting and now and _manner_of_waiting(was) != _manner_of_waiting(now):
                yield f"{subject} does not wait in that way under the new rules"
            else:
                yield from self._records(uses, was, now, subject)

    def _records(
        self, records: list[dict[str, Any]], was: ActionOrStatus, now: ActionOrStatus | None, subject: str
    ) -> Iterator[str]:
        if now is None:
            yield f"{subject} is not in the new rules"
            return
        if {each.key for each in was.parameters} != {each.key for each in now.parameters}:
            yield f"{subject} has other parameters in the new rules"
            return
        # A flag of the checker's own has a space in its name.
        before, after = ({f.key: f for f in (*each.parameters, *each.stats) if " " not in f.key} for each in (was, now))
        yield from self._fields([each["values"] for each in records], before, after, f" of `{was.name}`")
        flags = self._flags(was.key, "action" if isinstance(was, Action) else "status")
        # What everyone has seen declared cannot become a secret.
        blanks = {each.key: each is getattr(now, "revealed", None) for each in now.stats if " " in each.key}
        for record in records:
            record["values"] = blanks | {
                name: value
                for name, value in _with_flags(record["values"], flags).items()
                if name in after or name in blanks
            }

    def _flags(self, holder: str | None, level: Level) -> dict[str, str]:
        """The new name of each flag that says whether a `whenever` held."""
        was, now = (_watches(each.ruleset, holder, level) for each in (self.old, self.new))
        pairs = paired(
            was,
            now,
            lambda watch: (wording(watch.span), wording_of_steps(watch.steps)),
            lambda watch: wording(watch.span),
            lambda watch: without_numbers((*wording(watch.span), *wording_of_steps(watch.steps))),
            lambda watch: wording_of_steps(watch.steps),
        )
        return {was[before]: now[after] for before, after in pairs.items()}


def _watches(ruleset: Ruleset, holder: str | None, level: Level) -> dict[Watch, str]:
    if holder is None:
        free = enumerate((each for each in ruleset.watches if each.holder is None), 1)
        return {each: f"whenever {number}" for number, each in free if level == ("combatant" if each.me else "fight")}
    own = (each for each in ruleset.watches if each.holder and each.holder.key == holder)
    return {each: each.held.key for each in own if each.held and each.held.level == level}


def _with_flags(values: _Values, flags: dict[str, str]) -> _Values:
    kept = (name for name in values if name in flags or not name.startswith("whenever "))
    return {flags.get(name, name): values[name] for name in kept}


def _manner_of_waiting(action: Action) -> object:
    return action.wait and (action.wait.scope,), action.paid_in_parts and action.paid_in_parts.key


def _is_as_it_started(field: Field, value: Any) -> bool:
    if type(value) is dict and "fraction" in value:
        value = Fraction(value["fraction"])
    start = field.starts.value if isinstance(field.starts, Constant) else None
    return value in (None, [], list(start) if type(start) is tuple else start)
