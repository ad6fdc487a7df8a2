"""Nothing is lost: files, tabs, links, a lost engine, and a store that fails."""

import base64
import json
import zlib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from frontends.web.duel import ENCOUNTER, RULES
from page.ways import button, editor, editor_text, import_files, notices, replace, save, show

FROM_WINDOWS = "\ufeff" + RULES.replace("\n", "\r\n")
FILES = {
    "duel.rules": FROM_WINDOWS,
    "duel.yaml": ENCOUNTER + "  - {from: Rat, side: foes}\nbestiary: vermin.csv\n",
    "vermin.csv": "name,speed\r\nRat,1\r\n",
}
NO_STORAGE = """for (const name of ['indexedDB', 'sessionStorage'])
  Object.defineProperty(window, name, { get() { throw new DOMException('refused', 'SecurityError'); } });
  delete Navigator.prototype.locks;"""
# As a browser does it: the request is taken, and then its transaction is aborted.
FILL_THE_STORE = """() => {
  window.commit = IDBTransaction.prototype.commit;
  IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
}"""


def test_nothing_is_lost(visitor):
    page = visitor.open(FILES)
    expect(page.locator(".picture")).to_contain_text("Rat")
    a_file_keeps_its_line_endings(visitor, page)
    tabs_keep_their_own_edits(visitor, page)
    files_are_dropped_and_renamed_with_undo(page)
    a_link_replaces_nothing(visitor, page)
    the_page_outlives_its_engine(visitor, page)
    a_failing_store_is_told_of(visitor, page)


def downloaded(page, path):
    button(page, "Files").click()
    with page.expect_download() as download:
        button(page, f"Download {path}").click()
    page.keyboard.press("Escape")
    return Path(download.value.path()).read_bytes().decode()


def a_file_keeps_its_line_endings(visitor, page):
    replace(page, '"Duel"', '"Feud"')
    wanted = FROM_WINDOWS.replace("Duel", "Feud")
    assert downloaded(page, "duel.rules") == wanted
    page.keyboard.press("Control+s")
    expect(button(page, "Saved")).to_be_visible()
    assert downloaded(page, "duel.rules") == wanted
    if visitor.way == "server":
        assert (visitor.folder / "duel.rules").read_bytes().decode() == wanted


def open_file(page, path):
    button(page, "Files").click()
    page.get_by_role("dialog").get_by_role("button", name=path).first.click()
    expect(editor(page)).to_have_attribute("aria-label", f"Text of {path}")


def tabs_keep_their_own_edits(visitor, page):
    """In Pyodide the other tabs have no Python, so this also shows that the editor does not wait for it."""
    replace(page, '"Feud"', '"First tab"')
    other = visitor.new_tab(python=False)
    open_file(other, "duel.rules")
    replace(other, '"Feud"', '"Second tab"')
    other.reload()
    expect(editor(other)).to_contain_text("Second tab")
    other.close()
    page.wait_for_function("async () => (await navigator.locks.query()).held.length === 1")
    heir = visitor.new_tab(python=False)
    expect(editor(heir)).to_contain_text("Second tab")
    save(heir)
    heir.close()

    expect(editor(page)).to_contain_text("First tab")
    button(page, "Save").click()
    button(page, "Keep both").click()
    expect(editor(page)).to_contain_text("Second tab")
    assert downloaded(page, "duel-2.rules") == FROM_WINDOWS.replace("Duel", "First tab")

    replace(page, "Second tab", "Regretted")
    button(page, "Discard edits").click()
    expect(editor(page)).to_contain_text("Second tab")
    button(page, "Undo").click()
    expect(editor(page)).to_contain_text("Regretted")


def answer(page, question, label):
    page.get_by_role("dialog").filter(has_text=question).get_by_role("button", name=label, exact=True).click()


