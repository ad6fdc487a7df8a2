"""A referee meddles at random in a generated fight, which must stay sound, and go on alike from a save."""

from contextlib import suppress
from functools import partial
from random import Random

from model.laws import RULE_FAILURES, bounds_broken, parting
from model.loading import LIMITS, loaded_rules
from turnwright import Combat, CommandError, TurnwrightError, quoted
from turnwright.combat.short_names import cancellable_names
from turnwright.engine.runtime.announce import held_by

MOVES = 40
# A ruling, like a hook, may take away what `check` took to be evident.
EXCUSED = {*RULE_FAILURES, "may-be-unknown"}
AUTO, UNDO, SAME_RULES = "auto", "undo", "same rules"


def rulings_leave_a_sound_fight(case):
    if case.run.failure:
        return None
    random, given = Random(case.seed), []
    combat = case.loaded.start(case.seed, real_dice=random.random() < 0.3)
    report = first_flaw(case, combat, random, given)
    return report and f"{report}\nThe moves were {given}, {'with' if combat.real_dice else 'without'} real dice."


def first_flaw(case, combat, random, given):
    loaded, saved_at = None, random.randrange(MOVES)
    for number in range(MOVES):
        if number == saved_at or not (combat.prompt or loaded):
            loaded = Combat.loads(combat.dumps(), limits=LIMITS)
            given.append("saved")
        if not combat.prompt:
            break
        for move in meddling(combat, random) if random.random() < 0.5 else [AUTO]:
            before = combat.state
            error = failure_of(case, combat, move)
            given.append(f"refused {move}" if error else move)
            if error and not isinstance(error, CommandError) and error.diagnostics[0].code not in EXCUSED:
                return f"{error.diagnostics[0].code}\n{error}"
            if error and combat.state != before:
                return "refusal\nA move that was refused changed the fight."
            if loaded and bool(failure_of(case, loaded, move)) != bool(error):
                return "save\nOnly one of the fight and its save takes the last move."
            if report := next(flaws(combat), None):
                return report
        if random.random() < 0.2:
            look_at(combat, random)
    if loaded.warnings:
        return f"warning\n{loaded.warnings}"
    return parting("unsaved", combat.events, "loaded", loaded.events)


def failure_of(case, combat, move):
    try:
        if move == SAME_RULES:
            combat.change_rules(loaded_rules(case.rules + "\nstat unused starts 1\n"))
        else:
            {AUTO: combat.auto, UNDO: combat.undo}.get(move, lambda: combat.do(move))()
    except TurnwrightError as error:
        return error
    return None


def look_at(combat, random):
    """None of these may crash, and the save that nobody looks at shows whether they change the fight."""
    someone = random.choice(combat.state.combatants)
    view = combat.view(random.choice(["gm", someone.name]))
    questions = ["next", someone.name, *random.sample([*combat.rules.actions], min(1, len(combat.rules.actions)))]
    looks = [combat.order, partial(combat.forecast, 3), partial(combat.party, someone.side)]
    for look in (*looks, *(partial(view.why, each) for each in questions), lambda: (view.state, view.events)):
        with suppress(TurnwrightError):
            look()


def meddling(combat, random):
    """One move, or two where the second takes the first back."""
    pick, state, ruleset = random.choice, combat.state, combat.rules.checked
    someone = pick(state.combatants)
    who, other = quoted(someone.name), quoted(pick(state.combatants).name)
    length = pick(["", " for 1 turn", *(f" for {pick('12')} {each.name}" for each in ruleset.scopes.values())])
    status = pick([each.name + " 2" * len(each.parameters) for each in ruleset.statuses.values()] or [""])
    field = pick([*someone.stats, *someone.pools] or [""])
    moves = [
        f"gm apply {who} {status}{length}",
        f"gm apply {who} {status}",
        f"gm remove {who} {pick(someone.statuses or [''])}",
        f"gm note {who} wet{length}",
        f"gm set {who} {field} {random.randrange(6)}",
        f"gm {pick(['damage', 'heal'])} {who} {random.randint(1, 4)} {field}",
        f"gm move {who} {pick([f'before {other}', f'after {other}', 'back'])}",
        f"gm give {who}",
        f"gm cancel {pick([*cancellable_names(combat)] or [''])}",
        f"gm side {who} {pick([each.side for each in state.combatants])}",
        f"gm join Late{len(state.combatants)} side={someone.side}",
        f"gm {'leave' if someone.present else 'revive'} {who}",
        f"gm leave {who}; gm revive {who}",
        f"gm targets {who} [{other}]",
        pick([f"gm auto {who}", UNDO, SAME_RULES]),
    ]
    return pick(moves).split("; ")


def flaws(combat):
    """No public view has the timers. Among those who act together, none is settled until all have gone."""
    if report := bounds_broken(combat):
        yield report
    if not combat.prompt:
        return
    fight = combat._current.pause.fight
    for who in fight.roster:
        singles = [held.key for held in held_by(fight, who) if held.status.has_one_copy]
        if len(singles) > len(set(singles)):
            yield f"twice\n{who.name} has two copies of one of {singles}."
    if fight.together:
        return
    timers = [timer for each in fight.timers.values() for timer in each]
    for who in fight.roster:
        for held in held_by(fight, who):
            own, what = [timer for timer in timers if timer.held is held], f"{who.name}'s {held.status.name}"
            if held.gone:
                yield f"gone\n{what} has gone, and is still held."
            if held.overridden and not own and held.status.stacking != "extend":
                yield f"endless\n{what} was given a duration, and nothing counts it."
            # Any other prompt may come from a hook on their leaving, and such a status ends only after those.
            if combat.prompt.kind == "turn" and any(each.who and not each.who.present and each.left for each in own):
                yield f"orphan\n{what} waits for someone who has left."
