"""Putting questions to the host, and falling back on tactics. The referee may step in at any of them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from turnwright.engine.commands import choices, referee
from turnwright.engine.commands.actions import read_action
from turnwright.engine.commands.answers import read_answer
from turnwright.engine.decisions import random_tactics
from turnwright.engine.runtime.announce import answered
from turnwright.engine.runtime.autopilot import is_on_autopilot, may_end_itself
from turnwright.engine.runtime.values import Items, raise_over_budget, show, spend
from turnwright.engine.state.errors import RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import DEFAULT_TACTICS
from turnwright.engine.state.questions import ActionQuestion, Question, ValueQuestion
from turnwright.engine.state.records import CANCELLED, ActionUse, Combatant, Side
from turnwright.engine.state.setup import Located
from turnwright_dsl.referee import is_ruling
from turnwright_dsl.spelling import fold

# For each of the ruleset's tactics, the function that picks its action.
TacticsTable = Mapping[str, Callable[[Fight, Combatant, ActionUse | None], ActionUse | None]]
_Option = TypeVar("_Option")
RANDOM = "random"
_STEPS_PER_QUESTION = 20


class SelectionInterrupted(Exception):
    """The referee changed something while the next turn was being picked."""


class QuestionOutdated(Exception):
    """The referee stepped in at a choice or a draw, so whoever put the question must work it out again."""

    def __init__(self, gone: Collection[object]) -> None:
        self._gone = gone

    def remaining(self, items: Items) -> Items:
        """Without the combatants and sides that the ruling took out of the fight."""
        return tuple(each for each in items if each not in self._gone)


def _ask_host(f: Fight, question: Question) -> Located[str] | None:
    if f.autopilot and is_on_autopilot(f, question.actor):
        return None
    answer = f.host.answer(f, question)
    if answer is not None:
        f.steps_left, f.commands, f.search_steps = f.program.limits.steps, 0, (None, 0)
    return answer


def ask_turn(f: Fight, me: Combatant, tactics: TacticsTable) -> ActionUse | bool:
    """The action to take, or else whether the turn goes on."""
    question = ActionQuestion("turn", me, f.program.turn_actions)
    if f.autopilot and _ends_itself(f, question):
        f.unasked_turns = [*f.unasked_turns, me.name]
        return False
    answer = _ask_host(f, question)
    if answer is None:
        return _by_tactics(f, question, tactics) or False
    if is_ruling(answer.value):
        referee.run_ruling(f, answer)
        return True
    return read_action(f, question, answer) or False


def _ends_itself(f: Fight, question: ActionQuestion) -> bool:
    """Under rules with no actions, to end the turn is all that the table ever does."""
    if not question.actions or is_on_autopilot(f, question.actor) or not may_end_itself(f, question.actor):
        return False
    f.search_steps = None, 0
    return not _should_ask(f, question)


def ask_reaction(
    f: Fight, who: Combatant, trigger: ActionUse | None, tactics: TacticsTable, actions: tuple[str, ...], *flags: bool
) -> ActionUse | None:
    was_cancelled = _is_cancelled(trigger)
    question = ActionQuestion("reaction", who, actions, trigger, *flags)
    return _ask_if_able(f, question, tactics, lambda: _is_cancelled(trigger) == was_cancelled)


def ask_optional_turn(f: Fight, me: Combatant, tactics: TacticsTable) -> ActionUse | None:
    """The action that would open the turn."""
    question = ActionQuestion("turn", me, f.program.turn_actions, is_optional=True)
    f.search_steps = None, 0
    return _ask_if_able(f, question, tactics, lambda: not f.turn_over)


def _ask_if_able(
    f: Fight, question: ActionQuestion, tactics: TacticsTable, is_open: Callable[[], bool]
) -> ActionUse | None:
    while question.actor.present and is_open() and _should_ask(f, question):
        answer = _ask_host(f, question)
        if answer is None:
            return _by_tactics(f, question, tactics)
        if not is_ruling(answer.value):
            return read_action(f, question, answer)
        # What a rule has begun is left for that rule to finish, before any `whenever` looks.
        is_between = question.trigger is None and not (f.under_way or f.whenevers_due)
        referee.run_ruling(f, answer)
        if is_between:
            f.program.run_whenevers(f)
    return None


def _is_cancelled(use: ActionUse | None) -> bool:
    return use is not None and use.stage == CANCELLED


def _should_ask(f: Fight, question: ActionQuestion) -> bool:
    """Someone is passed over only if sure to have no legal choice.

    A simulation does not look, since tactics take only what is legal. So that it plays the same fight, looking has
    a budget of its own, and leaves any fault in a rule for whoever tries that action.
    """
    limits, now, steps_before = f.program.limits, (f.turns, f.idle_since), f.steps_left
    spent = (f.search_steps[1] if f.search_steps[0] == now else 0) + _STEPS_PER_QUESTION
    if spent > 2 * limits.steps:
        raise_over_budget(f)
    f.steps_left, is_asked = limits.steps - spent, True
    if f.steps_left > 0:
        with suppress(RuleError), locate_errors(limits):
            is_asked = choices.may_have_a_choice(f, question)
    f.steps_left, f.search_steps = steps_before, (now, limits.steps - f.steps_left)
    return is_asked


def _by_tactics(f: Fight, question: ActionQuestion, tactics: TacticsTable) -> ActionUse | None:
    who = question.actor
    if who.tactics == RANDOM:
        return random_tactics.random_use(f, question)
    chosen = tactics[who.tactics](f, who, question.trigger)
    return chosen or (choices.forced_use(f, question) if question.required else None)


def labelled(values: Iterable[_Option], label: Callable[[_Option], str] = show) -> dict[str, object]:
    """Each value under a label that no other has."""
    options: dict[str, object] = {}
    taken: dict[str, int] = {}
    for value in values:
        text = plain_text = label(value)
        while fold(text) in taken:
            taken[fold(plain_text)] += 1
            text = f"{plain_text} ({taken[fold(plain_text)]})"
        taken[fold(text)] = 1
        options[text] = value
    return options


def ask_values(f: Fight, question: ValueQuestion) -> list[Any] | None:
    """The host's answer, or None if it leaves the question to tactics or the seed."""
    while (answer := _ask_host(f, question)) is not None:
        is_option = fold(answer.value) in map(fold, question.options or ())
        if is_option or not is_ruling(answer.value):
            return read_answer(question, answer)
        before = {*f.roster, *f.sides}
        referee.run_ruling(f, answer)
        if f.selecting:
            raise SelectionInterrupted
        if question.kind != "roll":
            raise QuestionOutdated(before - {*f.roster, *f.sides})
    return None