def files_are_dropped_and_renamed_with_undo(page):
    button(page, "Files").click()
    button(page, "Rename duel.rules").click()
    page.get_by_label("File's name").fill("../out.rules")
    page.keyboard.press("Enter")
    expect(notices(page)).to_contain_text("cannot be a file's name")
    page.get_by_label("File's name").fill("feud.rules")
    page.keyboard.press("Enter")
    answer(page, "That saves duel.yaml", "Rename")
    expect(notices(page)).to_contain_text("duel.rules is now feud.rules")
    button(page, "Drop vermin.csv").click()
    answer(page, "A name in duel.yaml", "Delete")
    expect(button(page, "Drop vermin.csv")).to_have_count(0)
    notices(page).locator(".notice", has_text="vermin.csv").get_by_role("button", name="Undo").click()
    expect(button(page, "Drop vermin.csv")).to_be_visible()

    button(page, "Gallery").click()
    button(page, "Extend popcorn").click()
    expect(editor(page)).to_contain_text("extends popcorn")
    button(page, "Files").click()
    for path in ("my-popcorn.yaml", "my-popcorn.rules"):
        button(page, f"Drop {path}").click()
        expect(button(page, f"Drop {path}")).to_have_count(0)
    page.keyboard.press("Escape")
    assert downloaded(page, "vermin.csv") == FILES["vermin.csv"]

    import_files(page, {f"latin-{number}.csv": "é".encode("latin-1") for number in range(3)})
    expect(notices(page)).to_contain_text("latin-2.csv is not UTF-8")
    expect(notices(page)).to_contain_text("my-popcorn.yaml is dropped")
    for dismiss in reversed(button(page, "Dismiss").element_handles()):
        dismiss.dispatch_event("click")
    open_file(page, "duel.yaml")
    expect(editor(page)).to_contain_text("rules: feud.rules")
    page.get_by_role("button", name="feud.rules").click()
    expect(editor(page)).to_contain_text("Regretted")


def fragment(bundle):
    return "#share=" + base64.urlsafe_b64encode(zlib.compress(json.dumps(bundle).encode())).decode().rstrip("=")


