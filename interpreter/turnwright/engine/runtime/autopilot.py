"""Whose decisions are left to the tactics and the seed, and which turns end themselves."""

from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold

END = "end"  # in place of a name, for the turns in which nothing else is legal
# A fight in which nobody can act must not run on without the referee.
_MOST_UNASKED = 3


def is_on_autopilot(f: Fight, who: Combatant | None) -> bool:
    """A combatant's own setting comes before their side's. None is the referee."""
    settings = f.autopilot
    if who is None:
        return settings.get(REFEREE, False)
    return settings.get(fold(who.name), settings.get(fold(who.side.name), False))


def may_end_itself(f: Fight, who: Combatant) -> bool:
    """Whether their turn would end unasked, with nothing left to choose."""
    is_wanted = f.autopilot.get(END, any(f.autopilot.values()))
    return is_wanted and f.host.is_live and f.unasked_turns.count(who.name) < _MOST_UNASKED