def who_answers(f: Fight, asked: object) -> Combatant | None:
    """A side answers through its first member who is not on autopilot, and the referee for anyone who is gone."""
    if isinstance(asked, Side):
        members = asked.members if f.autopilot else asked.members[:1]
        return min(members, key=partial(is_on_autopilot, f), default=None)
    return asked if isinstance(asked, Combatant) and asked.present else None


def choose(f: Fight, asked: object, name: str, text: str | None, items: Items) -> Any:
    """One of a list. With fewer than two to choose from, nobody is asked."""
    options = tuple(dict.fromkeys(items))
    while len(options) > 1:
        spend(f, _STEPS_PER_QUESTION)
        who, given = who_answers(f, asked), None
        try:
            if f.program.mode.hosted:
                given = ask_values(f, ValueQuestion("choice", who, name, text or f"choose {name}", labelled(options)))
        except QuestionOutdated as change:
            options = change.remaining(options) or options[:1]
        else:
            return _announce_answer(f, who, name, given[0] if given else tactics_answer(f, who, name, options))
    return options[0] if options else None


def choose_number(f: Fight, asked: object, name: str, text: str | None, low: int, high: int | None) -> int:
    if high is not None and high <= low:
        return low
    who = given = None
    while True:
        spend(f, _STEPS_PER_QUESTION)
        who = who_answers(f, asked)
        with suppress(QuestionOutdated):
            given = ask_values(f, ValueQuestion("choice", who, name, text or f"choose {name}", None, low, high))
            break
    if not given and who and who.tactics == RANDOM:
        given = [random_tactics.random_number(f, low, high)]
    numbers = range(low, (f.program.limits.number if high is None else high) + 1)
    number: int = _announce_answer(f, who, name, given[0] if given else tactics_answer(f, who, name, numbers))
    return number


def tactics_answer(f: Fight, who: Combatant | None, name: str, options: Sequence[Any]) -> Any:
    """What tactics answer: the first line that names one of the options, or else the first option."""
    if who and who.tactics == RANDOM:
        return random_tactics.random_choice(f, options)
    answer = f.program.answer.get((who.tactics if who else DEFAULT_TACTICS, fold(name)))
    return answer(f, who, options) if answer else options[0]


def as_choices(f: Fight, options: Sequence[Any]) -> Items:
    """The options as the list `choices`. Of a range with no end, that is as many as a list can hold."""
    if not isinstance(options, range):
        return tuple(options)
    numbers = options[: f.program.limits.list_size] if options.stop > f.program.limits.number else options
    if (count := numbers.stop - numbers.start) > f.program.limits.list_size:
        spend(f, count)
    return tuple(numbers)


def _announce_answer(f: Fight, who: Combatant | None, name: str, value: Any) -> Any:
    answered(f, who, name, value)
    return value
