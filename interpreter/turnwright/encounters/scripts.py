"""Answering a fight's questions from an encounter's scripts, and warning of those that it never used."""

from collections import deque
from collections.abc import Iterator, Sequence

from turnwright.encounters.model import CombatantEntry, EncounterFile
from turnwright.engine.commands.actions import PASSES
from turnwright.engine.commands.refusals import refuse
from turnwright.engine.commands.words import Words
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.questions import ActionQuestion, Question
from turnwright.engine.state.records import Combatant
from turnwright.engine.state.setup import Located
from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.referee import REFEREE, is_ruling
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import fold

Commands = deque[Located[str]]
_UNUSED_ADVICE = {
    "rolls": "a die is the combatant's whose rule rolls it, or else the referee's; the timeline says whose each was",
    "answers": "a choice or a draw is one combatant's or the referee's; the timeline says whose each was",
    "reactions": "no reaction was offered that they could take",
    "script": "they never had a turn",
}


class ScriptHost(Host):
    """Whatever the scripts leave open goes to the ruleset's tactics, or to the seed."""

    def __init__(self, entries: Sequence[CombatantEntry], referee_answers: Sequence[Located[str]] = ()) -> None:
        self._rolls = {fold(each.name.value): each.rolls for each in entries}
        self._turns = {fold(each.name.value): deque(each.script) for each in entries if each.script is not None}
        self._reactions = {fold(each.name.value): deque(map(deque, each.reactions or ())) for each in entries}
        self._answers = {
            REFEREE: deque(referee_answers),
            **{fold(each.name.value): deque(each.answers) for each in entries},
        }
        self._turn: Commands = deque()
        self._asked = False
        self._entry = 0  # the one that `_turn` is for
        self.consulted: set[tuple[str, str]] = set()  # the lists that were looked at, such as ("Ayla", "script")

    def rolls_of_newcomer(self, name: str) -> tuple[Located[int], ...]:
        return self._rolls.get(fold(name), ())

    def turn_started(self, fight: Fight, actor: Combatant) -> None:
        """An optional turn takes its entry of the script sooner, when it is offered."""
        if self._entry == fight.entries:
            return
        self._entry = fight.entries
        self.consulted.add((actor.name, "script"))
        script = self._turns.get(fold(actor.name))
        self._turn, self._asked = deque(script.popleft() if script else ()), False

    def turn_ended(self, fight: Fight, actor: Combatant) -> None:
        # A turn that the rules end before its first command still takes an entry, for which `pass` will do.
        if self._turn and (self._asked or [fold(each.value) in PASSES for each in self._turn] != [True]):
            action = fight.program.ruleset.actions.get(fold(Words(self._turn[0]).take()))
            place = "`reactions`" if action and action.is_reaction else "an entry of its own"
            raise refuse(actor, self._turn[0], "the turn is already over", help=f"move it to {place}")

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        name = question.actor_name
        if not isinstance(question, ActionQuestion):
            self.consulted.add((name, "answers"))
            answers = self._answers.get(fold(name))
            return answers.popleft() if answers else None
        if question.kind == "turn":
            self.turn_started(fight, question.actor)
            self._asked, command = True, self._turn.popleft() if self._turn else None
            if question.is_optional and command and fold(command.value) in PASSES:
                self.turn_ended(fight, question.actor)
        else:
            command = self._reaction(question.actor)
        return command or (Located("pass") if fold(name) in self._turns and not question.required else None)

    def _reaction(self, who: Combatant) -> Located[str] | None:
        """An entry is any number of the referee's commands, and then one answer."""
        self.consulted.add((who.name, "reactions"))
        entries = self._reactions.get(fold(who.name))
        if not entries:
            return None
        if entries[0] and is_ruling(entries[0][0].value):
            return entries[0].popleft()
        first, *left_over = entries.popleft() or [Located("pass")]
        if left_over:
            raise refuse(who, left_over[0], "an offer takes only one answer", help="move it to an entry of its own")
        return first


def unused_lists(fight: Fight, file: EncounterFile) -> Iterator[Diagnostic]:
    """For a fight that is over. A list may be longer than the fight, and a crowd's is used if any of them used it."""
    unused: dict[tuple[str, Span | None], str] = {}
    used = set()
    for name, key, given, was_used in _lists(fight, file):
        if first := next((each for each in given if fold(str(each.value)) not in PASSES), None):
            unused.setdefault((key, first.span), name)
            if was_used:
                used.add((key, first.span))
    for (key, span), name in unused.items():
        if (key, span) not in used:
            message = f"this fight used nothing of {'the referee' if name == REFEREE else name}'s `{key}`"
            yield Diagnostic("never-used", message, span, _UNUSED_ADVICE[key], severity="warning")


def _lists(fight: Fight, file: EncounterFile) -> Iterator[tuple[str, str, Sequence[Located[object]], bool]]:
    assert isinstance(fight.host, ScriptHost)
    asked = fight.host.consulted
    for entry in file.everyone:
        who = fight.by_name.get(fold(entry.name.value))
        name = who.name if who else entry.name.value
        yield name, "rolls", entry.rolls, who is not None and len(who.rolls) < len(entry.rolls)
        yield name, "answers", entry.answers, (name, "answers") in asked
        for key, entries in (("script", entry.script), ("reactions", entry.reactions)):
            yield name, key, [command for each in entries or () for command in each], (name, key) in asked
    yield REFEREE, "rolls", file.referee_rolls, len(fight.referee_rolls) < len(file.referee_rolls)
    yield REFEREE, "answers", file.referee_answers, (REFEREE, "answers") in asked
