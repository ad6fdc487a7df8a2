"""Saying in plain words what a playtest found, and what to do about it."""

from collections.abc import Iterator

from turnwright.playtesting.data import ActionWorth, BestPlay, Finding, Improvement, Odds, PlaytestData, SideWorth
from turnwright.simulation.reports.formatting import whole_percent as percent
from turnwright_dsl.spelling import counted, in_words, listing

# As shares of the fights.
_WORTH_SAYING, _LARGE_GAIN, _NEARLY_ALL, _ONE_SIDED, _STALLED = 0.05, 0.25, 0.9, 0.8, 0.2
_LARGE_SWING = 0.15
_MOST_OF_IT = 0.75


def summary(data: PlaytestData) -> list[str]:
    """The sentences that open a report."""
    sentences = ["Interrupted: this is what had been found by then."] if data.interrupted else []
    sentences += [each.message for each in findings(data)]
    if data.improvements and not data.found.tactics and _can_be_won(data):
        sides = in_words(each.side for each in data.improvements)
        sentences.append(f"No better tactics were found for {sides}.")
    is_told = any(each.code in ("stalemate", "one-sided") for each in _about_best_play(data))
    if data.best_play and not is_told:
        sentences.append(_best_odds(data, data.best_play))
    elif data.as_given and not data.best_play and _can_be_won(data):
        sentences.append(f"As given, {described(data.as_given)}.")
    return sentences + (["No exploit was found."] if data.exploits == () else [])


def findings(data: PlaytestData) -> Iterator[Finding]:
    for exploit in data.exploits or ():
        yield Finding("exploit", f"There is an exploit: {exploit.message}. To stop it, {exploit.advice}.")
    if odds := failing_odds(data):
        tactics = "given" if odds is data.as_given else "best"
        text = f"With the {tactics} tactics, the rules fail in {percent(odds.failed.value)} of fights."
        yield Finding("failing-fights", f"{text} Mend the error below first, since those count as nobody's win.")
    if data.as_given and not _can_be_won(data) and not data.interrupted:
        yield _no_winner(data, data.as_given)
    yield from _strong_actions(data)
    for each in data.improvements:
        yield from _about_tactics(each)
    yield from _about_best_play(data)
    if not data.interrupted:  # A side that was not reached may have a use for any action.
        yield from _never_worth_taking(data)
    yield from _about_timing(data)


def failing_odds(data: PlaytestData) -> Odds | None:
    return next((each for each in (data.as_given, data.best_play and data.best_play.odds) if each and each.error), None)


def _no_winner(data: PlaytestData, as_given: Odds) -> Finding:
    text = f"{data.side} never won" if data.side else "no side of the encounter ever won"
    if any(each.value for each in as_given.wins.values()):
        advice = f"As given, {described(as_given)}, so weaken the winners."
    elif as_given.unfinished.value:
        text += f" within {data.most_turns:,} turns"
        advice = "See that a rule can `finish` the fight. If fights take longer, write `tactics default` that end them."
    else:
        advice = "See that a rule can `finish` the fight with a winner, and that `stop_after` leaves time."
    return Finding("no-winner", f"Whatever was tried, {text}, so no tactics or actions could be judged. {advice}")


def _can_be_won(data: PlaytestData) -> bool:
    return any(each.after.value or each.before.value for each in data.improvements)


def described(odds: Odds) -> str:
    (side, rate), *others = odds.wins.items()
    shares = [f"{percent(rate.value)} of fights go to {side}", *(f"{percent(it.value)} to {who}" for who, it in others)]
    rest = (("are drawn", odds.draws.value), ("do not end", odds.unfinished.value), ("fail", odds.failed.value))
    return in_words([*shares, *(f"{percent(share)} {how}" for how, share in rest if share >= 0.01)])


def _about_tactics(found: Improvement) -> Iterator[Finding]:
    side, before, after, key = found.side, percent(found.before.value), percent(found.after.value), found.key_line
    if found.secret_lines:
        text = f"The given tactics of {side} may read a secret, in {listing(found.secret_lines, 'and')}"
        advice = "Rewrite that, or a simulation shows what no player could do."
        yield Finding("reads-a-secret", f"{text}. They win {before}, and the best fair ones win {after}. {advice}")
    elif found.tactics:
        text = f"Better tactics raise the wins of {side} from {before} to {after}, if the others play as given."
        if key and key.win_rate.value - found.before.value >= found.gain.value / 2:
            text += (
                f" Just {'adding' if key.is_added else 'dropping'} `{key.line}` gives {percent(key.win_rate.value)}."
            )
        advice = " Judge the balance by the tactics that were found." if found.gain.value >= _WORTH_SAYING else ""
        yield Finding("better-tactics", text + advice)


