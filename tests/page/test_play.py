"""The Play view. The scenarios are long, since each start of Pyodide takes seconds."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from frontends.web.duel import ENCOUNTER, RULES
from page.ways import PHONE, replace, show, usually_on
from turnwright import Combat, load_encounter

CROWD = """\
rules: d20-initiative
seed: 3
bestiary: kinds.csv
combatants:
  - {name: <b>Ayla, side: heroes, stats: {initiative: 40}}
  - {from: Goblin, count: 13, side: monsters}
"""
KINDS = "name,hp\nGoblin,7\nCave Troll,40\n"


class Table:
    """Each step waits until the page has had its answer."""

    def __init__(self, page):
        show(page, "Play")
        self.page, self.view = page, page.get_by_role("region", name="Play", exact=True)
        self.asked = self.view.locator("#play-asked")
        self.reply = self.view.get_by_role("status", name="Reply")
        self.timeline = self.view.get_by_role("list", name="Latest events")
        self.box = self.view.get_by_role("combobox", name="Command")

    def button(self, name):
        return self.view.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def settle(self):
        expect(self.view).to_have_attribute("aria-busy", "false")

    def enter(self, line):
        self.box.fill(line)
        self.box.press("Enter")
        self.settle()

    def row(self, name):
        return self.view.get_by_role("list", name="Order").locator("> li").filter(has_text=name)

    def expect_hp(self, name, hp):
        expect(self.button(f"{name} hp {hp}. Why?")).to_be_attached()

    def rule(self, title, **blanks):
        sheet = self.view.get_by_role("dialog")
        sheet.get_by_role("combobox", name="Ruling").select_option(title)
        for label, text in blanks.items():
            blank = sheet.locator(f"[name={label}]")
            blank.select_option(text) if blank.evaluate("it => it.tagName") == "SELECT" else blank.fill(text)
        self.press(title)

    def open_file(self, text):
        chosen = {"name": "sent.save.json", "mimeType": "application/json", "buffer": text.encode()}
        self.view.locator("input[type=file]").set_input_files(chosen)

    def downloaded(self, name):
        with self.page.expect_download() as download:
            self.press("Fight…", name)
        return download.value.suggested_filename, Path(download.value.path()).read_text("utf-8")


@usually_on("server")
def test_a_crowd_is_run_from_a_phone(visitor):
    page = visitor.open({"crowd.yaml": CROWD, "kinds.csv": KINDS}, PHONE)
    table = Table(page)
    table.press("Autopilot for monsters", "Real dice")
    expect(table.button("Real dice")).to_have_attribute("aria-pressed", "true")
    expect(table.row("Goblin 13")).to_contain_text("auto")
    expect(table.asked).to_have_text("<b>Ayla's turn")

    # An action, a target from the crowd, and the dice, all in reach.
    table.press("attack… 1 action")
    expect(table.button("Back")).to_be_in_viewport(ratio=1)
    table.view.get_by_label("Find a choice").fill("12")
    page.keyboard.press("Enter")
    expect(table.asked).to_contain_text("roll 1d20 for attack on Goblin 12")
    expect(table.view.get_by_label("A number, 1 to 20")).to_be_focused()
    page.keyboard.type("21\n")
    expect(table.reply).to_contain_text("from 1 to 20")
    table.row("Ayla").get_by_role("button").first.click()
    table.view.get_by_role("combobox", name="Ruling").select_option("Cancel an action")
    expect(table.view.get_by_role("dialog")).to_contain_text("nothing to cancel")
    table.press("Close", "19", "2")
    expect(table.timeline).to_contain_text("1d20 = 19")
    expect(table.view.get_by_role("status", name="News")).to_contain_text("Goblin 12 hp 7 →")
    expect(table.asked).to_be_in_viewport(ratio=1)

    table.press("move… 1+ movement")
    table.view.get_by_role("spinbutton").fill("31")
    table.press("move")
    expect(table.reply).to_contain_text("31")
    table.view.get_by_role("spinbutton").fill("9")
    table.press("More feet", "move")
    expect(table.row("Ayla")).to_contain_text("movement 20")

    # Rulings, from menus.
    table.row("Goblin 3").get_by_role("button").first.click()
    table.rule("Damage", Amount="lots")
    expect(table.view.get_by_role("dialog")).to_contain_text("lots")
    table.rule("Add a note", Note='looking for "trouble"', Duration="for … rounds", Count="2")
    expect(table.row("Goblin 3")).to_contain_text('looking for "trouble" until round ends')
    expect(table.row("Goblin 3").get_by_role("button").first).to_be_focused()
    table.press("Fight…", "Newcomers and other rulings…")
    table.rule("Join from the bestiary", Kind="Cave Troll", Side="monsters", **{"value-initiative": "1"})
    table.expect_hp("Cave Troll", 40)
    table.press("Fight…", "Autopilot for monsters")
    expect(table.row("Cave Troll")).not_to_contain_text("auto")
    page.keyboard.press("Escape")
    assert "Ayla" in table.downloaded("heroes as a party")[1]

    # The command box, and why.
    table.box.fill("gm damage Cav")
    expect(table.view.get_by_role("option", name="Cave Troll")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.type("5\n")
    table.expect_hp("Cave Troll", 35)
    table.press("Undo", "Cave Troll hp 40. Why?")
    expect(table.reply).to_contain_text("Cave Troll's hp is 40")
    table.press("Why this order?")
    expect(table.reply.get_by_role("button", name="d20-initiative.rules:").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@usually_on("server")
def test_nothing_is_lost(visitor):
    page = visitor.open({"duel.rules": RULES, "duel.yaml": ENCOUNTER})
    table = Table(page)
    table.press("hit Brom 2 stamina")
    expect(table.button("End turn")).to_be_focused()
    # The second half of a double click comes once the next prompt is there.
    table.press("End turn")
    expect(table.asked).to_have_text("Brom's turn")
    table.button("End turn").dispatch_event("click", {"detail": 2})
    table.press("hit Ayla 2 stamina")

    replace(page, "+ bonus", "+ bonus + 1")
    table.press("Carry on under them")
    expect(table.button("Carry on under them")).to_be_hidden()
    table.press("Fight…", "Save")
    expect(page.get_by_text("Saved duel.save.json")).to_be_visible()
    table.press("End turn")

    page.reload()
    table = Table(page)
    table.press("hit Brom 2 stamina")
    table.expect_hp("Brom", 1)
    visitor.lose_engine(page)
    table.press("Undo")
    table.expect_hp("Brom", 4)
    name, text = table.downloaded("Download")
    assert (name, Combat.loads(text).can_redo) == ("duel.save.json", True)

    table.press("Fight…")
    for damaged, complaint in [(" ", "is empty"), (text[:900], "damaged")]:
        table.open_file(damaged)
        expect(table.reply).to_contain_text(complaint)
    table.press("Restart")
    page.get_by_role("button", name="Cancel").click()
    table.expect_hp("Brom", 4)
    table.press("Fight…")
    table.open_file(load_encounter("priority-brackets").start(1).dumps())
    page.get_by_role("button", name="Save it first").click()

    # A sealed choice is not shown, nor can it be recalled.
    expect(table.asked).to_contain_text("in secret")
    first = table.asked.inner_text()
    table.enter("trick_room")
    expect(table.asked).not_to_have_text(first)
    table.box.press("ArrowUp")
    expect(table.box).not_to_have_value("trick_room")
    assert table.view.text_content().count("trick_room") == table.button("trick_room").count()

    # The fight was saved under its own name, as it last stood.
    table.press("Fight…")
    expect(table.view.get_by_role("button", name="Open duel")).to_have_count(1)
    table.press("Open duel.save.json")
    page.get_by_role("button", name="Discard it").click()
    table.press("Redo")
    table.expect_hp("Brom", 1)


@pytest.mark.parametrize("visitor", ["server"], indirect=True)
def test_a_kept_fight_that_is_damaged_can_be_downloaded_whole(visitor):
    # The first line of whatever is kept as a fight loses its opening brace.
    visitor.context.add_init_script("""const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (value, key) {
        return put.call(this, key.startsWith("fight/") ? value.slice(1) : value, key);
      };""")
    page = visitor.open({"duel.rules": RULES, "duel.yaml": ENCOUNTER})
    Table(page).press("hit Brom 2 stamina", "End turn")
    page.reload()
    table = Table(page)
    expect(table.view).to_contain_text("could not be opened")
    with page.expect_download() as download:
        table.press("Download it")
    _, save = Path(download.value.path()).read_text("utf-8").split("\n", 1)
    assert Combat.loads(save).state.combatants[1].pools["hp"] == 4


@pytest.mark.parametrize("visitor", ["server"], indirect=True)
def test_a_name_in_a_ruling_does_not_run_on_into_the_next_value(visitor):
    rules = RULES + "status hunting(prey in combatants, bounty from 1)\n"
    namesake = "  - {name: Brom 2, side: foes, stats: {speed: 1}}\n"
    table = Table(visitor.open({"duel.rules": rules, "duel.yaml": ENCOUNTER + namesake}))
    table.row("Ayla").get_by_role("button").first.click()
    table.rule("Apply a status", **{"hunting-prey": "Brom", "hunting-bounty": "2"})
    expect(table.timeline).to_contain_text('gm apply Ayla hunting "Brom" 2')
