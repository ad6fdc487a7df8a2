"""Keeping the lists of combatants true as they come and go."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeVar

from turnwright.engine.runtime.announce import held_by, removed
from turnwright.engine.runtime.values import metered, without_departed
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant, Group, Side, StatusCopy
from turnwright.engine.state.tally import TIME_PRESENT
from turnwright_dsl.spelling import fold

_Member = TypeVar("_Member")


def add_combatant(f: Fight, name: str, side_name: str, group_name: str, values: Sequence[object] = ()) -> Combatant:
    """Add a combatant to the lists of everyone."""
    side = side_called(f, side_name)
    who = f.by_name[fold(name)] = f.program.new_combatant(values)
    who.name, who.side, who.listed, who.present = name, side, len(f.everyone), True
    who.standing_rolls = {}
    if f.program.ruleset.has_groups:
        who.group = _group_called(f, group_name)
    f.everyone.append(who)
    if f.tallies is not None:
        who.counts = f.tallies[name, side.name]
        who.counts[TIME_PRESENT] -= f.turns
    return who


def side_called(f: Fight, name: str) -> Side:
    if fold(name) not in f.sides_by_name:
        side = f.sides_by_name[fold(name)] = f.program.layout.side()
        f.program.fill["side"](side, f.program.layout.blanks["side"])
        side.name = name
    return f.sides_by_name[fold(name)]


def _group_called(f: Fight, name: str) -> Group:
    if fold(name) not in f.groups_by_name:
        group = f.groups_by_name[fold(name)] = f.program.layout.group()
        f.program.fill["group"](group, f.program.layout.blanks["group"])
        group.name = name
    return f.groups_by_name[fold(name)]


def _rebuild_groups(f: Fight) -> None:
    members: dict[Group, list[Combatant]] = {group: [] for group in f.groups_by_name.values()}
    for who in f.roster:
        members[who.group].append(who)
    for group, own in members.items():
        group.members = tuple(own)
    f.groups = tuple([group for group in members if group.members])


def rebuild_rosters(f: Fight) -> None:
    f.roster = tuple([who for who in f.everyone if who.present])
    members: dict[Side, list[Combatant]] = {side: [] for side in f.sides_by_name.values()}
    for who in f.roster:
        members[who.side].append(who)
    for side, own in members.items():
        side.members, side.foes = tuple(own), None
    f.sides = tuple([side for side in members if side.members])
    if f.groups_by_name:
        _rebuild_groups(f)
    f.whenevers_due = True


def remove_from_rosters(f: Fight, who: Combatant) -> None:
    who.present, f.whenevers_due = False, True
    f.roster, who.side.members = _without(f.roster, who), _without(who.side.members, who)
    for side in f.sides_by_name.values():
        if side.foes and side is not who.side:
            side.foes = None
    if not who.side.members:
        f.sides = _without(f.sides, who.side)
    if f.groups_by_name:
        _rebuild_groups(f)


def return_to_rosters(f: Fight, who: Combatant) -> None:
    who.present = True
    rebuild_rosters(f)
    f.program.record_readings(f, [who])


def remove_lapsed_statuses(f: Fight, who: Combatant) -> None:
    """No duration is counted for someone who has left, so they come back without the statuses that had one."""
    for held in held_by(f, who):
        if _has_duration(held):
            f.program.remove[held.key](f, held)
    if journal := f.together:
        journal.extensions = [
            each for each in journal.extensions if not (each.held.bearer is who and _has_duration(each.held))
        ]
        for held in [each for each in journal.gained if each.bearer is who and _has_duration(each)]:
            journal.gained.remove(held)
            removed(f, held, len(getattr(who, f.program.layout.held(held.status))))
            # What its arrival did is among the totals, which its going must see.
            journal.postponed.append(partial(f.program.removal_hooks[held.key], f, held))


def _has_duration(held: StatusCopy) -> bool:
    return bool(held.overridden or held.status.lasts)


def remove_departed_from_lists(f: Fight) -> None:
    """Those who have left are in no stored list."""
    layout = f.program.layout
    holders: dict[str, Iterable[object]] = {
        "action": (*f.waiting, *f.under_way),
        "status": [held for who in f.everyone for held in held_by(f, who)],
    }
    for field in layout.lists_of_combatants:
        for holder in holders[field.level] if field.level in holders else f.holders(field.level):
            items = getattr(holder, layout.field(field), None)
            if not items or (left := without_departed(metered(f, items))) == items:
                continue
            if isinstance(holder, ActionUse | StatusCopy):
                setattr(holder, layout.field(field), left)
                f.program.update_dependents(f, None)
            else:
                f.program.store[field.key](f, holder, left, "rule")


def _without(group: tuple[_Member, ...], member: _Member) -> tuple[_Member, ...]:
    index = group.index(member)
    return group[:index] + group[index + 1 :]
