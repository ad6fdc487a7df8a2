"""`turnwright publish`: what goes into the file, and playing it with the network off."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from page.ways import LAPTOP, button, editor, notices, replace
from support.javascript import built, play_a_move
from turnwright import bundled, load_encounter
from turnwright.frontends.cli import main
from turnwright.frontends.web import publishing

MARKUP = "</script><script>window.ran = 1</script><!--<script>{{fight}}"
KEPT_FIGHTS = """async () => {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  return Promise.all((await indexedDB.databases()).map(async ({ name }) => {
    const store = (await result(indexedDB.open(name))).transaction("kept").objectStore("kept");
    return result(store.count(IDBKeyRange.bound("fight/", "fight0")));
  }));
}"""


@pytest.fixture(autouse=True)
def campaign(tmp_path, monkeypatch):
    (folder := tmp_path / "private-campaign").mkdir()
    monkeypatch.chdir(folder)
    (template := tmp_path / "template.html").write_text('<title>{{title}}</title><script id="fight">{{fight}}</script>')
    monkeypatch.setattr(publishing, "published_template", lambda: template)
    return folder


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def publish(*arguments):
    return CliRunner().invoke(main, ["publish", *arguments, "-o", "fight.html"], catch_exceptions=False)


def published(*arguments):
    result = publish(*arguments)
    assert result.exit_code == 0, result.output
    assert "secrets" in result.output
    return json.loads(re.search(r'id="fight">(.*?)</script>', Path("fight.html").read_text("utf-8"))[1])


def unpacked(bundle):
    write({f"../elsewhere/{name}": text for name, text in bundle["files"].items()})
    return load_encounter(f"../elsewhere/{bundle['encounter']}", within="../elsewhere")


def house_rules(parent):
    return f'language 1\nruleset "House" extends {parent}\n'


def test_it_holds_just_the_files_that_are_used_and_none_of_their_paths(campaign):
    write(
        {
            "fights/ambush.yaml": f"rules: {campaign}/house\nseed: 4\ninclude: [../.heroes/party.yaml, party.yaml]\n"
            f"bestiary: {campaign}/beasts.csv\ncombatants: [{{from: Wolf, side: beasts}}]\n",
            ".heroes/party.yaml": f"rules: {campaign}/house\ncombatants: [{{name: Ayla, side: heroes}}]\n",
            "fights/party.yaml": "combatants: [{name: Bren, side: heroes}]\n",
            "beasts.csv": "name,hp\nWolf,7\n",
            "house.rules": house_rules(f'"{campaign}/old/d20-initiative.rules"'),
            "old/d20-initiative.rules": house_rules("d20-initiative"),
            "fights/unused.yaml": "combatants: [{name: Traitor}]\n",
        }
    )
    bundle = published("fights/ambush")
    names = {"ambush.yaml", "party.yaml", "party-2.yaml", "beasts.csv", "house.rules", "d20-initiative-2.rules"}
    assert set(bundle["files"]) == names
    assert not re.search("private-campaign|heroes/|Traitor", Path("fight.html").read_text("utf-8"))
    kinds = [[type(each) for each in it.run()] for it in (unpacked(bundle), load_encounter("fights/ambush"))]
    assert kinds[0] == kinds[1]


def test_flags_are_written_into_the_copy():
    write({"mine/house.rules": house_rules("atb")})
    copy = unpacked(published("atb", "--rules", "mine/house", "--set", "halves=up", "--seed", "9"))
    assert (copy.rules.title, copy.rules.options["halves"], copy.file.seed) == ("House", "up", 9)


@pytest.mark.parametrize("name", ["atb", "beats"])
def test_a_sample_goes_as_it_is(name):
    assert published(name)["files"] == {f"{name}.yaml": bundled.examples()[name].read_text("utf-8")}


def test_it_replaces_only_its_own_file():
    published("atb")
    assert published("beats")["encounter"] == "beats.yaml"
    write({"fight.html": "<p>My notes"})
    assert "[will-not-overwrite]" in publish("atb").output
    assert Path("fight.html").read_text() == "<p>My notes"


def test_an_encounter_with_a_mistake_is_not_published():
    write({"bad.yaml": "rules: atb\ncombatants: [{name: Ayla, stats: {sped: 3}}]\n"})
    assert publish("bad").exit_code == 1
    assert not Path("fight.html").exists()


def test_it_plays_from_a_file_with_the_network_off_and_text_stays_text(browser, tmp_path_factory, monkeypatch):
    template = built(tmp_path_factory, "published") / "template.html"
    monkeypatch.setattr(publishing, "published_template", lambda: template)
    title = f"</title>{MARKUP}"
    write(
        {
            "house.rules": f"{house_rules('atb')}# {MARKUP}\n",
            "duel.yaml": f"title: '{title}'\nrules: house\n"
            "combatants: [{name: Ayla, stats: {initiative: 9}}, {name: Bren, stats: {initiative: 7}}]\n",
        }
    )
    assert published("duel", "--seed", "1")["files"]["house.rules"] == Path("house.rules").read_text()
    with browser.new_context(offline=True, viewport=LAPTOP) as context:
        asked, errors = [], []
        context.on("request", lambda request: asked.append(request.url.partition(":")[0]))
        context.on("weberror", lambda error: errors.append(error.error))
        page = context.new_page()
        page.goto(Path("fight.html").absolute().as_uri())
        expect(page.get_by_title("The rules reference").content_frame.locator("h1")).to_have_text("House")
        play_a_move(page)
        assert (page.title(), page.evaluate("window.ran"), errors) == (title, None, [])
        assert asked.count("file") == 1
        publishing_again_keeps_the_fight_and_the_edits(page)
    assert set(asked) <= {"file", "data", "blob"}


def publishing_again_keeps_the_fight_and_the_edits(page):
    button(page, "Files").click()
    button(page, "house.rules").click()
    replace(page, '"House"', '"Ours"')
    expect(page.get_by_text("The rules now differ")).to_be_visible()
    write({"house.rules": f"{house_rules('atb')}# Second thoughts\n"})
    published("duel", "--seed", "1")
    page.add_init_script("window.Worker = class { postMessage() {} addEventListener() {} }")  # Python takes seconds.
    page.reload()
    expect(notices(page)).to_contain_text("your version is now house-2.rules")
    button(page, "Files").click()
    button(page, "house.rules").click()
    expect(editor(page)).to_contain_text("Second thoughts")
    assert page.evaluate(KEPT_FIGHTS) == [1]
