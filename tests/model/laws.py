"""What must hold of every fight, whatever its rules mean. Each law gives a report of how it is broken, or None."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, zip_longest
from random import Random

import turnwright
from model.loading import LIMITS, loaded_rules
from model.reordering import reordered
from support.simulated import assert_matches_run
from turnwright import Combat, TurnwrightError
from turnwright.combat.views import read_only
from turnwright.engine.running import play_out
from turnwright.engine.runtime.announce import fields_of
from turnwright.engine.runtime.values import plain
from turnwright.engine.snapshots import take
from turnwright.engine.state.program import Mode
from turnwright.simulation.batches import Simulator, Variant
from turnwright.simulation.pickling import PicklableRules

# The failures that the manual names for rules that `check` accepts.
RULE_FAILURES = {"limit-exceeded", "division-by-zero", "no-row", "empty-deck"}
MOST_PROMPTS = 300
SAVES = 2
# `known to group` may be all that a file says of groups. A cost from a secret pool is left out of its action.
ABOUT_SECRETS = ("known_to", "secrets", "groups", "group", "cost", "owed")


@dataclass
class Playing:
    events: list
    failure: turnwright.Diagnostic | None = None

    @property
    def code(self):
        return self.failure and self.failure.code


@dataclass
class Case:
    """A rule file, an encounter and a seed. Whatever several laws need is worked out once."""

    rules: str
    encounter: str
    seed: int

    @cached_property
    def is_accepted(self):
        try:
            loaded_rules(self.rules).warnings  # noqa: B018 - `check` looks for these too, and must not crash on them.
        except TurnwrightError:
            return False
        return True

    @property
    def has_played(self):
        """Whether someone had a turn, and the fight came to a proper end."""
        run = self.run
        return not run.failure and run.events[-1].outcome != "cut_off" and any(e.event == "turn" for e in run.events)

    @cached_property
    def loaded(self):
        return turnwright.parse_encounter(self.encounter, rules=loaded_rules(self.rules))

    @cached_property
    def run(self):
        events = []
        try:
            events.extend(self.loaded.run(self.seed))
        except TurnwrightError as error:
            return Playing(events, error.diagnostics[0])
        return Playing(events)

    @cached_property
    def pauses(self):
        """The fight as a host plays it, at each of its prompts and at its end."""
        found = []
        try:
            combat = self.loaded.start(self.seed)
            found.append(combat.fork())
            while combat.prompt and len(found) < MOST_PROMPTS:
                combat.auto()
                found.append(combat.fork())
        except TurnwrightError as error:
            return found, error.diagnostics[0]
        return found, None


def accepted_rules_play(case):
    failure = case.run.failure
    if failure is None or failure.code in RULE_FAILURES:
        return None
    # The manual lets a hook take away what was evident, as by retiring the last combatant in the middle of an action.
    if failure.code == "may-be-unknown" and has_everyone_left(case.run.events):
        return None
    # The encounter is at fault if it gives a value outside its bounds.
    if failure.code == "bad-value" and failure.span and failure.span.source.text == case.encounter:
        return None
    return f"{failure.code}\n{failure}"


def has_everyone_left(events):
    sorts = Counter(event.event for event in events)
    return bool(events) and sorts["leave"] >= len(events[0].combatants) + sorts["join"]


def values_stay_within_bounds(case):
    return next(filter(None, map(bounds_broken, case.pauses[0])), None)


def bounds_broken(combat):
    # No public view has a value's `min`, or the bounds of a stat.
    fight = combat._current.pause.fight
    # A given value is not cut until everyone has their starting statuses.
    # An optional turn is chosen with fresh counts, but no value is cut by them unless it starts.
    if combat.prompt and not (combat.prompt.optional or fight.setting_up or fight.given_values):
        with read_only(fight):
            if report := next(values_outside_bounds(fight), None):
                return f"outside\nAt prompt {combat.revision}, {combat.prompt.text}: {report}"
    return None


def values_outside_bounds(fight):
    present = [who for who in fight.everyone if who.present]
    holders = {"combatant": present, "fight": [fight]}
    for sort in ("side", "group") if fight.program.ruleset.has_groups else ("side",):
        holders[sort] = {getattr(who, sort).name: getattr(who, sort) for who in present}.values()
    for field in fight.program.ruleset.fields.values():
        for holder in holders[field.level] if field.bounds else ():
            bindings = {field.owner: holder} if field.owner else {}
            bounds = field.minimum, field.maximum
            low, high = (term and plain(fight.program.read(fight, term, bindings)) for term in bounds)
            value = fields_of(fight, holder, [field])[field.name]
            if (low is not None and value < low) or (high is not None and value > high and value != low):
                yield f"{getattr(holder, 'name', 'the fight')}'s {field.name} is {value}, with min {low} and max {high}"


def prompts_agree_with_run(case):
    pauses, failure = case.pauses
    if len(pauses) == MOST_PROMPTS:
        return None
    if (failure and failure.code) != case.run.code:
        return f"failure\nrun: {case.run.failure}\nprompt by prompt: {failure}"
    # A command that fails gives none of its events.
    events = pauses[-1].events if pauses else []
    expected = case.run.events[: len(events)] if failure else case.run.events
    # A host's limit on turns starts afresh at each command, so an endless fight is cut off later.
    if not failure and expected[-1].outcome == events[-1].outcome == "cut_off":
        expected, events = expected[:-1], events[: len(expected) - 1]
    return parting("run", records(expected, "seed"), "prompts", records(events, "seed"))


def events_tell_each_last_value(case):
    if case.run.failure:
        return None
    told, end = {}, case.run.events[-1]
    for event in case.run.events:
        if event.event == "change":
            told[event.who, event.field] = event.new
    for (who, field), value in told.items():
        if type(value) is int and (last := end.combatants.get(who, {}).get(field, value)) != value:
            return f"value\nThe last change to {who}'s {field} made it {value}, but it ends as {last}."
    return None


def saves_go_on_alike(case):
    pauses, _ = case.pauses
    for place in Random(case.seed).sample(range(len(pauses)), min(SAVES, len(pauses))):
        try:
            loaded = Combat.loads(pauses[place].dumps(), limits=LIMITS)
            if loaded.warnings or loaded.prompt != pauses[place].prompt:
                return f"prompt\nAt prompt {place}, {pauses[place].prompt} loads as {loaded.prompt} {loaded.warnings}"
            for _ in pauses[place + 1 :]:
                loaded.auto()
        except TurnwrightError as error:
            return f"{error.diagnostics[0].code}\nSaved at prompt {place}: {error}"
        if report := parting("unsaved", pauses[-1].events, "loaded", loaded.events):
            return f"{report}\nIt was saved at prompt {place}."
    return None


def simulation_agrees_with_run(case):
    encounter = case.loaded
    if case.run.code == "bad-value":
        return None  # `simulate` refuses such an encounter, and plays nothing.
    simulated, error = Simulator(Variant(PicklableRules(encounter.rules), encounter.file, {})).play(case.seed)
    if (error and error.diagnostics[0].code) != case.run.code:
        return f"failure\nrun: {case.run.failure}\nsimulate: {error}"
    if error:
        return None
    played = encounter.fight(Mode(), case.seed)
    play_out(played)
    ours, theirs = last_state(played), last_state(simulated)
    if keys := [key for key in ours | theirs if ours.get(key) != theirs.get(key)]:
        return "\n".join(["state", *(f"{key}\n  run: {ours.get(key)}\n  simulate: {theirs.get(key)}" for key in keys)])
    try:
        assert_matches_run(encounter, turnwright.simulate(encounter, 1, seed=case.seed, jobs=1))
    except AssertionError as mismatch:
        return f"figures\n{mismatch}"
    except TurnwrightError as refusal:
        # A given value may fit a rolled bound with this seed, and not with the one that `simulate` tries first.
        if refusal.diagnostics[0].code != "bad-value":
            raise
    return None


def last_state(fight):
    """Without what only a paused fight has a use for."""
    state = take(fight, fight.program.positions["start"])
    state["values"] = {name: value for name, value in state["values"].items() if not name.startswith("phase of")}
    return state | {"commands": None, "turn_phase": None, "outcome": fight.outcome, "note": fight.note}


def order_of_declarations_is_idle(case):
    other = Case(reordered(case.rules, Random(case.seed)), case.encounter, case.seed)
    if not other.is_accepted:
        report = "refused"
    elif other.run.code != case.run.code:
        report = f"failure\nas written: {case.run.failure}\nreordered: {other.run.failure}"
    elif case.run.failure:
        return None
    else:
        report = parting("as written", unordered(case.run.events), "reordered", unordered(other.run.events))
    return report and f"{report}\nReordered, it reads:\n{other.rules}"


def secrets_change_no_result(case):
    if "known to" not in case.rules or "knows(" in case.rules:
        return None
    other = Case(without_secrets(case.rules), case.encounter, case.seed)
    if not other.is_accepted:
        return f"refused\n{other.rules}"
    if other.run.code != case.run.code:
        return f"failure\nwith secrets: {case.run.failure}\nwithout: {other.run.failure}"
    secret, public = (
        records([event for event in each.run.events if not event.event.startswith("reveal")], *ABOUT_SECRETS)
        for each in (case, other)
    )
    return None if case.run.failure else parting("with secrets", secret, "without", public)


def without_secrets(rules):
    """A `reveal` may roll to find its subject, so that is still worked out."""
    rules = re.sub(r"(?m)reveal (.*)$", r"if [\1] = [] { }", rules)
    return re.sub(r"(, )?known to \w+", "", rules)


def unordered(events):
    """Changes in a row are announced in the order declared, so only what each value comes to counts."""
    result = []
    for is_change, run in groupby(records(events, "rule"), lambda event: event["event"] in ("change", "roll", "draw")):
        if not is_change:
            result += run
            continue
        moves = {}
        for each in run:
            if each["event"] == "change":
                moves.setdefault((str(each["who"]), each["field"]), [each["from"], None])[1] = each["to"]
            else:
                result.append(each)
        result += [(*key, old, new) for key, (old, new) in sorted(moves.items()) if old != new]
    return [each | {"pools": None} if isinstance(each, dict) and "pools" in each else each for each in result]


def records(events, *left_out):
    return [event.to_json() | dict.fromkeys(left_out) for event in events]


def parting(one, ones, other, others):
    for index, (this, that) in enumerate(zip_longest(ones, others)):
        if this != that:
            before = "".join(f"  {each}\n" for each in ones[max(0, index - 4) : index])
            return f"events\n{before}{one}: {this}\n{other}: {that}"
    return None


# The first line of a report says in a word how the law is broken.
LAWS = [
    accepted_rules_play,
    values_stay_within_bounds,
    prompts_agree_with_run,
    events_tell_each_last_value,
    saves_go_on_alike,
    simulation_agrees_with_run,
    order_of_declarations_is_idle,
    secrets_change_no_result,
]
