"""Changing a fight's rules: converting its safe point, playing again what has happened since, and giving the ruling."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from turnwright import events as e
from turnwright.combat.history import History, PlayedCommand, RuleChange
from turnwright.combat.json_patches import differences
from turnwright.combat.rule_changes.durations import carry_durations
from turnwright.combat.rule_changes.places import carry_places
from turnwright.combat.rule_changes.starts import with_starts
from turnwright.combat.rule_changes.summary import changed_lines, summary
from turnwright.combat.rule_changes.values import ValueCarrier
from turnwright.combat.saves.rule_text import edition_of
from turnwright.engine import replay
from turnwright.engine.commands.rulings.rule_changes import COMMAND
from turnwright.engine.runtime.autopilot import may_end_itself
from turnwright.engine.snapshots import Snapshot
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.program import Mode, Program
from turnwright.engine.state.questions import ActionQuestion, ValueQuestion
from turnwright.rules import Rules
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.spelling import fold

_CODE = "illegal-command"


def change_rules(history: History, pause: replay.Pause, rules: Rules) -> tuple[History, replay.Pause]:
    old, edition = pause.fight.program, edition_of(rules)
    if edition.text == history.edition.text:
        raise CommandError.of(_CODE, "these rules and options are in force already, so there is nothing to change")
    if rules.limits != old.limits:
        advice = "load them with `limits=combat.rules.limits`"
        raise CommandError.of("bad-value", "the new rules have other limits than the fight", help=advice)
    new = rules.program(Mode())
    snapshot, starts = _converted(history, old, new)
    was = replay.resume(old, pause.checkpoint)
    checkpoint = _still_asking(was, new, replay.Checkpoint(snapshot, pause.checkpoint.replies))
    _refuse_another_course(was, new, checkpoint)
    after = replay.reply(new, checkpoint, command := replay.OwnReply(COMMAND))
    ruling, *rest = after.events
    # Any line may be what a secret is made from, so in a fight that has one, only the referee is shown them.
    known_to: list[str] | None = [] if old.secrets or new.secrets or was.fight.secret_stats else None
    lines = (e.Note(clock=ruling.clock, text=it, known_to=known_to) for it in changed_lines(old.ruleset, new.ruleset))
    told = [e.Note(clock=ruling.clock, text=summary(old.ruleset, new.ruleset)), *lines, *starts]
    events = (ruling, *(replace(each, clock=ruling.clock, depth=ruling.depth) for each in told), *rest)
    change = RuleChange(history.edition, edition, [*differences(history.snapshot, checkpoint.snapshot)])
    changes = None if after.checkpoint.replies else [*differences(checkpoint.snapshot, after.checkpoint.snapshot)]
    return history.after(PlayedCommand(command, events, changes, change)), after


def _converted(history: History, old: Program, new: Program) -> tuple[Snapshot, list[e.Event]]:
    state = deepcopy(history.snapshot)
    causes = [
        *carry_places(state, old, new),
        *carry_durations(state, old.ruleset, new.ruleset),
        *_regroup(state, history.origin, old, new),
    ]
    if causes:
        *others, last = dict.fromkeys(causes)
        advice = "nothing has changed: keep in the rules what the fight still uses, or start a new fight"
        raise CommandError(*(Diagnostic(_CODE, each) for each in others), Diagnostic(_CODE, last, help=advice))
    return with_starts(state, old.ruleset, new)


def _regroup(state: Snapshot, origin: Snapshot, old: Program, new: Program) -> Iterator[str]:
    """Carries the values over. Groups that appear are those that the encounter gave."""
    if new.ruleset.has_groups and not old.ruleset.has_groups:
        given = {each["name"]: each.get("group") for each in origin["entrants"]}
        for who in state["combatants"]:
            who["group"] = given.get(who["name"]) or who["name"]
        names = {fold(who["group"]): who["group"] for who in state["combatants"]}
        state["groups"] = [{"name": name, "values": {}} for name in names.values()]
    yield from ValueCarrier(state, old, new).carry()
    if not new.ruleset.has_groups:
        state.pop("groups", None)


def _still_asking(was: replay.Pause, program: Program, checkpoint: replay.Checkpoint) -> replay.Checkpoint:
    """The new rules may leave a turn with nothing to choose. It must not end itself before the ruling is given."""
    if checkpoint.replies or was.fight.log or not (was.fight.actor and was.fight.autopilot):
        return checkpoint
    fight, _ = replay.reopen(program, replay.ReplayHost(()), checkpoint)
    while may_end_itself(fight, was.fight.actor):
        fight.unasked_turns = [*fight.unasked_turns, was.fight.actor.name]
    unasked = {"unasked_turns": fight.unasked_turns} if fight.unasked_turns else {}
    return replay.Checkpoint(checkpoint.snapshot | unasked)


def _refuse_another_course(was: replay.Pause, program: Program, checkpoint: replay.Checkpoint) -> None:
    """What the table has been told since the safe point has happened, and the new rules must agree with it."""
    try:
        now = replay.resume(program, checkpoint)
        if not now.unused and _course(now) == _course(was):
            return
        cause = ""
    except TurnwrightError as error:
        if not checkpoint.replies and not was.fight.log:
            raise
        cause = f": {error.diagnostics[0].message}"
    message = f"what is in progress would have gone differently under the new rules{cause}"
    raise CommandError.of(_CODE, message, help="finish or undo the action in progress, and then change the rules")


def _course(pause: replay.Pause) -> object:
    question, asked = pause.question, None
    if isinstance(question, ActionQuestion):
        asked = question.trigger and question.trigger.key, question.sealed, question.is_optional
    events = [replace(each, rule=None) for each in pause.fight.log]
    text = question.text if isinstance(question, ValueQuestion) else None
    return events, question and (question.kind, question.actor_name), asked, text