def a_link_replaces_nothing(visitor, page):
    button(page, "Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("vermin.csv")
    link = page.get_by_label("Link").input_value()
    page.keyboard.press("Escape")
    replace(page, "Regretted", "Mine")

    for address, complaint in [
        (link[:-40], "damaged or was cut short"),
        (fragment({"encounter": "a.yaml", "files": {"a.yaml": "#" * 50_000_000}}), "at most 50 files and a megabyte"),
        (fragment({"encounter": "a.yaml", "files": {"a.yaml": "", "../feud.rules": ""}}), "cannot be a file's name"),
        (fragment({"encounter": "a.yaml", "files": {"a.yaml": "", "A.yaml": ""}}), "two files called A.yaml"),
        (fragment({"encounter": "a.yaml", "files": {"a.yaml": "", "b/c/d.csv": ""}}), "at most one folder apart"),
    ]:
        page.evaluate("address => location.assign(address)", address)
        expect(notices(page)).to_contain_text(complaint)

    page.goto(link)
    expect(editor(page)).to_have_attribute("aria-label", "Text of shared/feud.rules")
    expect(page.locator(".picture")).to_contain_text("Regretted")
    assert "#" not in page.url
    button(page, "Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("shared/vermin.csv")
    assert page.get_by_label("Link").input_value() == link
    page.keyboard.press("Escape")
    open_file(page, "feud.rules")
    assert '"Mine"' in editor_text(page)


def the_page_outlives_its_engine(visitor, page):
    expect(page.locator(".picture")).to_contain_text("Mine")
    visitor.lose_engine(page)
    replace(page, "Mine", "Afterwards")
    expect(page.locator(".picture")).to_contain_text("Afterwards")
    save(page)


def a_failing_store_is_told_of(visitor, page):
    warning = "storage is full or refused"
    page.evaluate(FILL_THE_STORE)
    replace(page, "Afterwards", "No room")
    expect(page.get_by_text(warning)).to_be_visible()
    page.evaluate("() => { IDBTransaction.prototype.commit = window.commit; }")
    replace(page, "No room", "Room again")
    expect(page.get_by_text(warning)).to_have_count(0)

    visitor.context.add_init_script(NO_STORAGE)
    refused = visitor.new_tab(python=False)
    expect(refused.get_by_text(warning)).to_be_visible()
    replace(refused, "language 1", "language 1 # typed")
    expect(button(refused, "Save")).to_be_visible()


@pytest.mark.parametrize("visitor", ["server"], indirect=True)
def test_files_on_the_disk_are_renamed_with_what_uses_them_in_mind(visitor):
    def rename(old, new):
        button(page, f"Rename {old}").click()
        page.get_by_label("File's name").fill(new)
        page.keyboard.press("Enter")

    under_atb, child = ENCOUNTER.replace("duel.rules", "atb"), 'language 1\nruleset "Child" extends atb\n'
    files = {"atb.rules": RULES, "atb.yaml": under_atb, "b.yaml": under_atb, "child.rules": child}
    files |= {"slip.rules": f"{child}action {{", "stranger.rules": f"{RULES}# Nothing like atb."}
    page = visitor.open(files | {"rats.csv": FILES["vermin.csv"], "typo.yaml": "bestiary: rats.csv\ncombatants: ["})
    expect(page.locator(".picture")).to_contain_text("Duel")
    show(page, "Play")
    button(page, "Fight…").click()
    page.get_by_label("The save's name").fill("night.json")
    page.keyboard.press("Enter")
    expect(notices(page)).to_contain_text("night.save.json")

    button(page, "Files").click()
    button(page, "Drop rats.csv").click()
    answer(page, "A name in typo.yaml", "Cancel")
    rename("atb.rules", "house.rules")
    question = "That saves atb.yaml and b.yaml, with any other edits. A name in child.rules and slip.rules may"
    answer(page, question, "Rename")
    expect(notices(page)).to_contain_text("is now house.rules")
    assert (visitor.folder / "b.yaml").read_text("utf-8") == ENCOUNTER.replace("duel.rules", "house.rules")
    rename("b.yaml", "a/b/c/b.yaml")
    expect(notices(page)).to_contain_text("more than 2 folders down")
    rename("b.yaml", "act/b.yaml")
    answer(page, "A name in b.yaml", "Cancel")
    page.keyboard.press("Escape")

    replace(page, '"Duel"', '"Mine"')
    (visitor.folder / "house.rules").unlink()
    button(page, "Files").click()
    rename("house.rules", "safe.rules")
    answer(page, "written into atb.yaml and b.yaml", "Rename")
    expect(notices(page)).to_contain_text("is now safe.rules")
    page.keyboard.press("Escape")
    save(page)
    assert '"Mine"' in (visitor.folder / "safe.rules").read_text("utf-8")


@pytest.mark.parametrize("visitor", ["server"], indirect=True)
def test_without_locks_each_visit_goes_on_from_the_last(visitor):
    visitor.context.add_init_script(
        "delete Navigator.prototype.locks; window.asked = 0;"
        "if (navigator.storage) navigator.storage.persist = async () => ++window.asked"
    )
    first = visitor.open({"duel.rules": RULES, "duel.yaml": ENCOUNTER})
    expect(editor(first)).to_contain_text("Duel")
    assert first.evaluate("asked") == 0
    replace(first, '"Duel"', '"One"')
    expect(first.locator(".picture")).to_contain_text("One")
    assert first.evaluate("asked") == 1
    first.close()
    second = visitor.new_tab()
    replace(second, '"One"', '"Two"')
    save(second)
    expect(second.locator(".picture")).to_contain_text("Two")
    second.close()
    expect(editor(visitor.new_tab())).to_contain_text('"Two"')


@pytest.mark.parametrize("visitor", ["server"], indirect=True)
def test_what_the_first_release_kept_in_the_browser_is_recovered(visitor):
    fight = (Path(__file__).parents[1] / "compatibility/0.1.0/saves/a-bag-half-drawn.json").read_text("utf-8")
    drafts = {
        "duel.rules": {"name": "duel.rules", "text": RULES + "# more", "original": RULES, "on_disk": True},
        "duel.yaml": {"name": "duel.yaml", "text": ENCOUNTER, "original": ENCOUNTER, "on_disk": True},
    }
    page = visitor.open({"duel.rules": RULES, "duel.yaml": ENCOUNTER})
    kept = [f"turnwright {visitor.folder.resolve()}", json.dumps({"desk": {"drafts": drafts}, "fight": fight})]
    page.evaluate("kept => localStorage.setItem(...kept)", kept)
    page.evaluate("([key, work]) => sessionStorage.setItem(key, work.replace('# more', '# in this tab'))", kept)
    page.reload()
    expect(notices(page)).to_contain_text("recovered-2")
    for folder, edit in [("recovered", "# in this tab"), ("recovered-2", "# more")]:
        recovered = {each.name: each.read_text("utf-8") for each in (visitor.folder / folder).iterdir()}
        assert recovered == {"duel.rules": RULES + edit, "duel.yaml": ENCOUNTER, "fight.save.json": fight}
    assert (visitor.folder / "duel.rules").read_text("utf-8") == RULES
