"""Watching some fights, to learn which lines are ever legal for a side, which differ, and what they could test."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from math import ceil
from operator import ge, lt
from random import Random
from typing import Any

from turnwright.engine.state.amounts import is_number
from turnwright.engine.state.errors import RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import Function
from turnwright.engine.state.records import ActionUse, Combatant
from turnwright.simulation.adapting.arena import Arena, Player
from turnwright.simulation.adapting.lines import Line, Lines
from turnwright.simulation.adapting.phrases import Phrases, literal
from turnwright.simulation.adapting.secrets import reads_a_secret
from turnwright_dsl.check.typed_tactics import read_value
from turnwright_dsl.spelling import fold

_MOMENTS = 150  # of each sort of prompt
_SHARE_NOTED = 0.25
_SHARE_EXPLORED, _SHARE_PASSED = 0.25, 0.08
_MOST_LINES = 1_200
_MOST_TEXTS = 6
_FAILED = object()
# The name of an action, or of a question with True.
Topic = tuple[str, bool]


def topic_of(line: Line) -> Topic:
    return fold(line.name), line.is_answer


@dataclass
class Vocabulary:
    """What one side could say. `lines` have no conditions, and each has done something that no plainer one did."""

    lines: dict[Topic, list[Line]]
    guards: dict[Topic, list[str]]  # the conditions that go naturally with an action
    conditions: Callable[[Line], list[str]]  # those that are sometimes true and sometimes not, when a line is legal
    takers: dict[str, set[str]]  # who could take each action


def survey(arena: Arena, side: str, seeds: range) -> Vocabulary:
    return _Survey(arena, side, Random(seeds.start)).run(seeds)


@dataclass
class _Moment:
    """One prompt: what each legal line would have done, and what each reading was."""

    choices: dict[Line, object] = field(default_factory=dict)
    readings: dict[str, object] = field(default_factory=dict)


class _Survey:
    def __init__(self, arena: Arena, side: str, random: Random) -> None:
        self._arena, self._side, self._random, self._book = arena, side, random, arena.book
        self._kept = arena.kept_from(side)
        self._ruleset = ruleset = self._book.program.ruleset
        given = tuple(line for role in range(len(arena.roles)) for line in arena.first_lines(role))
        friends, foes = (
            [name for role in arena.roles if (role.side == side) == is_own for name in role.members]
            for is_own in (True, False)
        )
        self._phrases = Phrases(ruleset, given, friends, foes)
        self._untried: dict[Topic, list[Line]] = defaultdict(list)
        tries = (line for action in ruleset.actions.values() for line in self._phrases.tries(action))
        for line in dict.fromkeys([*(each.when("") for each in given), *tries, *self._phrases.answers()]):
            self._untried[topic_of(line)].append(line)
        self._share = max(2, _MOST_LINES // (len(self._untried) or 1))
        self._lines, self._readers = cache(self._fair_lines), cache(self._fair_readers)
        self._moments: list[_Moment] = []
        self._noted: Counter[object] = Counter()
        self._failing: set[object] = set()
        self._takers: dict[str, set[str]] = defaultdict(set)

    def run(self, seeds: range) -> Vocabulary:
        arena, program = self._arena, self._book.program
        keys = arena.keys_for(arena.as_given)
        for role in arena.roles_of(self._side):
            key, lines = f" survey of {role}", arena.first_lines(role)
            for (offered, free), table in program.tactics_tables.items():
                table[key] = self._chooser(lines, offered, free)
            for question in (name for name, is_answer in self._untried if is_answer):
                program.answer[key, question] = self._answerer(lines, question)
            keys[role] = key
        player = Player(arena, keys)
        for seed in seeds:
            player.play(seed)
        distinct = self._distinct_lines()
        guards = {
            (key, False): [f"not has({each.name})" for each in self._phrases.statuses_of(action)]
            for key, action in self._ruleset.actions.items()
        }
        return Vocabulary(distinct, guards, cache(lambda line: list(self._conditions(line))), self._takers)

    def _fair_lines(self, topic: Topic) -> list[Line]:
        """Checked only once the action may be legal, since most of the work would otherwise be for nothing."""
        return [line for line in self._untried[topic][: self._share] if self._book.is_fair(self._kept, line)]

    def _fair_readers(self, reaction: str | None) -> dict[str, Function]:
        ruleset, program = self._ruleset, self._book.program
        texts = self._phrases.readings_for(ruleset.actions[reaction]) if reaction else self._phrases.readings()
        values = {text: read_value(ruleset, text, reaction) for text in texts}
        return {
            text: program.reader(value.term, (value.me, value.trigger))
            for text, value in values.items()
            if value and not value.term.type.optional and not reads_a_secret(ruleset, value.term, value.me, self._kept)
        }

    def _chooser(self, lines: Lines, offered: tuple[str, ...], free: bool) -> Function:
        usual, may_be_legal = self._book.chooser(lines, offered, free), self._book.program.may_be_legal

        def choose(f: Fight, me: Combatant, trigger: ActionUse | None) -> object:
            is_noted, whim = self._wants(offered), self._random.random()
            if not is_noted and whim >= _SHARE_EXPLORED:
                return None if whim < _SHARE_EXPLORED + _SHARE_PASSED else usual(f, me, trigger)
            keys = [key for key in offered if self._attempt(key, f, may_be_legal[key], me, trigger, free)]
            explored = self._random.sample(keys, 1) if keys and whim < _SHARE_EXPLORED else []
            uses = {
                line: use
                for key in (keys if is_noted else explored)
                for line in self._lines((key, False))
                if (use := self._attempt(line, f, self._book.function(line, free), me, trigger))
            }
            for use in uses.values():
                self._takers[use.key].add(me.name)
            if is_noted and uses:
                choices = {line: _arguments_of(f, use) for line, use in uses.items()}
                self._note(offered, choices, f, me, trigger, keys if trigger else [])
            tried = [use for line, use in uses.items() if line.action in explored]
            return self._random.choice(tried) if tried else usual(f, me, trigger)

        return choose

    def _answerer(self, lines: Lines, question: str) -> Function:
        usual = self._book.answerer(lines, question)

        def answer(f: Fight, me: Combatant, options: Sequence[object]) -> object:
            given = {
                line: value
                for line in self._lines((question, True))
                if (value := self._attempt(line, f, self._book.function(line, False), me, options)) is not None
            }
            if self._wants(question):
                self._note(
                    question, {line: getattr(each, "name", each) for line, each in given.items()}, f, me, None, []
                )
            is_explored = given and self._random.random() < _SHARE_EXPLORED
            return self._random.choice([*given.values()]) if is_explored else usual(f, me, options)

        return answer

    def _wants(self, prompt: object) -> bool:
        """The first few are always noted, in case they are all that there are."""
        noted = self._noted[prompt]
        return noted < _MOMENTS and (noted < _MOMENTS // 5 or self._random.random() < _SHARE_NOTED)

    def _note(
        self, prompt: object, choices: dict[Line, Any], f: Fight, me: Combatant, trigger: object, reactions: list[str]
    ) -> None:
        self._noted[prompt] += 1
        readers = {text: read for key in (None, *reactions) for text, read in self._readers(key).items()}
        readings = {text: self._attempt(text, f, read, me, trigger) for text, read in readers.items()}
        self._moments.append(_Moment(choices, {text: _comparable(value) for text, value in readings.items()}))

    def _attempt(self, what: object, f: Fight, function: Function, *arguments: object) -> Any:
        """What fails even once, as by dividing by zero, is of no use."""
        steps_left, value = f.steps_left, _FAILED
        try:
            value = function(f, *arguments)
        except Exception:
            with suppress(RuleError), locate_errors(f.program.limits):
                raise
            self._failing.add(what)
        f.steps_left = steps_left
        return None if value is _FAILED else value

    def _distinct_lines(self) -> dict[Topic, list[Line]]:
        distinct = {}
        for topic, lines in self._untried.items():
            deeds: dict[tuple[object, ...], Line] = {}
            for line in (each for each in lines if each not in self._failing):
                done = tuple(moment.choices.get(line) for moment in self._moments)
                if any(each is not None for each in done):
                    deeds.setdefault(done, line)
            if deeds:
                distinct[topic] = list(deeds.values())
        return distinct

    def _conditions(self, line: Line) -> Iterator[str]:
        moments = [each for each in self._moments if line.when("") in each.choices]
        seen = {(True,) * len(moments), (False,) * len(moments)}
        for text in (each for each in (moments[0].readings if moments else ()) if each not in self._failing):
            for condition, truths in _tests(text, [each.readings.get(text) for each in moments]):
                if truths not in seen:
                    seen.add(truths)
                    yield condition


def _comparable(value: object) -> object:
    return value if isinstance(value, bool | str) or is_number(value) else None


def _arguments_of(f: Fight, use: ActionUse) -> tuple[object, ...]:
    values = (getattr(use, f.program.layout.field(each)) for each in use.action.parameters)
    return tuple(getattr(each, "name", None) or getattr(each, "serial", each) for each in values)


def _tests(reading: str, values: list[Any]) -> Iterator[tuple[str, tuple[bool, ...]]]:
    """Conditions on a reading, each with whether it held for each of these values."""
    if all(isinstance(each, bool) for each in values):
        yield reading, tuple(values)
        yield f"not {reading}", tuple(not each for each in values)
    elif all(isinstance(each, str) for each in values):
        for text, _ in Counter(values).most_common(_MOST_TEXTS):
            yield f"{reading} = {literal(text)}", tuple(each == text for each in values)
            yield f"{reading} != {literal(text)}", tuple(each != text for each in values)
    elif all(map(is_number, values)):
        ranked, distinct = sorted(values), sorted(set(values))
        bars = [ranked[len(ranked) * part // 5] for part in range(1, 5)] + distinct[1:2] + distinct[-1:]
        for bar in dict.fromkeys(map(ceil, bars)):
            for sign, holds in (("<", lt), (">=", ge)):
                yield f"{reading} {sign} {bar}", tuple(holds(each, bar) for each in values)
