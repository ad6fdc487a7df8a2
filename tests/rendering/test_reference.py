"""`explain`: the handout says what the rules in force say, and a user's words stay words."""

import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from turnwright import TurnwrightError, bundled_rulesets, explain, load_rules, parse_rules

BASE = """\
language 1
ruleset "Base"

# All about the base.

option tiring: no or yes
option span: round or turn
pool points starts 3
stat speed starts 5

each round {
  turns main {
    turn normal once
    order by highest speed
    # Luck decides.
    then roll off d6 per fight
  }
}

# Any deed.
kind deed {
  formula price = 1
  costs points: price + count(deed this span)
  limit 2 per span
}

# Add your own here.

# A quick blow.
action jab(target in foes) is deed {
  formula price = 2
  costs points: 1 when tiring # Only for the weary.
  # limit 1 per fight
  do { apply dazed to target until my next turn ends }
}

# allow idle-status: it is a sample
status dazed {
  forbid deed
  lasts for the next 2 rounds
}

# For the test alone.
test "nothing" { given Ann }
"""


@pytest.fixture
def say(write, folder):
    """The text for a house rule on `BASE`, on one line."""
    write("base.rules", BASE)

    def say(house="", topic=None, **options):
        rules = parse_rules(f'language 1\nruleset "House" extends base\n{house}', options, folder=folder)
        return " ".join(explain(rules, "text", topic=topic).split())

    return say


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data + " "


@pytest.mark.parametrize(
    ("house", "topic", "expected"),
    [
        ("", "jab", "Choose target: anyone on another side"),
        ("", "JAB", "Costs: 2 points, plus 1 for each deed action that you have already taken this round"),
        ("", "jab", "Limit: 2 times per round, counting all your deed actions together"),
        ("", "jab", "Forbidden by: the status dazed"),
        ("", "dazed", "or else for 2 rounds, not counting the one in progress"),
        ("", "dazed", "Given by: the action jab, until the giver's next turn ends"),
        ("", "dazed", "only the newest counts"),
        ("", "order", "1. the highest speed 2. the highest roll of d6."),
        ("", "round", "the rolls stand for the fight > Luck decides."),
        ("", "points", "Pays for: any deed action"),
        ("extend status dazed { stacking ignore }", "dazed", "the new one does nothing"),
        ("extend action jab { replace formula price = 4 }", "jab", "Costs: 4 points"),
        ("extend action jab { costs points: 3, in parts }", "jab", "Also costs: 3 points. You may begin with"),
        ("extend action jab { waits 2 rounds }", "jab", "not due until 2 rounds have started"),
        ("extend action jab { known to side }", "jab", "known only to your side and the referee"),
        ("status keen { modify points cost of deed by -1 }", "jab", "keen: the points cost of deed goes down by 1"),
        ("status keen { modify jab.price to 0 }", "jab", "keen: the price of jab counts as 0"),
        ("replace pool points per side, starts 9", "jab", "from what your side shares"),
        ("stat plan starts 0, per group, known to group", "plan", "Shared by: each group Secret: known only to your"),
        ("whenever speed <= 0 { retire me }", "speed", "As soon as your speed is at most 0: you leave the fight"),
        ("table pace by speed {\n5 and up: 1\notherwise: 2\n}", "pace", "your speed 5 and up: 1 otherwise: 2"),
        ("effect rest { add 1 to points }", "rest", "Does: add 1 to points"),
        ("reaction duck to jab\nwhen jab is paid { offer duck to jab.target, free }", "duck", "jab.target, free`"),
        ("extend turns main { replace order by lowest speed }", "order", "lowest speed 2. whoever is listed first"),
        ("extend turns main { replace order by choice of gm between groups }", "order", "group that is chosen by the"),
        ("set span to turn", "span", "Set to: turn Could be: round"),
        ("action x { requires speed > 1 and (speed < 3 or speed = 9) }", "x", "1 and `speed < 3 or speed = 9`"),
        ("action x { requires tiring }", "x", "never so as the options are set"),
        ("action dazed", "dazed", "dazed, an action"),
        ("action dazed", "dazed", "dazed, a status"),
    ],
)
def test_an_entry_says_what_the_rules_do(say, house, topic, expected):
    assert expected in say(house, topic)


def test_options_are_followed_as_they_are_set(say):
    assert "Also costs" not in say() and "weary" not in say()
    changed = say(topic="jab", tiring="yes", span="turn")
    assert "Also costs: 1 points > Only for the weary." in changed and "2 times per turn" in changed


def test_an_actions_own_wait_takes_the_place_of_its_kinds(say):
    house = "extend kind deed { waits 3 rounds }\nextend action jab { waits 1 round when tiring }"
    assert "Waits" not in say(house, "jab")
    assert say(house, "jab", tiring="yes").count("Waits") == 1


def test_what_is_dropped_or_replaced_goes_with_its_comments(say):
    assert "jab" not in say("drop action jab") and "deed" not in say("drop action jab\ndrop status dazed")
    replaced = say("# Heavier.\nextend action jab { limit 1 per fight }\n# Plain.\nreplace action jab", "jab")
    assert "Plain." in replaced and not re.search("Heavier|quick blow|Limit", replaced)
    assert "> A quick blow. > Heavier." in say("# Heavier.\nextend action jab { limit 1 per fight }", "jab")


def test_only_comments_about_the_rules_are_shown(say):
    whole = say()
    assert "Base: > All about the base." in whole and "deed > Any deed." in whole
    assert not re.search("allow|your own here|test alone|limit 1 per fight", whole)


def test_mistakes_come_with_a_suggestion(say):
    with pytest.raises(TurnwrightError, match="did you mean `dazed`"):
        say(topic="dazd")
    with pytest.raises(TurnwrightError, match="did you mean `html`"):
        explain(load_rules("beats"), "htlm")


NASTY = "<script>x</script> ![a](http://b.c) **d** @all ``` &amp; ~~e~~ _f_ \x1b[31m \0"


def test_a_users_words_stay_words():
    rules = parse_rules(
        f'language 1\nruleset "{NASTY}"\n# {NASTY}\n\n# 1. {NASTY}\n# - `{NASTY}`\nstat _s_ starts "{NASTY}"\n'
        f'action a {{\nrequires _s_ = "{NASTY}" else "{NASTY}"\ndo {{\nsay "{NASTY}"\nsay "```"\n}}\n}}\n'
        "each round { turns main { turn normal once } }"
    )
    markdown = explain(rules)
    page = Page(MarkdownIt().enable("strikethrough").render(markdown))
    assert page.tags <= {"h1", "h2", "h3", "p", "ul", "li", "strong", "code", "pre", "blockquote"}
    assert "**d**" in page.text and "&amp;" in page.text and "@all" not in markdown
    html = explain(rules, "html")
    assert not {"script", "img"} & Page(html).tags and "<script>x</script>" in Page(html).text
    assert not re.search("[\x1b\0]", markdown + html + explain(rules, "text"))


@pytest.mark.parametrize("name", [each.name for each in bundled_rulesets()])
def test_every_format_names_all_that_a_bundled_ruleset_has(name):
    rules = load_rules(name)
    pages = Page(MarkdownIt().render(explain(rules))).text, Page(explain(rules, "html")).text, explain(rules, "text")
    for page in pages:
        assert {*rules.actions, *rules.statuses, *rules.options} <= set(re.findall(r"\w+", page))


def test_an_action_with_no_rules_is_listed():
    rules = parse_rules('language 1\nruleset "Bare"\naction shout\neach round { turns main { turn normal once } }')
    assert "### shout" in explain(rules)
