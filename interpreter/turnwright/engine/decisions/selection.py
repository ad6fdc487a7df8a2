"""Picking what happens next, when the first key of an order has not settled it."""

from collections.abc import Callable, Iterable
from typing import Any

from turnwright import events as e
from turnwright.engine.commands.rulings.places import Places, only_ties_move
from turnwright.engine.decisions.asking import SelectionInterrupted, ask_values, labelled, tactics_answer, who_answers
from turnwright.engine.decisions.together import begin
from turnwright.engine.runtime.announce import announce, name_of
from turnwright.engine.runtime.timers import lose_turn
from turnwright.engine.runtime.values import spend
from turnwright.engine.state.fight import NEVER, Fight
from turnwright.engine.state.questions import ValueQuestion
from turnwright.engine.state.records import Combatant, Entry, GivenTurn, Group
from turnwright_dsl.model.flow import Turns

# Narrows tied entries to those that a key puts first.
TieBreak = Callable[[Fight, list[Entry]], list[Entry]]
Rank = Callable[..., Any]
GIVEN = -1  # the line of a turn that was given out of order
_STEPS_PER_ROLL_OFF = 10


def break_tie(f: Fight, tied: list[Entry], keys: tuple[TieBreak, ...]) -> Entry | None:
    """None means that the referee stepped in, and the selection must start again."""
    f.selecting = True
    try:
        for key in keys:
            tied = key(f, tied)
            if len(tied) == 1:
                return tied[0]
    except SelectionInterrupted:
        return None
    finally:
        f.selecting = False
    return min(tied, key=default_order)


def pick_with_moves(f: Fight, block: Turns, keys: tuple[TieBreak, ...]) -> Entry | tuple[()] | None:
    """For when the referee has moved someone. It is empty if nobody is eligible, and None as for `break_tie`."""
    places = places_in(f, block)
    run, f.following = places.following, []
    if run:
        is_moved = run[0][1].name in f.moves and not only_ties_move(block, run[0][0])
        f.clock_entry = (GIVEN, *run[0][1:]) if is_moved else None
    elif not places.ranked:
        return ()
    elif not (run := _pick_run(f, places, keys)):
        return None
    f.following = [[who.name, block.lines[line].key] for line, who, _ in run[1:]]
    return run[0]


def places_in(f: Fight, block: Turns) -> Places:
    return Places(f, block, sorted(f.program.candidates[block.key](f), key=default_order))


def _pick_run(f: Fight, places: Places, keys: tuple[TieBreak, ...]) -> list[Entry]:
    """One who is moved beside any of those who go together goes alone, before or after them all."""
    batch: list[Entry] = []

    def hold_back(_: Fight, tied: list[Entry]) -> list[Entry]:
        batch.extend(sorted(tied, key=default_order))
        return batch[:1]

    keys = tuple(hold_back if key is together else key for key in keys)
    picked = break_tie(f, places.ranked, keys) if len(places.ranked) > 1 else places.ranked[0]
    if picked is None:
        return []
    f.clock_entry = picked
    if not batch:
        return places.run_of(picked)
    if earlier := places.ahead_of(batch):
        return earlier
    begin(f, batch)
    return [picked, *(each for entry in batch for each in places.run_of(entry)[1:])]


def clock_of_place(f: Fight, read: Rank, shown: Any, entry: Entry) -> Any:
    """One who is moved acts at the other's count. After the first in that place, the clock shows it already."""
    assert f.clock_entry
    if f.clock_entry[0] != GIVEN:
        return read(f, *f.clock_entry)
    return read(f, *entry) if shown is None else shown


def default_order(entry: Entry) -> tuple[int, int, int]:
    """Every order ends with `listed`, `oldest`, and then the order of the block's lines."""
    line, who, use = entry
    return who.listed, use.serial if use else NEVER, line


def by_rank(rank: Rank) -> TieBreak:
    def narrow(f: Fight, tied: list[Entry]) -> list[Entry]:
        ranks = [rank(f, *entry) for entry in tied]
        top = max(ranks)
        return [entry for entry, each in zip(tied, ranks, strict=True) if each == top]

    return narrow


def by_roll_off(name: str, stamp: Callable[[Fight], int], roll: Rank) -> TieBreak:
    """Each combatant's rolls stand until `stamp` changes, and one more is made only when a tie needs it."""

    def standing(f: Fight, entry: Entry, depth: int) -> int:
        who, now = entry[1], stamp(f)
        made, rolls = who.standing_rolls.get(name, (now, ()))
        rolls = rolls if made == now else ()
        if len(rolls) <= depth:
            rolls += (roll(f, *entry),)
            who.standing_rolls[name] = now, rolls
        return rolls[depth]

    def narrow(f: Fight, tied: list[Entry]) -> list[Entry]:
        depth = 0
        while len({who for _, who, _ in tied}) > 1:
            spend(f, _STEPS_PER_ROLL_OFF * len(tied))
            rolls = {entry: standing(f, entry, depth) for entry in sorted(tied, key=default_order)}
            top = max(rolls.values())
            tied, depth = [entry for entry in tied if rolls[entry] == top], depth + 1
        return tied

    return narrow


