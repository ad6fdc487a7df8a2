"""Whom a combatant's actions can reach, where the referee or a host with a map has narrowed that."""

from collections.abc import Callable

from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant

ANY_ACTION = ""


def _reach(f: Fight, use: ActionUse) -> set[str] | None:
    """None means everyone. Nobody is out of their own reach."""
    by_action = f.targets.get(use.actor.name, {})
    names = by_action.get(use.key, by_action.get(ANY_ACTION))
    return None if names is None else {use.actor.name, *names}


def out_of_reach(f: Fight, use: ActionUse) -> Combatant | None:
    """The first of its arguments that is."""
    if (reach := _reach(f, use)) is None:
        return None
    arguments = (getattr(use, f.program.layout.field(each)) for each in use.action.parameters)
    return next((each for each in arguments if isinstance(each, Combatant) and each.name not in reach), None)


def among_reachable(f: Fight, use: ActionUse, pick: Callable[[], object]) -> object:
    """What tactics pick as an argument when every list of the fight's combatants holds only those in reach."""
    if not f.targets or (reach := _reach(f, use)) is None:
        return pick()
    roster, members = f.roster, {team: team.members for team in (*f.sides, *f.groups)}
    f.roster = tuple(who for who in roster if who.name in reach)
    for team, own in members.items():
        team.members, team.foes = tuple(who for who in own if who.name in reach), None
    try:
        return pick()
    finally:
        f.roster = roster
        for team, own in members.items():
            team.members, team.foes = own, None
