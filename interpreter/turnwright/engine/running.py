"""Starting a fight, and running it from one safe point to the next."""

from turnwright.engine.state.errors import CommandError, FightOver, locate_errors
from turnwright.engine.state.fight import Fight, Host, Position
from turnwright.engine.state.program import START, Program
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.setup import Located, Setup
from turnwright.engine.state.setup_data import write_shared_stats
from turnwright_dsl.model.flow import Scope, Stage, Turns
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import fold, listing
from turnwright_dsl.trees import children


def blank_fight(program: Program, host: Host, randomness: Randomness) -> Fight:
    fight: Fight = program.fight_class(program, host, randomness)
    program.fill["fight"](fight, program.layout.blanks["fight"])
    return fight


def new_fight(program: Program, host: Host, setup: Setup, seed: int) -> Fight:
    """A fight at its first safe point, before anyone has been set up."""
    fight = blank_fight(program, host, Randomness(seed))
    fight.entrants, fight.referee_rolls, fight.real_dice = setup.entrants, setup.referee_rolls, setup.real_dice
    fight.title = setup.title
    if setup.bestiary:
        fight.bestiary = dict(setup.bestiary)
    if setup.shared_stats:
        fight.shared_stats = write_shared_stats(setup.shared_stats)
    if setup.stop_after:
        fight.stop_key, fight.stop_count = stop_key(program.ruleset, setup.stop_after[0]), setup.stop_after[1]
    return fight


def outermost_clocks(ruleset: Ruleset) -> dict[str, str]:
    """The names of the scopes and clocks that stand inside no scope, by key."""
    found, waiting = {}, list(ruleset.flow)
    while waiting:
        stage = waiting.pop(0)
        if isinstance(stage, Scope):
            found[stage.key] = stage.name
        elif isinstance(stage, Turns) and stage.clock:
            found[stage.clock.key] = stage.clock.name
        else:
            waiting[:0] = children(stage, Stage)
    return found


def stop_key(ruleset: Ruleset, name: Located[str]) -> str:
    clocks, key = outermost_clocks(ruleset), fold(name.value)
    for spelling in (key, key.removesuffix("s"), key.removesuffix("es")):
        if spelling in clocks:
            return spelling
    if key in ("turn", "turns"):
        return "turns"
    message = f"a fight under these rules cannot stop after `{name.value}`"
    raise CommandError.of("unknown-name", message, name.span, f"choose {listing([*clocks.values(), 'turns'])}")


def play_out(fight: Fight, position: Position | None = None, *, most_turns: int | None = None) -> None:
    """Run a fight whose host never pauses until it ends, or is cut off."""
    program = fight.program
    fight.entry_limit = fight.entries + (most_turns or program.limits.turns)
    step = position or program.positions[START]
    try:
        while True:
            step = step(fight)
    except FightOver:
        pass
    except Exception:
        with locate_errors(program.limits):
            raise
