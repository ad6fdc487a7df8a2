"""Running the tests written inside a rule file."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from turnwright.authoring.failed_expectations import format_value, values_behind
from turnwright.engine.commands import referee
from turnwright.engine.commands.actions import read_action
from turnwright.engine.commands.answers import read_answer
from turnwright.engine.commands.refusals import Refusal
from turnwright.engine.running import new_fight, play_out
from turnwright.engine.state.errors import CommandError, locate_errors
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import Mode
from turnwright.engine.state.questions import ActionQuestion, Question, ValueQuestion
from turnwright.engine.state.setup import Entrant, Located, Setup
from turnwright.events import Event
from turnwright.rules import Rules
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.ruleset import Test
from turnwright_dsl.referee import REFEREE, is_ruling
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import fold, whole_number
from turnwright_dsl.syntax import nodes as n

_COMPARISONS = {
    "=": "",
    "same_text": "",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
    "in": "one of ",
}


@dataclass(frozen=True)
class TestResult:
    """`failures` is empty if the test passed."""

    __test__ = False
    title: str
    span: Span
    failures: tuple[Diagnostic, ...]

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_json(self) -> dict[str, object]:
        place = {"file": self.span.source.name, "line": self.span.line}
        failures = [each.to_json() for each in self.failures]
        return {"title": self.title, **place, "passed": self.passed, "failures": failures}


def run_tests(rules: Rules) -> list[TestResult]:
    """Run a rule file's own tests, not those of the files that it extends."""
    return [result for result, _ in tests_with_events(rules, Mode())]


def tests_with_events(rules: Rules, mode: Mode) -> Iterator[tuple[TestResult, list[Event]]]:
    variants: dict[tuple[tuple[str, str], ...], Rules] = {(): rules}
    for number, test in enumerate(rules.checked.tests):
        options = tuple(
            (step.name.text, n.spelling_of(step.value)) for step in test.syntax.steps if isinstance(step, n.Setting)
        )
        failures: tuple[Diagnostic, ...] = ()
        events: list[Event] = []
        try:
            if options not in variants:
                variants[options] = rules.with_options(dict(options))
            _run_test(variants[options], variants[options].checked.tests[number], mode, events)
        except TurnwrightError as error:
            failures = error.diagnostics
        yield TestResult(test.title, test.syntax.title.span, failures), events


def _run_test(rules: Rules, test: Test, mode: Mode, events: list[Event]) -> None:
    host = _TestHost(test)
    fight = new_fight(rules.program(mode), host, host.setup, seed=0)
    fight.log = events
    with suppress(_Passed):
        play_out(fight)
        with locate_errors(rules.checked.limits):
            host.take_steps(fight, None)


class _Passed(Exception):
    pass


def _located(word: n.Word) -> Located[str]:
    return Located(n.spelling_of(word), word.span)


def _failure(message: str, span: Span, help: str | None = None) -> TurnwrightError:
    return TurnwrightError.of("test-failed", message, span, help)


def _why_over(fight: Fight) -> str:
    if fight.outcome == "cut_off" and fight.note:
        return fight.note
    reason = fight.note or (f"{fight.winner.name} won" if fight.winner else "nobody won")
    advice = "; give it a second side" if len(fight.sides_by_name) == 1 else ""
    return f"the fight had already ended: {reason}{advice}"


def _mismatch(condition: t.Term, expected: str, subject: t.Term, actual: object) -> TurnwrightError:
    message = f"expected {expected}, but {subject.span.quoted} is {format_value(actual)}"
    return TurnwrightError(Diagnostic("test-failed", message, condition.span, label=f"got {format_value(actual)}"))


def _details(given: n.Given, keyword: str) -> tuple[Located[str], ...]:
    values = (each.value for each in given.details if each.keyword == keyword)
    return tuple(_located(word) for value in values for word in (value if isinstance(value, tuple) else [value]))


