"""Improving one side's lines against fixed opponents, by racing edits and then dropping what earns nothing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from turnwright.simulation.adapting.arena import Part, Profile, Standing
from turnwright.simulation.adapting.edits import Edit, Proposer, Replace
from turnwright.simulation.adapting.lines import Line, Lines
from turnwright.simulation.adapting.survey import Vocabulary, survey, topic_of
from turnwright.simulation.adapting.trials import Trials
from turnwright_dsl.model.steps import Offer

_SURVEYED_FIGHTS = 40
# Successive halving: the fights of each heat, and the share of the first field that runs in it.
_HEATS = ((20, 1), (40, 1 / 3), (100, 1 / 9), (200, 1 / 24))
_FINALISTS = 2
_BOUT = 200  # fights, between one look at a duel and the next
# In standard errors.
_SURE, _LIKELY, _PLAUSIBLE = 3.0, 1.7, 1.2
_FLOOR, _CEILING = 0.1, 0.99  # win rates


@dataclass(frozen=True)
class Effort:
    edits: int  # in each race
    races: int
    patience: int  # races in a row that may find nothing
    bouts: int  # in a duel
    prunes: bool = False


THOROUGH = Effort(edits=96, races=10, patience=3, bouts=8, prunes=True)
BRISK = Effort(edits=48, races=2, patience=1, bouts=3)
KNOWN_ONLY = Effort(edits=0, races=1, patience=1, bouts=3)
BRIEF = Effort(edits=24, races=1, patience=1, bouts=2)


@dataclass
class Improver:
    """For one side. It remembers the lines that it has found, to try them again against other opponents."""

    trials: Trials
    side: str
    on_gain: Callable[["Improver", Profile, float], object] = lambda *_: None  # given the rough win rate too
    found: list[Part] = field(default_factory=list)

    @cached_property
    def roles(self) -> list[int]:
        return self.trials.arena.roles_of(self.side)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return survey(self.trials.arena, self.side, self.trials.fresh_seeds(_SURVEYED_FIGHTS))

    @cached_property
    def given(self) -> Lines:
        return tuple(dict.fromkeys(line for role in self.roles for line in self.trials.arena.given_lines(role)))

    @property
    def is_partly_random(self) -> bool:
        """Then its play as given is not that of its lines, when they are spelt out."""
        return any(self.trials.arena.roles[role].is_random for role in self.roles)

    @property
    def actions(self) -> list[str]:
        """The keys of those that the side was ever seen to be able to take."""
        return [key for key, is_answer in self.vocabulary.lines if not is_answer]

    @cached_property
    def is_fair(self) -> Callable[[Line], bool]:
        return partial(self.trials.arena.book.is_fair, self.trials.arena.kept_from(self.side))

    @cached_property
    def unfair_lines(self) -> Lines:
        """Those of the given tactics that may read a secret."""
        book = self.trials.arena.book
        return tuple(line for line in self.given if book.is_valid(line) and not self.is_fair(line))

    @property
    def avoidable(self) -> list[str]:
        """Nobody can be forbidden the only thing that they must choose."""
        return [key for key in self.actions if {key} not in self._required_offers]

    @property
    def fair_start(self) -> Part:
        """As given, unless those tactics may read a secret."""
        given = self.trials.arena.as_given
        return self.own_part(self.spelt_out(given) if self.unfair_lines else given)

    def informed_by(self, others: Sequence["Improver"], trials: Trials) -> "Improver":
        """One that also knows what was found for this side under other rules, as far as that is valid under these."""
        alike = (each for each in others if each.side == self.side and len(each.roles) == len(self.roles))
        is_valid = trials.arena.book.is_valid
        parts = (part for each in alike for part in each.found)
        known = dict.fromkeys(tuple(tuple(filter(is_valid, lines or ())) for lines in part) for part in parts)
        informed = Improver(trials, self.side, found=list(known))
        informed.vocabulary = self.vocabulary
        return informed

    def own_part(self, profile: Profile) -> Part:
        return tuple(profile[role] for role in self.roles)

    def with_part(self, profile: Profile, part: Part) -> Profile:
        own = dict(zip(self.roles, part, strict=True))
        return tuple(own.get(role, lines) for role, lines in enumerate(profile))

    def spelt_out(self, profile: Profile, forbidden: Collection[str] = ()) -> Profile:
        """With lines for each of the side's roles, of which none reads a secret or tries a forbidden action."""
        part = []
        for role in self.roles:
            lines = self.trials.arena.first_lines(role) if profile[role] is None else profile[role]
            fair = (self._fair(line) for line in lines or () if line.action not in forbidden)
            part.append(tuple(dict.fromkeys([*filter(None, fair), *self._last_resorts(forbidden)])))
        return self.with_part(profile, tuple(part))

    def _fair(self, line: Line) -> Line | None:
        plainer = (line, line.when(""), *self.vocabulary.lines.get(topic_of(line), ()))
        return next(filter(self.is_fair, plainer), None)

    @cached_property
    def _required_offers(self) -> list[set[str]]:
        parts = self.trials.arena.book.program.ruleset.parts
        return [set(each.actions) for each in parts if isinstance(each, Offer) and each.required]

    def last_resort_actions(self, forbidden: Collection[str]) -> list[str]:
        """Someone who must choose, and has no line that fits, takes the first legal action, forbidden or not."""
        offers = [each for each in self._required_offers if not each.isdisjoint(forbidden)]
        return [key for key in self.actions if key not in forbidden and any(key in each for each in offers)]

    def _last_resorts(self, forbidden: Collection[str]) -> list[Line]:
        return [self.vocabulary.lines[key, False][0] for key in self.last_resort_actions(forbidden)]

    def _is_last_resort(self, line: Line) -> bool:
        """Without it, the tactics might not say what someone does who must choose."""
        return line in self.given and not line.condition and any(line.action in each for each in self._required_offers)

    def improve(self, profile: Profile, effort: Effort, forbidden: Collection[str] = ()) -> Profile:
        """The profile with the best lines found for this side, which may be those that it had."""
        start = best = self.spelt_out(profile, forbidden)
        allowed = {topic: lines for topic, lines in self.vocabulary.lines.items() if lines[0].action not in forbidden}
        earlier = tuple(dict.fromkeys(line for part in self.found for lines in part for line in lines or ()))
        vocabulary = replace(self.vocabulary, lines=allowed)
        proposer = Proposer(vocabulary, self.roles, (*earlier, *self.given), self.trials.random)
        resorts, is_fair = set(self._last_resorts(forbidden)), self.is_fair

        def is_allowed(edited: Profile) -> bool:
            return all(resorts <= {*lines} and all(map(is_fair, lines)) for lines in self._own_lines(edited))

        known = (*self.found, *self._parts_to_copy())
        returns = [self.spelt_out(self.with_part(best, part), forbidden) for part in known]
        failures = 0
        for _ in range(effort.races):
            edits = proposer.propose(best, effort.edits, is_allowed)
            ranked, win_rate = self._race(best, [each for each in dict.fromkeys([*returns, *edits]) if each != best])
            winner = next((each for each in ranked[:_FINALISTS] if self.beats(each, best, effort)), None)
            proposer.promising = [edits[each] for each in ranked if each in edits and each != winner]
            returns, failures = [], 0 if winner else failures + 1
            if winner:
                best = winner
                self.on_gain(self, best, win_rate)
            if failures >= effort.patience or not edits or win_rate >= _CEILING:
                break
        if best != start and not forbidden:
            best = self.pruned(best, effort) if effort.prunes else best
            self.found.append(self.own_part(best))
        return best

    def _parts_to_copy(self) -> Iterator[Part]:
        """What the other sides were found to do well by may serve this one too."""
        arena = self.trials.arena
        theirs = (
            part
            for side, parts in zip(arena.file.sides, arena.mix, strict=False)
            if side != self.side
            for part in parts
        )
        return ((lines,) * len(self.roles) for part in theirs for lines in part if lines)

    def _own_lines(self, profile: Profile) -> list[Lines]:
        return [profile[role] or () for role in self.roles]

    def _race(self, best: Profile, rivals: list[Profile]) -> tuple[list[Profile], float]:
        """The rivals that seem better, from the best down, and the win rate of the leader."""
        totals: dict[Profile, Standing] = {}
        running, outrun, win_rate = rivals, list[Profile](), 0.0
        for number, (fights, share) in enumerate(_HEATS):
            places = max(_FINALISTS, round(share * len(rivals)))
            outrun = running[places:] + outrun if number > 1 else []
            if not (running := running[:places]):
                break
            _, *standings = self.trials.race([best, *running], self.side, fights)
            for rival, standing in zip(running, standings, strict=True):
                totals[rival] = totals[rival].plus(standing) if rival in totals else standing
            running = [each for each in running if not totals[each].breaks]
            # One that has changed nothing so far must not crowd out those that might.
            running.sort(key=lambda each: (not totals[each].score.squares, -totals[each].score.total))
            win_rate = totals[running[0]].winners[self.side] / totals[running[0]].fights if running else 0.0
        return [each for each in running + outrun if totals[each].score.total > 0], win_rate

    def _duel(self, rival: Profile, best: Profile, bouts: int) -> Iterator[Standing]:
        """The rival's standing after each bout, on fresh seeds."""
        total = None
        for _ in range(bouts):
            _, standing = self.trials.race([best, rival], self.side, _BOUT)
            yield (total := total.plus(standing) if total else standing)

    def beats(self, rival: Profile, best: Profile, effort: Effort) -> bool:
        for bout, standing in enumerate(self._duel(rival, best, effort.bouts), 1):
            certainty = standing.score.certainty
            if standing.breaks or certainty < _LIKELY * (bout / effort.bouts * 1.5 - 0.5):
                return False
            if certainty >= _SURE:
                break
        return standing.wins.total >= 0

    def pruned(self, profile: Profile, effort: Effort, *, only_idle: bool = False) -> Profile:
        """Without each line, and then each condition, that cannot be seen to earn anything."""
        for role in self.roles:
            for line in reversed(profile[role] or ()):
                for plainer in (None, *map(line.when, _shorter_conditions(line.condition))):
                    simpler = Edit((role,), Replace(line, plainer))(profile)
                    may = self.is_fair(plainer) if plainer else not self._is_last_resort(line)
                    if may and self._is_no_worse(simpler, profile, effort, only_idle):
                        profile = simpler
                        break
        return profile

    def _is_no_worse(self, simpler: Profile, profile: Profile, effort: Effort, only_idle: bool) -> bool:
        """A line must earn wins. Where there are hardly any to earn, it is enough to come nearer."""
        for standing in self._duel(simpler, profile, effort.bouts):
            has_wins = standing.winners[self.side] - standing.wins.total >= _FLOOR * standing.fights
            change = standing.wins if has_wins else standing.score
            if standing.breaks or change.certainty <= -_SURE or (only_idle and standing.score.squares):
                return False
            if not standing.score.squares or change.certainty >= _PLAUSIBLE:
                return True
        return change.certainty > -_PLAUSIBLE


def _shorter_conditions(condition: str) -> list[str]:
    halves = condition.split(" and ")
    return ["", *(halves if len(halves) == 2 and " or " not in condition else ())] if condition else []
