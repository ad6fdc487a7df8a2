"""Pausing by replay. A paused fight is its last safe point and the answers given since."""

from dataclasses import dataclass

from turnwright.engine.commands.rulings.autopilot import starting_settings
from turnwright.engine.running import new_fight
from turnwright.engine.snapshots import Snapshot, restore, take
from turnwright.engine.state.errors import FightOver, UnlocatedError, locate_errors
from turnwright.engine.state.fight import Fight, Host, Position
from turnwright.engine.state.program import START, Program
from turnwright.engine.state.questions import ActionQuestion, Question
from turnwright.engine.state.setup import Located, Setup
from turnwright.events import Event
from turnwright_dsl.referee import is_ruling

# A command, or None where the tactics or the seed were left to decide.
Reply = str | None
# Each reply renews the budget of steps, so a whole replay needs a bound of its own.
_BUDGETS_PER_REPLAY = 4


class OwnReply(str):
    """One that Turnwright itself gives. It is accepted, though the same words from a user are not."""


@dataclass(frozen=True)
class Checkpoint:
    """Plain data, and never changed: undo and fork only move between checkpoints."""

    snapshot: Snapshot
    replies: tuple[Reply, ...] = ()

    def then(self, answer: Reply) -> "Checkpoint":
        return Checkpoint(self.snapshot, (*self.replies, answer))


@dataclass(frozen=True)
class Pause:
    """A checkpoint played out. `fight` is there to be read, never run, and `question` is None once it is over."""

    checkpoint: Checkpoint
    fight: Fight
    question: Question | None
    events: list[Event]  # those since the last reply
    unused: int  # replies that the fight never asked for
    sealed_replies: tuple[int, ...]  # the places, among the replies, of sealed choices that are still to be revealed


class Unanswered(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class ReplayHost(Host):
    """Gives the logged replies, and pauses the fight when they run out. The last `new` have not been tried before."""

    is_live = True

    def __init__(self, replies: tuple[Reply, ...], new: int = 0) -> None:
        self.replies = replies
        self._accepted = len(replies) - new
        self.used = 0
        self.events_before = 0
        self.sealed_replies: list[list[int]] = []  # for each sealed offer that is open, the places of its replies
        self._steps = 0

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        if question.kind == "draw" and not fight.real_dice:
            return None
        if self.used == len(self.replies):
            return self.when_out_of_replies(fight, question)
        reply = self.replies[self.used]
        if isinstance(question, ActionQuestion) and question.sealed and not is_ruling(reply or ""):
            self.sealed_replies[-1].append(self.used)
        self.used, self.events_before = self.used + 1, len(fight.log)
        self.is_replaying = self.used <= self._accepted or isinstance(reply, OwnReply)
        self._renew(fight)
        fight.unasked_turns = fight.unasked_turns if is_ruling(reply or "") else []
        return None if reply is None else Located(reply)

    def sealed_offer_started(self) -> None:
        self.sealed_replies.append([])

    def sealed_offer_ended(self) -> None:
        self.sealed_replies.pop()

    def when_out_of_replies(self, fight: Fight, question: Question) -> Located[str] | None:
        raise Unanswered(question)

    def _renew(self, fight: Fight) -> None:
        """Someone is there to answer, so the fight is neither idle nor running away."""
        limits = fight.program.limits
        self._steps += limits.steps - fight.steps_left + fight.search_steps[1]
        if self._steps > _BUDGETS_PER_REPLAY * limits.steps:
            raise UnlocatedError(limits.exceeded("steps", "this rule goes on asking, and never finishes"))
        fight.steps_left, fight.idle_since = limits.steps, (fight.idle_since[0], 0)
        fight.entry_limit, fight.search_steps = fight.entries + limits.turns, (None, 0)


def begin(program: Program, setup: Setup, seed: int) -> tuple[Snapshot, Pause]:
    """The state before anyone is set up, and the first pause."""
    start, host = program.positions[START], ReplayHost(())
    # The first run keeps the entrants' places in their file, for its messages.
    fight = new_fight(program, host, setup, seed)
    fight.entry_limit, fight.autopilot = program.limits.turns, starting_settings(setup)
    origin = take(fight, start)
    return origin, _run(Checkpoint(origin), host, fight, start, advancing=True)


def resume(program: Program, checkpoint: Checkpoint) -> Pause:
    host = ReplayHost(checkpoint.replies)
    return _run(checkpoint, host, *reopen(program, host, checkpoint), advancing=False)


def reply(program: Program, checkpoint: Checkpoint, answer: Reply) -> Pause:
    """Works on a copy, so whatever it raises, nothing has changed."""
    checkpoint = checkpoint.then(answer)
    host = ReplayHost(checkpoint.replies, new=1)
    return _run(checkpoint, host, *reopen(program, host, checkpoint), advancing=True)


def reopen(program: Program, host: Host, checkpoint: Checkpoint) -> tuple[Fight, Position]:
    """A fresh fight at a checkpoint's safe point."""
    fight, position = restore(program, host, checkpoint.snapshot)
    fight.entry_limit = fight.entries + program.limits.turns
    return fight, position


def run_to(program: Program, checkpoint: Checkpoint, number: int) -> tuple[Fight, Position]:
    """A fresh fight, this many safe points on from a checkpoint's own."""
    fight, position = reopen(program, ReplayHost(checkpoint.replies), checkpoint)
    for _ in range(number):
        position = position(fight)
    return fight, position


def _run(checkpoint: Checkpoint, host: ReplayHost, fight: Fight, position: Position, *, advancing: bool) -> Pause:
    question, steps, passed, used = None, 0, 0, 0
    with locate_errors(fight.program.limits):
        try:
            while True:
                position = position(fight)
                steps += 1
                # A journal and the flow's named values are not plain data, so no snapshot is taken while they last.
                if not (fight.together or fight.flow_names):
                    passed, used = steps, host.used
        except Unanswered as unanswered:
            question = unanswered.question
        except FightOver:
            pass
    # A fight that is over keeps its earlier safe point, since a limit that cut it off would not do so from a later one.
    if advancing and question and passed and used == len(checkpoint.replies):
        # A turn's question is the first thing after its safe point. For any other, the safe point is run to again,
        # which costs less than a snapshot of each one in case it proves to be the last.
        is_started = isinstance(question, ActionQuestion) and not question.is_optional
        is_there = question.kind == "turn" and is_started and passed == steps
        at_safe_point = (fight, position) if is_there else run_to(fight.program, checkpoint, passed)
        checkpoint, unused = Checkpoint(take(*at_safe_point)), 0
    else:
        unused = len(checkpoint.replies) - host.used
    sealed_replies = tuple(place for offer in host.sealed_replies for place in offer) if question else ()
    return Pause(checkpoint, fight, question, fight.log[host.events_before :], unused, sealed_replies)