def _strong_actions(data: PlaytestData) -> Iterator[Finding]:
    evidence: dict[str, str] = {}
    for each in data.improvements:
        key, before = each.key_line, each.before.value
        if key and key.new_action and key.win_rate.value >= max(_NEARLY_ALL, before + _LARGE_GAIN):
            rates = f"from {percent(before)} to {percent(key.win_rate.value)}"
            evidence.setdefault(key.new_action, f"it alone raises the wins of {each.side} {rates}")
    for worth in data.worth:
        if only := _all_that_matters(worth):
            rivals = f"and {listing(only.rivals)} cannot make up for it"
            evidence.setdefault(only.action, f"{_fall_without(worth, only)}, {rivals}")
    for action, text in evidence.items():
        advice = "Give it a higher cost or a `limit`, weaken it, or strengthen what could be taken instead."
        yield Finding("dominant-action", f"`{action}` is so strong that nothing else matters: {text}. {advice}")
    for worth in data.worth:
        if (top := _foremost(worth)) and top.action not in evidence:
            evidence[top.action] = text = _fall_without(worth, top)
            advice = f"If that is too much, make it dearer or limit it, or strengthen {listing(top.rivals)}."
            yield Finding("key-action", f"`{top.action}` decides more than any other action: {text}. {advice}")


def _fall_without(worth: SideWorth, action: ActionWorth) -> str:
    assert action.without
    rates = f"from {percent(worth.win_rate.value)} to {percent(action.without.value)}"
    return f"without it the wins of {worth.side} fall {rates}"


def _foremost(worth: SideWorth) -> ActionWorth | None:
    """An action that has rivals, and is worth much, and twice as much as any other."""
    first, second, *_ = [*(each.loss.value for each in worth.actions if each.loss), 0, 0]
    return worth.actions[0] if first >= max(_LARGE_GAIN, 2 * second) and worth.actions[0].rivals else None


def _all_that_matters(worth: SideWorth) -> ActionWorth | None:
    """An action that the side cannot do without, though it has rivals, while every other can be spared."""
    missed = [
        each for each in worth.actions if each.loss and each.loss.significant and each.loss.value >= _WORTH_SAYING
    ]
    if len(missed) != 1 or not (missed[0].loss and missed[0].rivals):
        return None
    return missed[0] if missed[0].loss.value >= max(_LARGE_GAIN, _MOST_OF_IT * worth.win_rate.value) else None


def _best_odds(data: PlaytestData, best: BestPlay) -> str:
    if best.settling != "unsettled":
        return f"When all play well, {described(best.odds)}."
    late = [f"one wins {percent(each.win_rate.value)} for {each.side}" for each in data.worth if each.counter]
    doubt = "But the sides were still finding counters to one another" + (f", and {in_words(late)}" if late else "")
    return f"With the best tactics found, {described(best.odds)}. {doubt}, so those odds are not settled."


def _about_best_play(data: PlaytestData) -> Iterator[Finding]:
    if (best := data.best_play) is None:
        return
    odds, text = best.odds, _best_odds(data, best)
    leader = max(odds.wins, key=lambda side: odds.wins[side].value)
    if odds.draws.value + odds.unfinished.value >= _STALLED:
        advice = "Limit whatever lets a side hold out, or add a rule that forces an end."
        is_mostly_draws = odds.draws.value > odds.unfinished.value
        yield Finding("stalemate", f"{text} {'Add a rule that decides a draw.' if is_mostly_draws else advice}")
    elif odds.wins[leader].value >= _ONE_SIDED and len(odds.wins) > 1:
        how = "a simulation in which the sides adapt shows whether that is enough"
        yield Finding("one-sided", f"{text} If it should be closer, weaken {leader}: {how}.")
    if best.settling == "circle":
        text = "The best tactics go round in a circle: each has a counter that beats it, so the sides must mix them."
        yield Finding("circle", f"{text} That keeps players guessing, and needs no mending.")


def _never_worth_taking(data: PlaytestData) -> Iterator[Finding]:
    uses = [each for worth in data.worth for each in worth.actions]
    used = {each.action for each in uses if each.use == "used"}
    looped = {action for exploit in data.exploits or () for action in exploit.actions}
    rare = {each.action for each in uses if each.use == "sometimes"} - used - looped
    unused = {each.action: each for each in uses if each.action not in used | rare | looped}
    by_rivals: dict[tuple[str, ...], list[str]] = {}
    for name, each in unused.items():
        by_rivals.setdefault(tuple(rival for rival in each.rivals if rival in used), []).append(name)
    for rivals, names in by_rivals.items():
        subject, them = ("is", "it") if len(names) == 1 else ("are", "them")
        cause = f"it is better to take {listing(rivals)}" if rivals else f"no side gained by {them}"
        text = f"{listing(names, 'and')} {subject} never worth taking here: {cause}."
        yield Finding("useless-action", f"{text} Unless meant for other fights, make {them} cheaper or stronger.")
    if rare:
        text = f"No side's usual best tactics use {listing(sorted(rare))}, though others that were found do."
        yield Finding("rare-action", f"{text} To have more of that, make it a little cheaper or stronger.")


def _about_timing(data: PlaytestData) -> Iterator[Finding]:
    sides = data.timing.sides if data.timing else ()
    keenest = max(sides, key=lambda each: each.going_first.value, default=None)
    if keenest and keenest.going_first.significant and keenest.going_first.value >= _LARGE_SWING:
        odds = data.best_play.odds if data.best_play and data.timing and data.timing.under == "best" else data.as_given
        length = f" than their {counted(round(odds.turns), 'turn')}" if odds else ""
        advice = f"If it should count for less, keep a side from going all at once, or make fights longer{length}."
        more = counted(round(100 * keenest.going_first.value), "more fight")
        text = f"Going first counts for much: if all of {keenest.side} act first, they win about {more} in 100."
        yield Finding("first-move", f"{text} {advice}")
