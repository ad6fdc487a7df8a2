"""Why this combatant is next, and why another is not."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, takewhile

from turnwright import events as e
from turnwright.combat.prompts import is_optional_turn
from turnwright.combat.why.breakdown import breakdown
from turnwright.combat.why.explanation import Reason, citing, short_list, show_briefly
from turnwright.combat.why.order_keys import bindings_for, eligible, key_results, labeller
from turnwright.combat.why.selections import Past, Selection, is_selection
from turnwright.encounters.ruleset_checks import has_turns
from turnwright.engine.decisions.selection import GIVEN, next_given, places_in
from turnwright.engine.replay import Pause, Unanswered
from turnwright.engine.runtime.values import show
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant, Entry, GivenTurn
from turnwright_dsl.model import flow as m
from turnwright_dsl.model.steps import Give
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.referee import REFEREE


def why_next(past: Past, pause: Pause, who: Combatant | None = None) -> list[Reason]:
    """With `who`, it says why that combatant is, or is not, next."""
    if pause.question is None:
        return [Reason("nobody is next: the fight is over")]
    if who and not who.present:
        left = next(
            (each for each in past.events_newest_first() if isinstance(each, e.Leave) and each.who == who.name), None
        )
        return [Reason(f"{who.name} is no longer in the fight", left.rule if left else None)]
    selection, is_current = past.latest_selection()
    if selection is None or not is_current:
        start = (
            "nobody is next yet: the rules"
            if has_turns(pause.fight.program.ruleset)
            else "there are no turns: the rules"
        )
        text = f"{start} need an answer from {pause.question.actor_name}"
        return [
            citing(text, pause.fight.rule),
            *(_explain_selection(past, selection, "went last") if selection else ()),
        ]
    reasons = list(_explain_selection(past, selection, "is next", who))
    since: Iterable[e.Event] = takewhile(lambda event: not is_selection(event), past.events_newest_first())
    if is_optional_turn(pause.question):
        since = selection.events
        reasons.append(Reason(f"the turn is optional, and starts only if {pause.question.actor_name} acts", None, 1))
    if any(isinstance(each, e.Turn) and each.resumed for each in selection.events):
        reasons.append(Reason(f"this is the rest of the turn that {show(selection.after.actor)} postponed", None, 1))
    if selection.block and any(isinstance(each, e.Action | e.Ruling) for each in since):
        reasons.append(Reason("all this is as things stood when the pick was made", None, 1))
    return reasons


def _explain_selection(past: Past, selection: Selection, verb: str, asked: Combatant | None = None) -> Iterator[Reason]:
    fight, block = selection.before, selection.block
    try:
        given = None if fight.batch else next_given(fight)
    except Unanswered:
        yield citing("nobody is next yet: a given turn was lost, and the rules need an answer first", fight.rule)
        return
    if given or fight.batch:
        queued = (GIVEN, given.taker, None) if given else fight.batch[0]
        start = f"{_subject(queued)} {verb}"
        if asked and asked.name != queued[1].name:
            start = f"{asked.name} must wait: {start}"
        if given:
            yield _given(fight, given, start)
            yield from () if block else _draws_and_answers(past, selection)
        else:
            assert block
            key = next(each for each in block.keys if isinstance(each, m.Together))
            yield citing(f"{start}, as one of those who tied and go together", key.span)
        return
    assert block
    if asked and not any(who.listed == asked.listed for who in fight.roster):
        how = "joined" if asked.listed >= len(fight.everyone) else "come back"
        yield Reason(f"{asked.name} is not next, having {how} after the pick was made")
        return
    if fight.moves and (moved := list(_why_moved(selection, block, verb, asked))):
        yield from moved
        return
    passed_over = list(_why_passed_over(selection, block, fight.everyone[asked.listed])) if asked else []
    yield from passed_over or _why_first(selection, block, verb)


def _why_moved(selection: Selection, block: m.Turns, verb: str, asked: Combatant | None) -> Iterator[Reason]:
    """Nothing, unless the referee's moves decided who is next, or hold back the one who is asked about."""
    fight = selection.before
    places = places_in(fight, block)
    run, results = places.following, [] if places.following else list(key_results(selection, block, places.ranked))
    picked = (results[-1].left if results else places.ranked)[:1]
    if results and isinstance(results[-1].key, m.Together):
        run = places.ahead_of(results[-2].left if len(results) > 1 else places.ranked)
    elif picked and not run:
        run = places.run_of(picked[0])
    if asked and not (run and run[0][1].name == asked.name):
        is_moved = any(entry[1].name == asked.name for entry in places.moved)
        if is_moved or any(entry[1].name == asked.name for entry in run):
            yield Reason(f"{asked.name} must wait: {_move_of(fight, asked.name)}")
    elif places.following:
        yield Reason(f"{_subject(run[0])} {verb}: {_move_of(fight, run[0][1].name)}")
    elif run and run[0] != picked[0]:
        yield Reason(f"{_subject(run[0])} {verb}: {_move_of(fight, run[0][1].name)}")
        yield from (replace(each, depth=each.depth + 1) for each in _why_first(selection, block, "would be next"))
    elif len(run) > 1:
        yield from _why_first(selection, block, verb)
        yield Reason(_move_of(fight, run[1][1].name), None, 1)


def _move_of(fight: Fight, name: str) -> str:
    """Their own move, or else those beside them."""
    own = {name: fight.moves[name]} if name in fight.moves else {}
    moves = own or {mover: move for mover, move in fight.moves.items() if move[1] == name}
    return "the referee moved " + short_list(f"{mover} {way} {other}" for mover, (way, other) in moves.items())


