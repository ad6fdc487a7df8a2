"""Two fights that differ only in a secret must give a viewer the same output, until a public consequence differs."""

from contextlib import suppress
from random import Random

from turnwright import TurnwrightError, quoted

MOST_COMMANDS = 8


def leak(combat, random: Random):
    """Makes a twin with another secret, and plays both on. Gives the moments compared, and a report or None."""
    viewers = [None, *(who.name for who in combat.state.combatants)]
    viewer = random.choice(viewers)
    twins = with_other_secret(combat, viewer, random)
    if not twins:
        viewer, twins = None, with_other_secret(combat, None, random)
    for compared in range(MOST_COMMANDS):
        if not twins or public_part(twins[0], viewer) != public_part(twins[1], viewer):
            return compared, None
        tried = commands_to_try(twins, viewer, random)
        one, other = (output(each, viewer, tried) for each in twins)
        for key in one:
            # A command that is taken is a public consequence.
            if one[key] != other[key] and "taken" not in (one[key], other[key]):
                return compared, f"{viewer} can tell two fights apart by {key}:\n{one[key]}\n{other[key]}"
        twins = played_on(twins, viewer, random)
    return MOST_COMMANDS, None


def is_secret(known_to, viewer):
    return known_to is not None and viewer not in known_to


def with_other_secret(combat, viewer, random):
    """The two differ in a value that the referee sets, or in the answer to the present prompt."""
    prompt, state = combat.prompt, combat.state
    if prompt is None:
        return None
    pairs = []
    for who in state.combatants:
        for name, value in (who.stats | who.pools).items():
            if who.present and is_secret(who.known_to.get(name), viewer) and isinstance(value, int):
                other = ("no" if value else "yes") if isinstance(value, bool) else value + random.choice([-2, -1, 1, 7])
                pairs.append([f"gm set {quoted(who.name)} {name} {each}" for each in (str(value).lower(), other)])
    answers = [each.command for each in prompt.choices] if prompt.actor != viewer else []
    pairs += [random.sample(answers, 2) for _ in range(6)] if len(answers) > 1 else []
    for commands in random.sample(pairs, len(pairs)):
        twins = after((combat, combat), commands)
        if twins and public_part(twins[0], viewer) == public_part(twins[1], viewer):
            return twins
    return None


def after(twins, commands):
    forks = [each.fork() for each in twins]
    with suppress(TurnwrightError):
        for fork, command in zip(forks, commands, strict=True):
            fork.do(command) if command else fork.auto()
        return forks
    return None


def played_on(twins, viewer, random):
    if twins[0].prompt is None:
        return None
    shared = sorted({*map(str, twins[0].prompt.choices)} & {*map(str, twins[1].prompt.choices)})
    return after(twins, [random.choice([None, *shared])] * 2)


def public_part(combat, viewer):
    """Worked out from the referee's own view: the events, who is asked, and the values that are no secret."""
    events = [
        event.to_json() | dict.fromkeys(["rule", "depth", "id", "combatants", "values"])
        for event in combat.events
        if not is_secret(event.known_to, viewer)
    ]
    state, prompt = combat.state, combat.prompt
    values = [
        (who.held, {name: each for name, each in (who.stats | who.pools).items() if name not in who.known_to})
        for who in state.combatants
    ]
    secrets = [who.known_to for who in state.combatants], state.known_to
    return (
        events,
        values,
        secrets,
        bookkeeping(combat),
        state.clock,
        prompt and (prompt.actor, prompt.kind),
    )


def bookkeeping(combat):
    """A `hidden` stat is in no event, and yet it is no secret."""
    fight = combat._current.pause.fight
    fields = [each for each in combat.rules.checked.fields.values() if each.hidden and not each.known_to]
    return [
        str(getattr(holder, fight.program.layout.field(field)))
        for field in fields
        for holder in fight.holders(field.level)
        if field.key not in fight.secret_stats.get(getattr(holder, "name", ""), ())
    ]


def commands_to_try(twins, viewer, random):
    names = [who.name for who in twins[0].state.combatants]
    commands = {str(choice) for each in twins if each.prompt for choice in each.prompt.choices}
    for action in twins[0].rules.actions:
        commands |= {action, f"{action} {random.choice(names)}", f"{action} {random.randrange(12)}"}
    return random.sample(sorted(commands), min(len(commands), 8))


def output(combat, viewer, commands):
    view, state = combat.view(viewer), combat.state
    questions = ["next", *commands]
    for who in state.combatants[:3]:
        questions += [who.name, *(f"{who.name} {name}" for name in (*who.stats, *who.pools))]
    questions += [f"{state.combatants[-1].name} {name}" for name in combat.rules.checked.formulas]
    found = {"state": view.state, "prompt": view.prompt, "events": view.events, "forecast": told(view.forecast, 6)}
    found |= {f"why {each}": told(view.why, each) for each in questions + [each.name for each in view.state.waiting]}
    found |= {f"the forecast of {each}": told(view.forecast, 3, each) for each in commands[:2]}
    return found | {f"trying {each}": told(take, combat.fork(), each, viewer) for each in commands}


def take(combat, command, viewer):
    combat.do(command, by=viewer)
    return "taken"


def told(function, *arguments):
    try:
        return function(*arguments)
    except TurnwrightError as error:
        return type(error), str(error)