def _rolls(given: n.Given) -> Iterator[Located[int]]:
    for roll in _details(given, "rolls"):
        if (face := whole_number(roll.value)) is None or face < -1:
            raise TurnwrightError.of("bad-roll", f"`{roll.value}` is not a face of any die", roll.span)
        yield Located(face, roll.span)


class _TestHost(Host):
    """Takes the test's next steps at each prompt. Only choices that the test leaves open are made automatically."""

    def __init__(self, test: Test) -> None:
        self._test = test
        self._steps = deque(step for step in test.syntax.steps if not isinstance(step, n.Setting | n.Given))
        self._progress = 0  # through the commands of a `play`, or the names of an `expect turns`
        self._turn_seen = 0
        givens: dict[str, n.Given] = {}
        for step in test.syntax.steps:
            if isinstance(step, n.Given) and givens.setdefault(fold(n.spelling_of(step.who)), step) is not step:
                raise _failure(f"{n.spelling_of(step.who)} is given twice", step.who.span)
        self._answers = {name: deque(_details(given, "answers")) for name, given in givens.items()}
        entrants = tuple(
            Entrant(
                name=_located(given.who),
                side=next((each.value for each in _details(given, "side")), None),
                group=next((each.value for each in _details(given, "group")), None),
                stats=tuple((_located(pair.name), _located(pair.value)) for pair in given.stats or ()),
                statuses=_details(given, "statuses"),
                rolls=tuple(_rolls(given)),
            )
            for name, given in givens.items()
            if name != REFEREE and not given.is_later
        )
        self._awaited = {name: given for name, given in givens.items() if given.is_later}
        self.setup = Setup(entrants=entrants, referee_rolls=tuple(_rolls(givens[REFEREE])) if REFEREE in givens else ())

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        if isinstance(question, ValueQuestion):
            if answers := self._answers.get(fold(question.actor_name)):
                return answers.popleft()
            if question.kind == "draw" or fight.setting_up:
                return None
        return self.take_steps(fight, question)

    def rolls_of_newcomer(self, name: str) -> tuple[Located[int], ...]:
        given = self._awaited.pop(fold(name), None)
        return tuple(_rolls(given)) if given else ()

    def take_steps(self, fight: Fight, question: Question | None) -> Located[str] | None:
        """Take steps until one gives an answer. With no question, the fight is over."""
        while self._steps:
            step = self._steps[0]
            if fight.outcome == "cut_off" and isinstance(step, n.Expect | n.PassUntil) and self._holds(fight, step):
                raise _failure("the fight never ended, and was cut off before this", step.span, _why_over(fight))
            if isinstance(step, n.Play):
                command = step.commands[self._progress]
                self._expect_asked(fight, step.who, command.span, question)
                self._advance(len(step.commands))
                return _located(command)
            if isinstance(step, n.Expect):
                try:
                    self._expect(fight, self._test.conditions[step.condition], {})
                except TurnwrightError as error:
                    advice = None if question else _why_over(fight)
                    advised = (replace(each, help=each.help or advice) for each in error.diagnostics)
                    raise TurnwrightError(*advised) from None
            elif isinstance(step, n.Refuse):
                self._expect_refusal(fight, step, self._expect_asked(fight, step.who, step.span, question))
            elif not self._has_arrived(fight, step, question):
                return Located("pass") if isinstance(question, ActionQuestion) and not question.required else None
            self._steps.popleft()
            self._progress = self._turn_seen = 0
        for given in self._awaited.values():
            raise _failure(f"{n.spelling_of(given.who)} was to come later, but never came", given.who.span)
        raise _Passed

    def _holds(self, fight: Fight, step: n.Expect | n.PassUntil) -> bool:
        return bool(fight.program.read(fight, self._test.conditions[step.condition], {}))

    def _advance(self, parts: int) -> None:
        self._progress += 1
        if self._progress == parts:
            self._steps.popleft()
            self._progress = 0

    def _expect_asked(self, fight: Fight, who: n.Word, span: Span, question: Question | None) -> Question:
        name = n.spelling_of(who)
        if question is None:
            raise _failure(f"expected {name} to be asked, but the fight is over", span, _why_over(fight))
        if fold(question.actor_name) != fold(name):
            what = f"a {question.kind}" if isinstance(question, ActionQuestion) else "a choice"
            raise _failure(f"expected {name} to be asked, but {question.actor_name} has {what}", span)
        return question

    def _has_arrived(self, fight: Fight, step: n.TestStep, question: Question | None) -> bool:
        """`pass until` and `expect turns` both let everyone pass until they are met."""
        if isinstance(step, n.PassUntil):
            if self._holds(fight, step):
                return True
            if question is None:
                found = values_behind(fight, self._test.conditions[step.condition], {})
                message = f"{step.condition.span.quoted} never came true" + (found and f": in the end, {found}")
                raise _failure(message, step.condition.span, _why_over(fight))
            return False
        assert isinstance(step, n.ExpectTurns)
        wanted = step.order[self._progress]
        name = n.spelling_of(wanted)
        if question is None:
            raise _failure(f"expected a turn for {name}, but the fight is over", wanted.span, _why_over(fight))
        if question.kind != "turn" or fight.entries == self._turn_seen:
            return False
        if fold(question.actor_name) != fold(name):
            raise _failure(f"expected a turn for {name}, but it is {question.actor_name}'s", wanted.span)
        self._progress, self._turn_seen = self._progress + 1, fight.entries
        return self._progress == len(step.order)

    def _expect(self, fight: Fight, condition: t.Term, bindings: dict[t.Variable, object]) -> None:
        def read(term: t.Term) -> object:
            return fight.program.read(fight, term, bindings)

        if read(condition):
            return
        match condition:
            case t.Operation(name="and"):
                for operand in condition.operands:
                    self._expect(fight, operand, bindings)
            case t.Operation(operands=(actual, wanted)) if condition.name in _COMPARISONS:
                expected = _COMPARISONS[condition.name] + format_value(read(wanted))
                raise _mismatch(condition, expected, actual, read(actual))
            case t.Operation(name="not", operands=(t.Operation(name="known", operands=(actual,)),)):
                raise _mismatch(condition, "unknown", actual, read(actual))
            case t.Operation(name="not", operands=(t.Operation(name="=" | "same_text", operands=(actual, wanted)),)):
                raise _mismatch(condition, f"anything but {format_value(read(wanted))}", actual, read(actual))
            case t.Let():
                self._expect(fight, condition.body, {**bindings, condition.variable: read(condition.value)})
        outcome, found = f"{condition.span.quoted} is no", values_behind(fight, condition, bindings)
        because = f": {found}" if found not in ("", outcome) else ""
        raise _failure(f"expected yes, but {outcome}{because}", condition.span)

    def _expect_refusal(self, fight: Fight, step: n.Refuse, question: Question) -> None:
        command = _located(step.command)
        try:
            if is_ruling(command.value):
                referee.read_ruling(fight, command)
            elif isinstance(question, ActionQuestion):
                read_action(fight, question, command)
            elif isinstance(question, ValueQuestion):
                read_answer(question, command)
        except CommandError as refusal:
            said = refusal.diagnostics[0].message
            is_misspelt = refusal.diagnostics[0].code == "unknown-name" or (
                isinstance(refusal, Refusal) and refusal.is_unknown_name
            )
            if is_misspelt and not step.saying:
                advice = 'mend the spelling or, if that is the point, add `, saying "..."`'
                message = f"this is refused only for a name that means nothing: {said}"
                raise _failure(message, command.span or step.span, advice) from None
            if step.saying and fold(n.spelling_of(step.saying)) not in fold(said):
                message = f"expected a refusal saying {step.saying.span.text}, but it says: {said}"
                raise _failure(message, step.saying.span) from None
        else:
            raise _failure(f"expected `{command.value}` to be refused, but it is allowed", step.command.span)
