"""Letting the sides answer one another's tactics, until none can do better or they go round in a circle."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from turnwright.simulation.adapting.arena import Profile
from turnwright.simulation.adapting.improving import Effort, Improver
from turnwright.simulation.data import Settling

_MOST_ANSWERS = 6  # for each side
_MOST_FIGHTS = 20  # for each side, in multiples of the fights that measure a result
_CHECKED_FIGHTS = 800
# An answer must gain this share of the fights, and be this many standard errors from nothing.
_LEAST_GAIN, _CERTAINTY = 0.03, 2.3


class Answer(NamedTuple):
    side: str
    profile: Profile
    win_rate: float  # roughly, since it is from the fights that accepted the answer


class Exchange(NamedTuple):
    """In a circle, the `answers` are those of one time round it."""

    settling: Settling
    profile: Profile
    answers: list[Answer]


def answer_in_turn(
    improvers: Sequence[Improver], profile: Profile, effort: Effort, on_turn: Callable[[str], object] = lambda _: None
) -> Exchange:
    trials = improvers[0].trials
    last_fight = trials.played + _MOST_FIGHTS * len(improvers) * trials.fights
    answers: list[Answer] = []
    content = 0  # sides in a row that have no better answer than their present one
    for improver in islice(cycle(improvers), _MOST_ANSWERS * len(improvers)):
        if trials.played > last_fight:
            break
        on_turn(improver.side)
        answer, content = _answer(improver, profile, effort), content + 1
        if answer:
            profile, content = answer.profile, 1
            earlier = [each.profile for each in answers]
            answers.append(answer)
            if profile in earlier:
                return Exchange("circle", profile, answers[earlier.index(profile) + 1 :])
        if content == len(improvers):
            return Exchange("settled", profile, answers)
    return Exchange("unsettled", profile, answers)


def _answer(improver: Improver, profile: Profile, effort: Effort) -> Answer | None:
    better, side = improver.improve(profile, effort), improver.side
    if better == improver.spelt_out(profile):
        return None
    _, standing = improver.trials.race([profile, better], side, _CHECKED_FIGHTS)
    is_real = standing.wins.certainty >= _CERTAINTY and standing.wins.total >= _LEAST_GAIN * standing.fights
    return Answer(side, better, standing.winners[side] / standing.fights) if is_real and not standing.breaks else None
