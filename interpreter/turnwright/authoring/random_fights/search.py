"""Choosing the options, combatants and tactics of each fight, and gathering the faults that the fights show."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from turnwright.authoring.exploits.search import find_exploits
from turnwright.authoring.random_fights import USUAL_FIGHTS
from turnwright.authoring.random_fights.combatants import CombatantGenerator, is_playable, sample_for
from turnwright.authoring.random_fights.fight import Finding, RandomFight
from turnwright.authoring.random_fights.never_legal import fight_that_tries
from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import EncounterFile, as_rolled, unscripted
from turnwright.engine.decisions.asking import RANDOM
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.setup import Located
from turnwright.rules import OptionChoices, Rules
from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.model.rules import Action, OptionValue
from turnwright_dsl.source import Source, Span

# Played only while some action has never been legal. They are short, since new combatants help more than length.
_EXTRA_FIGHTS = 200
_EXTRA_LENGTH = 12
_MIXED_SETTINGS = 3
_OPEN_RANGE = 10
_TACTICS_MODES = ("random", "own", "passing", "random", "mixed", "random", "own", "mixed")
# A fight that loops is slow, and the same fault tends to come again and again.
_MOST_FAILURES_PER_SETTING = 4
_MOST_FAILURES = 12
# Of the quick search for exploits.
_PROMPTS_PER_FIGHT, _MOST_SIDES = 100, 4


@dataclass(frozen=True)
class SearchResult:
    fights: int
    faults: list[Finding]


def play_random_fights(rules: Rules, seed: int = 0, fights: int = USUAL_FIGHTS) -> SearchResult:
    """Play half the fights with the options as they are. Each other choice, and some mixtures, share the rest."""
    search = _FaultSearch(rules, Random(seed))
    if is_playable(rules):
        search.run(fights)
    return SearchResult(search.fights, list(search.faults.values()))


class _FaultSearch:
    def __init__(self, rules: Rules, random: Random) -> None:
        self._rules = rules
        self._random = random
        self._sample: EncounterFile | None = None
        self._legal: set[str] = set()
        self._failures = 0
        self._faultless: list[RandomFight] = []
        self.fights = 0
        self.faults: dict[tuple[str, Span | None], Finding] = {}

    def run(self, fights: int) -> None:
        if sample := sample_for(self._rules):
            self._sample = unscripted(sample.file)
        variants = [CombatantGenerator(rules, self._random) for rules in self._variants()]
        usual, *others = variants
        share = max(1, fights // 2 // len(others)) if others else 0
        for generator in variants:
            self._play(generator, max(1, fights - share * len(others)) if generator is usual else share)
        for number in range(_EXTRA_FIGHTS):
            if self.faults or not self._never_legal():
                break
            generator = variants[number % len(variants)]
            self._try(replace(self._random_fight(generator, "random"), length=_EXTRA_LENGTH))
        if self.faults:  # Fights that broke off prove nothing about what is never legal.
            return
        if not self.fights:
            self._add(Finding(_no_combatants(self._rules)))
            return
        for action in self._never_legal():
            self._add(Finding(_never_legal(action, self.fights), fight_that_tries(action, self._faultless[0])))
        # Made-up stats may be far from any that the rules are meant for, so they are only a last resort.
        cast = sample or Encounter(self._rules, EncounterFile(Source("", ""), combatants=usual.minimal_teams(2)))
        for side in cast.file.sides[:_MOST_SIDES]:
            for exploit in find_exploits(cast, side, self._random.randrange(1_000), _PROMPTS_PER_FIGHT * fights):
                self._add(Finding(exploit.diagnostic, exploit))

    def _variants(self) -> Iterator[Rules]:
        yield self._rules
        current = self._rules.options
        values = {name: _worth_trying(each) for name, each in self._rules.option_choices.items()}
        settings = [{name: value} for name in values for value in values[name]]
        settings += [{name: self._random.choice(values[name]) for name in values} for _ in range(_MIXED_SETTINGS)]
        changes = (tuple(pair for pair in each.items() if pair[1] != current[pair[0]]) for each in settings)
        for options in map(dict, filter(None, dict.fromkeys(changes))):
            try:
                yield self._rules.with_options(options)
            except TurnwrightError as error:
                chosen = ", ".join(f"`{name}` set to `{show_option(value)}`" for name, value in options.items())
                for each in error.diagnostics:
                    self._add(Finding(replace(each, message=f"with {chosen}, {each.message}")))

    def _play(self, generator: CombatantGenerator, fights: int) -> None:
        enough = min(self._failures + _MOST_FAILURES_PER_SETTING, _MOST_FAILURES)
        for number in range(fights):
            if self._failures < enough:
                self._try(self._random_fight(generator, _TACTICS_MODES[number % len(_TACTICS_MODES)]))

    def _try(self, random_fight: RandomFight) -> None:
        with suppress(CommandError):  # The rules refuse these combatants, which is no fault of theirs.
            fault = random_fight.play(self._legal)
            self.fights += 1
            if fault:
                self._failures += 1
                self._add(fault)
            else:
                self._faultless.append(random_fight)

    def _random_fight(self, generator: CombatantGenerator, mode: str) -> RandomFight:
        random = self._random
        sample = self._sample if self._sample and self._sample.combatants and random.random() < 0.4 else None
        base = sample.combatants if sample else generator.random_lineup()
        combatants = [generator.with_random_status(each) for each in base]
        plans = [*(each.name for each in self._rules.checked.tactics.values()), RANDOM]
        match mode:
            case "random":
                combatants = [replace(each, tactics=Located(RANDOM)) for each in combatants]
            case "mixed":
                combatants = [replace(each, tactics=Located(random.choice(plans))) for each in combatants]
            case "passing":
                combatants = [replace(each, script=()) for each in combatants]
        seed, shared = random.randrange(1_000_000), sample.shared_stats if sample else ()
        # The members of a crowd now differ, so a reproducer must list them one by one.
        present = as_rolled(tuple(combatants), seed, self._rules.limits)
        return RandomFight(generator.rules, present, seed, shared_stats=shared)

    def _never_legal(self) -> list[Action]:
        return [action for key, action in self._rules.checked.actions.items() if key not in self._legal]

    def _add(self, fault: Finding) -> None:
        self.faults.setdefault((fault.diagnostic.code, fault.diagnostic.span), fault)


def _worth_trying(option: OptionChoices) -> list[OptionValue]:
    if option.low is None:
        return list(option.choices)
    return [*option.choices, option.low, option.low + _OPEN_RANGE if option.high is None else option.high]


def _never_legal(action: Action, fights: int) -> Diagnostic:
    message = f"`{action.name}` was never legal in {fights:,} random fights"
    advice = "see whether its conditions can all hold at once, and whether anyone can ever pay its cost"
    if action.is_reaction:
        advice = f"see whether an `offer` of it is ever reached, and {advice.removeprefix('see ')}"
    return Diagnostic("never-legal", message, action.span, advice, severity="warning")


def _no_combatants(rules: Rules) -> Diagnostic:
    header = rules.checked.layer.header
    span = header.span if header else None
    message = "no fight could be played, since these rules refused every combatant that was made up for them"
    advice = "save an encounter beside this file, with the same name and ending in `.yaml`, to lend its combatants"
    return Diagnostic("no-combatants", message, span, advice, severity="warning")
