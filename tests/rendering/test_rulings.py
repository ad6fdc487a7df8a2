"""Rulings in a timeline."""

from support.combats import duel_rules
from turnwright import Combat
from turnwright.rendering.board import sides_of
from turnwright.rendering.rows import RosterLine, RowBuilder
from turnwright.rendering.timeline import timeline_of


def trio():
    people = [{"name": "Ann", "side": "red"}, {"name": "Ben", "side": "blue"}, {"name": "Cy", "side": "red"}]
    return Combat(duel_rules(), people, 1)


def test_each_roster_has_the_sides_of_its_own_moment():
    combat = trio()
    combat.do("gm side Ben red")
    timeline, entries = timeline_of(combat.events)
    lines = [each for each in RowBuilder(timeline).blocks(entries) if isinstance(each, RosterLine)]
    assert [each.side for each in lines if each.name == "Ben"] == ["blue", "red"]


def test_a_side_keeps_its_colour_when_its_first_member_goes_over():
    combat = trio()
    combat.do("gm side Ann blue")
    assert sides_of(combat.state) == {"Ann": 1, "Ben": 1, "Cy": 0}
