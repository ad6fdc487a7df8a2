"""One long sitting at the editor and its views, since each start of Pyodide takes seconds."""

import re

from playwright.sync_api import expect

from frontends.web.duel import ENCOUNTER, RULES
from page.ways import PHONE, VIEW, button, editor, editor_text, import_files, notices, replace, save, show, usually_on

MARKUP = "<img src=x onerror=alert(1)>"
LONG_TEST = """
test "a long wait" {
  given Ayla(speed = 2)
  given Brom(speed = 1)
  pass until round = 200
  expect Brom.hp = 6
}
"""


@usually_on("pyodide")
def test_a_newcomer_edits_rules_and_studies_them(visitor):
    page = visitor.open()
    if visitor.way == "server":
        button(page, "Copy atb").click()
    the_first_edit_works(page, visitor.way)
    mistakes_are_listed_clear_of_their_line(page)
    the_editor_assists(page)
    a_link_follows_its_line(page)

    encounter = ENCOUNTER.replace("Brom", f'"{MARKUP}"')
    import_files(page, {"duel.rules": (RULES + LONG_TEST).encode(), "duel.yaml": encounter.encode()})
    save(page)
    the_page_agrees_with_the_command_line(page)
    options_edit_the_encounter(page)
    balance_hides_nothing(page, visitor.way)
    every_view_fits_a_phone_and_has_labels(page)
    a_bundled_file_is_only_read(page)


def mistakes(page):
    return page.get_by_role("region", name="Mistakes")


def view(page, name):
    return page.get_by_role("tabpanel", name=name)


def selection(page):
    return page.evaluate(
        f"(({{ state }}) => state.sliceDoc(state.selection.main.from, state.selection.main.to))({VIEW})"
    )


def the_first_edit_works(page, way):
    """The gallery's sample has a script. The site's has none, and can be won."""
    replace(page, "formula base = 2", "formula base = 3")
    expect(view(page, "Timeline")).to_contain_text("the fight goes on by tactics" if way == "server" else "Winner")
    expect(page.locator(".picture")).to_contain_text("Round 2")
    expect(mistakes(page)).to_contain_text("No mistakes")


def mistakes_are_listed_clear_of_their_line(page):
    replace(page, "formula base = 3", "formula base = nonsense + drivel + twaddle ")
    expect(mistakes(page)).to_contain_text("3 errors")
    expect(page.locator(".cm-lintRange-error").first).to_have_text("nonsense")
    page.wait_for_function(
        """() => document.querySelector('.cm-activeLine').getBoundingClientRect().bottom
            <= document.querySelector('.mistakes').getBoundingClientRect().top"""
    )
    expect(view(page, "Timeline")).to_contain_text("The files have errors")
    mistakes(page).get_by_role("button").first.click()
    expect(editor(page)).to_be_focused()
    assert selection(page) == "nonsense"


def the_editor_assists(page):
    replace(page, "nonsense + drivel + twaddle ", "   order_b")
    expect(page.get_by_role("option", name="order_bonus")).to_be_visible()
    page.get_by_role("option", name="order_bonus").click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("F1")
    expect(page.locator(".cm-tooltip-hover")).to_contain_text("stat order_bonus starts 0")
    page.keyboard.press("F12")
    expect(page.locator(".cm-activeLine")).to_have_text("stat order_bonus starts 0")
    expect(page.locator(".cm-activeLine .colour-keyword").first).to_have_text("stat")
    replace(page, "kind instant", "kind instant {")
    page.keyboard.type("\n#\n}")
    replace(page, "kind instant {\n  #\n}", "kind instant")
    button(page, "Tidy the layout").click()
    replace(page, "formula base = order_bonus\n", "formula base = 2\n")
    expect(view(page, "Timeline")).not_to_contain_text(re.compile("by tactics|have errors"))


def a_link_follows_its_line(page):
    replace(page, "language 1\n", "language 1\n\n\nslip\n")
    expect(page.locator(".picture.old")).to_be_visible()
    page.locator(".picture [data-event].action", has_text="attack").first.click()
    expect(notices(page)).to_contain_text("That rule has moved from line")
    expect(page.locator(".cm-activeLine")).to_contain_text("action attack")