def by_choice(block: Turns, chooser: Rank) -> TieBreak:
    """`chooser` is read for the first of the tied, so that `choice of side` means theirs."""

    def narrow(f: Fight, tied: list[Entry]) -> list[Entry]:
        tied = sorted(tied, key=default_order)
        who, given = who_answers(f, chooser(f, *tied[0])), None
        if f.program.mode.hosted:
            given = ask_values(
                f, ValueQuestion("choice", who, block.name, "choose who goes next", _labels(block, tied))
            )
        owner: Combatant = (
            given[0][1] if given else tactics_answer(f, who, block.name, tuple(entry[1] for entry in tied))
        )
        announce(f, e.Answer, actor=name_of(who), question=block.name, answer=owner.name)
        return given or [next(entry for entry in tied if entry[1] is owner)]

    return narrow


def by_standing_choice(
    block: Turns, chooser: Rank, name: str, stamp: Callable[[Fight], int], of_groups: bool
) -> TieBreak:
    """Whoever was chosen, a combatant or a group, goes first again until `stamp` changes. The earliest choice wins."""

    def choose(f: Fight, tied: list[Entry]) -> Combatant:
        if not of_groups:
            return by_choice(block, chooser)(f, tied)[0][1]
        firsts = {who.group: who for _, who, _ in reversed(tied)}
        groups, who, given = (
            tuple(dict.fromkeys(each[1].group for each in tied)),
            who_answers(f, chooser(f, *tied[0])),
            None,
        )
        if f.program.mode.hosted:
            given = ask_values(f, ValueQuestion("choice", who, block.name, "choose who goes next", labelled(groups)))
        group = given[0] if given else tactics_answer(f, who, block.name, tuple(map(firsts.get, groups))).group
        announce(f, e.Answer, actor=name_of(who), question=block.name, answer=group.name)
        return firsts[group]

    def narrow(f: Fight, tied: list[Entry]) -> list[Entry]:
        tied = sorted(tied, key=default_order)
        parties = {who: who.group if of_groups else who for _, who, _ in tied}
        if len(set(parties.values())) == 1:
            return tied
        if (chosen := standing_choice(f, name, stamp(f), parties.values())) is None:
            who = choose(f, tied)
            chosen, f.serial = parties[who], f.serial + 1
            who.standing_rolls[name] = stamp(f), (f.serial,)
        return [entry for entry in tied if parties[entry[1]] is chosen]

    return narrow


def standing_choice(f: Fight, name: str, stamp: int, parties: Iterable[Combatant | Group]) -> Combatant | Group | None:
    """Which of these was chosen earliest, if any. A group's choice is kept by one member, who may since have left."""
    among = set(parties)
    made = {
        kept[1]: party
        for who in f.everyone
        if (kept := who.standing_rolls.get(name)) and kept[0] == stamp
        if (party := who if who in among else getattr(who, "group", None)) in among
    }
    return made[min(made)] if made else None


def by_lot(block: Turns) -> TieBreak:
    def narrow(f: Fight, tied: list[Entry]) -> list[Entry]:
        tied, given = sorted(tied, key=default_order), None
        if f.program.mode.hosted:
            given = ask_values(f, ValueQuestion("draw", None, block.name, "draw who goes next", _labels(block, tied)))
        entry = given[0] if given else tied[int(f.random() * len(tied))]
        announce(f, e.Draw, actor=name_of(None), pile=None, item=entry[1].name)
        return [entry]

    return narrow


def _labels(block: Turns, tied: list[Entry]) -> dict[str, object]:
    """A combatant's first entry goes by its name alone, and any other also says what it is."""
    firsts = {entry[1]: entry for entry in reversed(tied)}

    def label(entry: Entry) -> str:
        line, who, use = entry
        return who.name if firsts[who] is entry else f"{who.name} {use.action.name if use else block.lines[line].name}"

    return labelled(tied, label)


def together(f: Fight, tied: list[Entry]) -> list[Entry]:
    tied = sorted(tied, key=default_order)
    begin(f, tied)
    return tied[:1]


def next_queued(f: Fight) -> Entry | None:
    """The next of the entries that go together, or else the next turn that was given out of order."""
    if f.batch:
        entry, f.batch = f.batch[0], f.batch[1:]
        return entry
    return (GIVEN, given.taker, None) if (given := next_given(f)) else None


def next_given(f: Fight) -> GivenTurn | None:
    """Those before it lapse or are lost, which may set off rules."""
    while f.given_turns:
        given, f.given_turns = f.given_turns[0], f.given_turns[1:]
        ban = f.program.is_turn_forbidden.get(given.turn)
        if not given.taker.present or (
            given.condition and not f.program.give_condition[given.condition](f, given.taker)
        ):
            continue
        if not (ban and ban(f, given.taker)):
            f.turn_name = given.turn
            return given
        lose_turn(f, given.taker, given.turn)
        f.program.run_whenevers(f)
    return None
