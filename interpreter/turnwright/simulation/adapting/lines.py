"""Lines of tactics as text that can be taken apart, and each one checked and compiled once."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from turnwright.encounters.ruleset_checks import can_summon
from turnwright.engine.compile.compiler import compile_line
from turnwright.engine.state.program import DEFAULT_TACTICS, Function, Program
from turnwright.simulation.adapting.secrets import reads_a_secret
from turnwright_dsl.check.typed_tactics import parse_line, read_line
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model.rules import Tactics
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Part
from turnwright_dsl.spelling import fold
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.lexer import scan
from turnwright_dsl.trees import descendants


class Line(NamedTuple):
    """`try NAME(ARGUMENTS) when CONDITION` or, if it `is_answer`, `answer NAME with ARGUMENT when CONDITION`."""

    name: str
    arguments: tuple[str, ...] = ()
    condition: str = ""
    is_answer: bool = False

    def __str__(self) -> str:
        listed = ", ".join(self.arguments)
        start = f"answer {self.name} with {listed}" if self.is_answer else f"try {self.name}{listed and f'({listed})'}"
        return f"{start} when {self.condition}" if self.condition else start

    @property
    def action(self) -> str | None:
        """The key of the action that it tries."""
        return None if self.is_answer else fold(self.name)

    def when(self, condition: str) -> "Line":
        return self._replace(condition=condition)


Lines = tuple[Line, ...]


def lines_of(ruleset: Ruleset, key: str) -> Lines:
    """Those of the ruleset's tactics of this name, with all that they inherit."""
    tactics = ruleset.tactics.get(key)
    written = (parse_line(ruleset, each.span.text) for each in (*tactics.tries, *tactics.answers)) if tactics else ()
    return tuple(dict.fromkeys(line for node in written if node for line in _taken_apart(node)))


def check_restatable(ruleset: Ruleset, key: str) -> None:
    """Found tactics restate the lines that they keep in a new file, where a house rule's names hide built-in ones."""
    tactics = ruleset.tactics.get(key)
    for given in (*tactics.tries, *tactics.answers) if tactics else ():
        again = read_line(ruleset, given.span.text)
        if again is None or _sorts_in(given) != _sorts_in((again.tries or again.answers)[0]):
            message = "this line cannot be kept in new tactics, since a later file gives one of its names a new meaning"
            advice = "rename that stat, formula or option, or write the tactics in the later file"
            raise TurnwrightError.of("reserved-name", message, given.span, advice)


def _sorts_in(line: Part) -> list[type]:
    return [type(each) for each in descendants(line, Part)]


def _taken_apart(tactics: n.Tactics) -> Iterator[Line]:
    for node in tactics.body:
        if isinstance(node, n.Try):
            yield Line(node.name.text, tuple(map(_one_line, node.arguments or ())), _one_line(node.condition))
        elif isinstance(node, n.Answer):
            yield Line(node.name.text, (_one_line(node.value),), _one_line(node.condition), is_answer=True)


def _one_line(node: n.Expr | None) -> str:
    """Without comments and line breaks."""
    if node is None:
        return ""
    source, text, end = node.span.source.text, "", node.span.start
    for word in (each for each in scan(node.span) if each.terminal != "COMMENT"):
        text, end = text + " " * (word.start > end) + source[word.start : word.end], word.end
    return text


class LineBook:
    """The lines that have been tried with one program."""

    def __init__(self, program: Program) -> None:
        self.program, self._can_summon = program, can_summon(program.ruleset)
        self._checked = cache(lambda line: read_line(program.ruleset, str(line)))
        self.function = cache(self._compile)
        self.is_fair = cache(self._is_fair)
        # The actions that each tactics may take, by their key.
        self._tried = {key: {it.action.key for it in each.tries} for key, each in program.ruleset.tactics.items()}

    def _compile(self, line: Line, free: bool) -> Function:
        tactics: Tactics | None = self._checked(line)
        assert tactics, line
        return compile_line(self.program, tactics, free=free)

    def is_valid(self, line: Line) -> bool:
        return self._checked(line) is not None

    def _is_fair(self, kept: frozenset[str], line: Line) -> bool:
        """Whether it is valid, and reads only what its owner may know."""
        tactics: Tactics | None = self._checked(line)
        if tactics is None:
            return False
        part = (tactics.tries or tactics.answers)[0]
        return not reads_a_secret(self.program.ruleset, part, tactics.me, kept)

    def actions_tried(self, keys: Iterable[str]) -> set[str]:
        """By these tactics, and by anyone summoned. Those that this book does not know may try anything."""
        in_play = (*keys, DEFAULT_TACTICS) if self._can_summon else keys
        return {action for key in in_play for action in self._tried.get(key, self.program.ruleset.actions)}

    def tactics_key(self, lines: Lines) -> str:
        """Adds tactics of these lines to the program. Their key is their text, which no declared name can be."""
        key = " " + "\n".join(map(str, lines))
        if key not in self._tried:
            for (offered, free), table in self.program.tactics_tables.items():
                table[key] = self.chooser(lines, offered, free)
            for question in {fold(line.name) for line in lines if line.is_answer}:
                self.program.answer[key, question] = self.answerer(lines, question)
            self._tried[key] = {line.action for line in lines if line.action}
        return key

    def chooser(self, lines: Lines, offered: tuple[str, ...], free: bool) -> Function:
        return _first_of([self.function(line, free) for line in lines if line.action in offered])

    def answerer(self, lines: Lines, question: str) -> Function:
        functions = [self.function(line, False) for line in lines if line.is_answer and fold(line.name) == question]

        def answer(fight: object, me: object, options: tuple[object, ...]) -> object:
            answers = (function(fight, me, options) for function in functions)
            return next((each for each in answers if each is not None), options[0])

        return answer


def _first_of(functions: list[Function]) -> Function:
    """It is called hundreds of times a fight, and a loop would take a third longer."""
    match functions:
        case []:
            return lambda *_: None
        case [only]:
            return only
        case [a, b]:
            return lambda f, me, trigger: a(f, me, trigger) or b(f, me, trigger)
    third = len(functions) // 3
    a, b, rest = map(_first_of, (functions[:third], functions[third : 2 * third], functions[2 * third :]))
    return lambda f, me, trigger: a(f, me, trigger) or b(f, me, trigger) or rest(f, me, trigger)
