"""The static site, in a subfolder of a plain host."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from page.ways import LAPTOP, PATIENCE, editor, editor_text, replace, show
from support.javascript import built, counting_host, hosted, play_a_move

KEPT = "navigator.serviceWorker.ready.then(() => null)"
UPDATED = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) await new Promise((then) => (worker.onstatechange = then));
}"""


@pytest.fixture
def site(tmp_path, tmp_path_factory):
    return shutil.copytree(built(tmp_path_factory, "site"), tmp_path / "games/turnwright")


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def test_one_visit_of_at_most_9_mb_is_enough_to_play_offline(page, site, tmp_path):
    asked, sizes = [], []
    page.context.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
    with hosted(tmp_path, counting_host(sizes)) as host:
        address = f"{host}games/turnwright/"
        page.goto(address)
        page.evaluate(KEPT)
    assert 5e6 < sum(sizes) <= 9e6
    page.reload()
    show(page, "Play")
    play_a_move(page)
    assert [url for url in asked if not url.startswith((host, "data:"))] == []

    # Its policy would refuse even if the page did ask.
    with hosted(tmp_path, counting_host(elsewhere := [])) as other:
        assert page.evaluate("url => fetch(url, { mode: 'no-cors' }).then(() => false, () => true)", other)
    assert elsewhere == []


def deploy_next_version(site):
    (old,) = site.glob("*-page.js")
    new = old.rename(site / "0123456789ab-page.js")
    new.write_text(new.read_text("utf-8") + ";window.version = 2", "utf-8")
    for file in (site / "index.html", site / "service-worker.js"):
        file.write_text(file.read_text("utf-8").replace(old.name, new.name), "utf-8")


def test_a_new_version_takes_over_and_keeps_the_visitors_work(page, site, tmp_path):
    with hosted(tmp_path, counting_host([])) as host:
        page.goto(f"{host}games/turnwright/index.html")
        replace(page, "language 1", "language 1 # mine")
        page.evaluate(KEPT)
        deploy_next_version(site)
        page.reload()
        assert page.evaluate("window.version") == 2
        page.evaluate(UPDATED)
    page.reload()
    assert page.evaluate("window.version") == 2
    assert "language 1 # mine" in editor_text(page)
    kept = page.evaluate("async () => (await (await caches.open((await caches.keys())[0])).keys()).length")
    assert kept == len(list(site.iterdir())) - 1  # The browser itself keeps the service worker.


def test_the_rules_can_be_edited_before_python_has_arrived(page, site):
    page.route("**/*.gz", lambda _: None)
    with hosted(site) as address:
        page.goto(address)
        replace(page, "language 1", "language 1 # early")
        expect(editor(page)).to_contain_text("# early")
        expect(page.get_by_role("progressbar")).to_be_visible()


def test_it_has_the_licences_of_what_it_holds(site):
    covered = re.findall(r"^(\S+).*\n=+$", (site / "LICENSES.txt").read_text("utf-8"), re.MULTILINE)
    assert {"Turnwright", "preact", "@codemirror/view", "Pyodide", "lark", "rpds-py"} <= set(covered)
