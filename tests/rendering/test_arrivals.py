"""Groups, summons and revivals."""

from functools import cache

from support.timelines import SVG, drawn, fight, picture, words

RULES = """
    pool luck per group, starts 4
    status brave
    status dazed
    each round { turns main { turn normal once } }
    action pray { do { add 1 to luck } }
    action whistle { do { summon Wolf(group = me) } }
    action fell(target in foes) { do { retire target } }
    action raise(ally in fallen) { do { revive ally } }
"""


@cache
def hunt():
    ann = {"name": "Ann", "side": "heroes", "script": ["gm apply Ben dazed for 9 rounds", "raise Ben", "whistle"]}
    orc = {"name": "Orc", "side": "foes", "script": ["fell Ben"]}
    ben = {"name": "Ben", "side": "heroes", "group": "Twins", "statuses": ["brave"], "script": ["pass", "pray"]}
    cy = {"name": "Cy", "side": "heroes", "script": []}
    di = {"name": "Di", "side": "heroes", "group": "Twins", "script": ["pray"]}
    return fight(RULES, ann, ben, cy, di, orc, stop_after={"round": 3})


def test_the_roster_names_groups_but_not_groups_of_one(rows):
    assert rows(hunt())[1:4] == ["Ann heroes", "Ben heroes, group Twins brave", "Cy heroes"]
    assert rows(hunt())[-1] == "Wolf heroes, group Ann"


def test_a_revival_is_told_apart_from_a_summons(rows):
    assert "Ann raise Ben Ben loses dazed, is back" in rows(hunt())
    assert "Ann whistle Wolf joins heroes in group Ann" in rows(hunt())


def test_a_group_has_neighbouring_lanes_and_its_changes_go_with_whoever_acts():
    root = picture(hunt(), width=4000)
    names = [each.find(f"{SVG}text").text for each in root.iter(f"{SVG}g") if each.get("class") == "lane"]
    assert names == ["Ann", "Wolf", "Ben", "Di", "Cy", "Orc", "referee"]
    prayers = [each for each in drawn(root, "action") if words(each) == ["pray"]]
    gains = [each for each in drawn(root, "change") if words(each)[0] == "Twins luck +1"]
    tops = [[each.find(f"{SVG}rect").get("y") for each in marks] for marks in (prayers, gains)]
    assert tops[0] == tops[1] and len(set(tops[0])) == 2


def test_the_revived_keep_their_statuses_that_have_no_duration():
    spans = drawn(picture(hunt(), width=4000), "status")
    assert [words(each) for each in spans] == [["brave"], ["dazed"], ["brave"]]


def test_a_lane_is_dotted_only_while_its_owner_is_out():
    root = picture(hunt(), width=4000)
    wolf, ben = ((int(each.get("x1")), int(each.get("x2"))) for each in root.iterfind(".//*[@class='absent']"))
    left = {words(each)[0]: int(each.find(f"{SVG}rect").get("x")) for each in drawn(root, "change")}
    assert wolf[0] == 0 < ben[0] < ben[1] <= left["is back"] < wolf[1] < left["joins heroes in group Ann"]