def the_page_agrees_with_the_command_line(page):
    expect(view(page, "Timeline")).to_contain_text("The encounter has no seed")
    expect(page.locator(".picture")).to_contain_text("<img")
    expect(page.locator("img")).to_have_count(0)
    show(page, "Tests")
    expect(view(page, "Tests")).to_contain_text("2 of 2 passed")

    button(page, "duel.yaml").click()
    replace(page, "rules: duel.rules", "rules: dual.rules")
    expect(mistakes(page)).to_contain_text("1 error")
    button(page, "duel.rules").click()
    expect(editor(page)).to_contain_text('ruleset "Duel"')
    expect(mistakes(page)).to_contain_text("dual.rules")
    mistakes(page).get_by_role("button").click()
    replace(page, "dual.rules", "duel.rules")
    expect(mistakes(page)).to_contain_text("No mistakes")


def options_edit_the_encounter(page):
    show(page, "Balance")
    page.get_by_label("bonus").fill("10")
    page.keyboard.press("Enter")
    expect(notices(page)).to_contain_text("bonus must be a whole number from 0 to 9")
    page.get_by_label("armour").select_option("yes")
    expect(editor(page)).to_contain_text("armour")
    assert "bonus" not in editor_text(page)


def balance_hides_nothing(page, way):
    balance, before = view(page, "Balance"), editor_text(page)
    balance.get_by_label("Fights").fill("20")
    button(page, "Simulate").click()
    expect(balance.frame_locator("iframe").locator("body")).to_contain_text("20 fights each way")
    button(page, "The longest fight (as given)").click()
    expect(view(page, "Timeline")).to_contain_text("Your files are unchanged")
    expect(page.locator(".picture")).to_contain_text("Winner")
    assert editor_text(page) == before

    show(page, "Playtest")
    view(page, "Playtest").get_by_label("Fights").fill("10")
    button(page, "Playtest").click()
    expect(view(page, "Playtest").frame_locator("iframe").locator("body")).to_contain_text("heroes")

    show(page, "Balance")
    crowd = "  - {name: Rat, count: 30, side: foes, stats: {speed: 1}}\n"
    replace(page, "combatants:\n", "combatants:\n" + crowd)
    replace(page, "speed: 5}", "speed: 5}, script: [[hit Rat 1, hit Rat 1]]")
    expect(balance).to_contain_text("The files have changed since")
    balance.get_by_label("Compare with the saved files").uncheck()
    button(page, "Simulate").click()
    expect(balance).to_contain_text("20 of the fights failed")
    expect(balance.frame_locator("iframe").locator("body")).to_contain_text("Rat 30")

    button(page, "Discard edits").click()
    balance.get_by_label("Fights").fill("1000000")
    button(page, "Simulate").click()
    expect(balance).to_contain_text(re.compile(r"[1-9][\d,]* of 1,000,000"))
    button(page, "Stop").click()
    expect(balance).to_contain_text("covers only what was done" if way == "server" else "It was stopped")


def every_view_fits_a_phone_and_has_labels(page):
    page.set_viewport_size(PHONE)
    show(page, "Edit")
    for name in ("Timeline", "Play", "Balance", "Playtest", "Tests", "Reference"):
        page.keyboard.press("ArrowRight")
        expect(view(page, name)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        unnamed = re.findall(
            r"- (?:button|textbox|combobox|spinbutton|checkbox|tab)(?! \")\b.*", page.locator("body").aria_snapshot()
        )
        assert unnamed == []
    reference = view(page, "Reference").frame_locator("iframe")
    reference.get_by_role("link", name="Actions").click()
    expect(reference.locator(":target")).to_contain_text("A blow never misses")
    expect(reference.locator(":target")).to_be_in_viewport()


def a_bundled_file_is_only_read(page):
    """`atb-skirmish` extends the bundled `atb`, whatever the user has under that name."""
    skirmish = (
        "rules: atb-skirmish\ncombatants: [{name: A, stats: {initiative: 3}}, {name: B, stats: {initiative: 2}}]\n"
    )
    import_files(page, {"atb.rules": b"not rules at all", "skirmish.yaml": skirmish.encode()})
    show(page, "Edit")
    button(page, "atb-skirmish.rules").click()
    expect(mistakes(page)).to_contain_text("No mistakes")
    expect(editor(page)).to_have_attribute("aria-readonly", "true")