def _given(fight: Fight, turn: GivenTurn, start: str) -> Reason:
    if turn.rule == REFEREE:
        return Reason(f"{start}, having been given a turn by the referee")
    gives = (part for part in fight.program.ruleset.parts if isinstance(part, Give))
    words = (f" by {give.span.quoted}" for give in gives if str(give.span) == turn.rule)
    return Reason(f"{start}, having been given a turn{next(words, '')}", turn.rule)


def _draws_and_answers(past: Past, selection: Selection) -> Iterator[Reason]:
    """Where the flow itself hands out turns, what was drawn or chosen since the turn before is the order."""
    events = past.events_newest_first()
    if any(map(is_selection, selection.events)):
        events = dropwhile(lambda event: not is_selection(event), events)
    for event in reversed([*takewhile(lambda event: not isinstance(event, e.TurnEnd | e.ScopeStart), events)]):
        if isinstance(event, e.Draw):
            pile = f" from {event.pile}" if event.pile else ""
            yield Reason(f"{event.actor} drew {show_briefly(event.item)}{pile}", event.rule, 1)
        elif isinstance(event, e.Answer):
            yield Reason(f"{event.actor} chose {show_briefly(event.answer)}", event.rule, 1)


def _why_first(selection: Selection, block: m.Turns, verb: str) -> Iterator[Reason]:
    fight = selection.before
    entries = eligible(fight, block)
    label, ties = labeller(block, entries), list(key_results(selection, block, entries))
    left = ties[-1].left if ties else entries
    if not entries:  # Every turn that was given has been lost.
        yield citing("nobody is eligible for a turn just now", block.span)
    elif len(entries) == 1:
        yield citing(f"{_subject(left[0])} {verb}: nobody else is eligible", block.lines[left[0][0]].span)
    elif len(left) > 1:
        yield citing(f"{_subject(left[0])} {verb}, as the first listed of {short_list(map(label, left))}", block.span)
    else:
        last = ties.pop()
        subject = f"{_subject(left[0])} {verb}" if left else "nobody is next yet"
        yield citing(f"{subject}, by {last.name}: {last.detail}", last.key.span)
        if isinstance(last.key, m.Ranking):
            yield from breakdown(fight, last.key.value, bindings_for(block, left[0]), 1)
    yield from (citing(f"{each.name} left a tie: {each.detail}", each.key.span, 1) for each in ties)
    if left:
        line = block.lines[left[0][0]]
        yield citing(f"{_subject(left[0])} is eligible under {line.span.quoted}", line.span, 1)
        if line.condition:
            yield from breakdown(fight, line.condition, bindings_for(block, left[0]), 2)


def _why_passed_over(selection: Selection, block: m.Turns, who: Combatant) -> Iterator[Reason]:
    """Nothing, if they were picked or may yet be."""
    fight = selection.before
    left = eligible(fight, block)
    if not any(entry[1] is who for entry in left):
        yield citing(f"{who.name} is not eligible for a turn just now", block.span)
        entries = ((number, who, None) for number, line in enumerate(block.lines) if line.actions is None)
        # Lines may be held back by the same thing.
        for reasons in dict.fromkeys(tuple(_why_ineligible(fight, block, entry)) for entry in entries):
            yield from reasons
        return
    for result in key_results(selection, block, left):
        if not result.left:
            return
        if not any(entry[1] is who for entry in result.left):
            yield citing(f"{who.name} is not next, by {result.name}: {result.detail}", result.key.span)
            for entry in left:
                if entry[1] is who and isinstance(result.key, m.Ranking):
                    yield from breakdown(fight, result.key.value, bindings_for(block, entry), 1)
            return
        left = result.left
    if left[0][1] is not who:
        yield citing(f"{who.name} is not next: every key left a tie, and {left[0][1].name} is listed first", block.span)


def _why_ineligible(fight: Fight, block: m.Turns, entry: Entry) -> Iterator[Reason]:
    line, who, bindings = block.lines[entry[0]], entry[1], bindings_for(block, entry)
    ban = fight.program.ruleset.turn_bans.get(line.key)
    if ban and fight.program.is_turn_forbidden[line.key](fight, who):
        yield citing(f"the `{line.name}` turn is forbidden", ban.span, 1)
        yield from breakdown(fight, ban.body, dict.fromkeys(ban.variables, who), 2)
    elif isinstance(line.condition, Constant) and not line.condition.value:
        yield citing(f"the `{line.name}` turn comes only when a rule gives it", line.span, 1)
    elif (
        (limit := line.has_room) and not fight.program.read(fight, limit, bindings) and not _is_postponed(fight, entry)
    ):
        yield citing(f"the block has given all the turns that {limit.span.quoted} allows", limit.span, 1)
    elif line.condition and not fight.program.read(fight, line.condition, bindings):
        yield citing(f"{line.span.quoted} does not hold", line.span, 1)
        yield from breakdown(fight, line.condition, bindings, 2)
    else:
        had, when = "had or declined" if line.is_optional else "had", f" this {line.once_per}" if line.once_per else ""
        yield citing(f"{who.name} has already {had} the one turn of {line.span.quoted}{when}", line.span, 1)


def _is_postponed(fight: Fight, entry: Entry) -> bool:
    if not fight.program.ruleset.postpones_turns:
        return False
    return entry[0] in getattr(entry[1], fight.program.layout.slot("combatant", "postponed turns"))


def _subject(entry: Entry) -> str:
    return show(entry[2] or entry[1])
