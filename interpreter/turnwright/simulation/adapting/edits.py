"""The small changes that can be made to a side's lines, and which of them to try next."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random

from turnwright.simulation.adapting.arena import Profile
from turnwright.simulation.adapting.lines import Line, Lines
from turnwright.simulation.adapting.survey import Topic, Vocabulary, topic_of

_PLAINEST = 3  # lines of each action, which are tried before any other


@dataclass(frozen=True)
class Insert:
    """A line that is there already is moved."""

    line: Line
    is_last: bool = False

    def __call__(self, lines: Lines) -> Lines:
        others = tuple(each for each in lines if each != self.line)
        return (*others, self.line) if self.is_last else (self.line, *others)


@dataclass(frozen=True)
class Replace:
    old: Line
    new: Line | None

    def __call__(self, lines: Lines) -> Lines:
        return tuple(dict.fromkeys(filter(None, (self.new if each == self.old else each for each in lines))))


@dataclass(frozen=True)
class Retarget:
    """Changes one argument in every line, to keep blows on one target. If it may find nobody, the old line stays."""

    old: str
    new: str

    def __call__(self, lines: Lines) -> Lines:
        result: list[Line] = []
        for line in lines:
            result.append(line._replace(arguments=tuple(self.new if it == self.old else it for it in line.arguments)))
            result += [line] if " where " in self.new else []
        return tuple(dict.fromkeys(result))


@dataclass(frozen=True)
class Edit:
    """A change to the lines of some roles."""

    roles: tuple[int, ...]
    change: Insert | Replace | Retarget

    def __call__(self, profile: Profile) -> Profile:
        return tuple(
            self.change(lines) if role in self.roles and lines is not None else lines
            for role, lines in enumerate(profile)
        )


class Proposer:
    """Goes once through the plain edits, among others that are picked by chance, and follows up the promising ones."""

    def __init__(self, vocabulary: Vocabulary, roles: Sequence[int], given: Lines, random: Random) -> None:
        self._vocabulary, self._roles, self._given, self._random = vocabulary, tuple(roles), given, random
        self._tried: set[Edit] = set()
        self.promising: list[Edit] = []

    def propose(self, profile: Profile, count: int, is_allowed: Callable[[Profile], bool]) -> dict[Profile, Edit]:
        found: dict[Profile, Edit] = {}

        def take(edits: Iterator[Edit], until: int) -> None:
            for edit in edits:
                if len(found) >= until:
                    return
                self._tried.add(edit)
                if (edited := edit(profile)) != profile and is_allowed(edited):
                    found.setdefault(edited, edit)

        if self._vocabulary.lines:
            take(iter(self.promising), count // 8)
            take((self._varied(each) for each in self.promising * 4), count // 3)
            is_first = not self._tried
            take(
                (each for each in self._plain_edits(profile) if each not in self._tried),
                count - count // 4 * (not is_first),
            )
            take((self._any_edit(profile) for _ in range(2 * count)), count)
        return found

    def _held(self, profile: Profile) -> list[tuple[tuple[int], Line]]:
        return [((role,), line) for role in self._roles for line in profile[role] or ()]

    def _plain_edits(self, profile: Profile) -> Iterator[Edit]:
        held, everyone, known = self._held(profile), self._roles, self._vocabulary.lines
        yield from (Edit(roles, Replace(line, None)) for roles, line in held if topic_of(line) in known)
        yield from (Edit(everyone, Insert(line)) for line in self._given if topic_of(line) in known)
        ranks = [[Edit(everyone, Insert(line)) for line in self._guarded_lines(topic)] for topic in known]
        yield from _in_turn([each[:1] for each in ranks])
        retargets = dict.fromkeys(
            Edit(everyone, Retarget(old, new))
            for _, line in held
            for other in known.get(topic_of(line), ())
            for old, new in zip(line.arguments, other.arguments, strict=False)
            if old != new and _is_alike(old, new)
        )
        yield from _in_turn([*(each[1:_PLAINEST] for each in ranks), list(retargets)[::2], list(retargets)[1::2]])
        yield from (Edit(roles, Replace(line, line.when(""))) for roles, line in held)
        yield from (Edit(everyone, Insert(lines[0], is_last=True)) for lines in known.values())
        yield from _in_turn([each[_PLAINEST:] for each in ranks])

    def _guarded_lines(self, topic: Topic) -> Iterator[Line]:
        for line in self._vocabulary.lines[topic]:
            if line.arguments[:1] in ((), ("me",)):
                yield from map(line.when, self._vocabulary.guards.get(topic, ()))
            yield line

    def _any_edit(self, profile: Profile) -> Edit:
        random, held = self._random, self._held(profile)
        if held and random.random() < 0.5:
            roles, line = random.choice(held)
            return Edit(roles, Replace(line, self._varied_line(line)))
        lines = random.choice(list(self._vocabulary.lines.values()))
        line = self._with_condition(lines[int(len(lines) * random.random() ** 2)])
        return Edit(self._roles if random.random() < 0.7 else (random.choice(self._roles),), Insert(line))

    def _varied(self, edit: Edit) -> Edit:
        match edit.change:
            case Insert(line=line, is_last=is_last):
                return Edit(edit.roles, Insert(self._varied_line(line), is_last))
            case Replace(old=old, new=new):
                return Edit(edit.roles, Replace(old, self._varied_line(new or old)))
        return edit

    def _varied_line(self, line: Line) -> Line:
        others = self._vocabulary.lines.get(topic_of(line), [])
        if len(others) > 1 and self._random.random() < 0.35:
            return self._random.choice(others).when(line.condition)
        return self._with_condition(line)

    def _with_condition(self, line: Line) -> Line:
        conditions = self._vocabulary.conditions(line.when(""))
        if not conditions:
            return line
        # The plainer conditions come first, and are picked more often.
        new, old = conditions[int(len(conditions) * self._random.random() ** 1.5)], line.condition
        can_be_joined = old and old != new and not any(word in old for word in (" and ", " or ", " where "))
        return line.when(f"{old} and {new}" if can_be_joined and self._random.random() < 0.5 else new)


def _is_alike(old: str, new: str) -> bool:
    """To aim every blow at a friend is not worth a trial."""
    return _is_friendly(old) == _is_friendly(new)


def _is_friendly(argument: str) -> bool:
    return argument == "me" or "side.members" in argument or "allies" in argument


def _in_turn(lists: list[list[Edit]]) -> Iterator[Edit]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
