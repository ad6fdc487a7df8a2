"""The engine in Chromium's workers, against the same engine in this Python."""

import json
import shutil
from base64 import b64encode

import pytest
from playwright.sync_api import expect

import turnwright
from support.javascript import PlainHost, chromium, hosted
from turnwright.frontends.protocol.methods import Methods

PATIENCE = 120_000
SKIRMISH = {"encounter": "atb-skirmish", "seed": 3}


class LabellingHost(PlainHost):
    """Like some real hosts, it has the browser unpack a `.gz` file. It does so for one, so both ways are tried."""

    def end_headers(self):
        if self.path.endswith("stdlib.zip.gz"):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def address(project):
    with hosted(project, LabellingHost) as served:
        yield served


@pytest.fixture(scope="module")
def page(browser, project, tmp_path_factory):
    """One file that holds everything, opened with the network off. Its `engine` has started."""
    package, path = project / "node_modules/turnwright", tmp_path_factory.mktemp("page") / "whole.html"
    assets = "".join(
        f'<script type="application/gzip" data-asset="{each.name}">{b64encode(each.read_bytes()).decode()}</script>'
        for each in package.glob("engine/*.gz")
    )
    code = (package / "browser.js").read_text("utf-8")
    code += "window.steps = []; const onProgress = it => steps.push(it);"
    code += "window.started = startEngine({assets: assetsInPage, onProgress, workbench: true})"
    path.write_text(f'<!doctype html><meta charset="utf-8">{assets}<script type="module">{code}</script>', "utf-8")
    with browser.new_context(offline=True) as context:
        opened = context.new_page()
        opened.goto(path.as_uri(), timeout=PATIENCE)
        opened.evaluate("async () => { window.engine = await started }")
        yield opened


def call(page, method, **params):
    """As JSON text, since Playwright is slow to pass large objects."""
    script = "async ([method, params]) => JSON.stringify(await engine.call(method, params))"
    return parsed(page.evaluate(script, [method, params]))


def here(method, **params):
    return parsed(json.dumps(Methods()(method, params)))


def parsed(text):
    """Another Python's mathematics may differ in the last digit."""
    return json.loads(text, parse_float=lambda number: round(float(number), 9))


# Each process that takes a test of `page` must start an engine, so these are few and broad.
def test_every_sample_gives_the_events_of_the_command_line(page, cli):
    fractions = [each["fraction"] for each in page.evaluate("steps")]
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1)
    for sample in turnwright.bundled_rulesets():
        printed = cli("run", sample.name, "--seed", 5, "--format", "json").stdout
        events = call(page, "encounter.run", encounter=sample.name, seed=5)["events"]
        assert events == [parsed(line) for line in printed.splitlines()], sample.name


def test_play_is_as_in_cpython(page):
    for format in ("text", "markdown", "svg", "html"):
        params = {"encounter": "atb", "seed": 1, "format": format}
        assert call(page, "encounter.run", **params) == here("encounter.run", **params)
    update = call(page, "combat.start", encounter="atb", seed=1)
    assert update["prompt"] == here("combat.start", encounter="atb", seed=1)["prompt"]
    save = call(page, "combat.dumps", combat=update["combat"])["text"]
    assert call(page, "combat.loads", text=save)["prompt"] == update["prompt"]
    refusal = page.evaluate(
        "combat => engine.call('combat.do', {combat, command: 'fly'}).catch(it => [it.name, it.code, it.diagnostics])",
        update["combat"],
    )
    assert refusal[:2] == ["TurnwrightError", 2] and "`fly`" in refusal[2][0]["message"]
    damaged = "text => engine.call('combat.loads', {text}).catch(it => it.code)"
    assert page.evaluate(damaged, '{"a":' * 100_000) == 1
    assert call(page, "gallery.list")
    unseeded = {"rules": "atb", "combatants": [{"name": "Ayla", "stats": {"initiative": 6}}]}
    starts = [call(page, "combat.start", encounter=unseeded)["combat"] for _ in range(2)]
    assert len({call(page, "combat.describe", combat=each)["seed"] for each in starts}) == 2


def test_several_workers_give_cpythons_figures_and_stop_without_harm_to_a_combat(page):
    combat = call(page, "combat.start", **SKIRMISH)["combat"]
    files = {"house.rules": 'language 1\nruleset "House" extends atb-skirmish\n'}
    study = {**SKIRMISH, "rules": "house.rules", "files": files, "fights": 40}
    assert call(page, "encounter.simulate", **study, jobs=2) == here("encounter.simulate", **study, jobs=1)
    main, *apart = page.workers
    assert len(apart) == 3  # One leads, and two play.

    page.evaluate(
        """params => {
            window.stopper = new AbortController();
            const options = {signal: stopper.signal, onProgress: it => window.progress = it};
            window.outcome = engine.call("encounter.simulate", params, options).catch(it => it.name);
        }""",
        {**SKIRMISH, "fights": 1_000_000, "jobs": 2},
    )
    page.wait_for_function("window.progress?.done > 0 && progress.total == 1e6", timeout=PATIENCE)
    assert call(page, "combat.auto", combat=combat)["revision"] == 1
    assert page.evaluate("() => { stopper.abort(); return outcome }") == "AbortError"
    while len(page.workers) > 1:
        page.wait_for_timeout(50)
    assert page.workers == [main]
    assert call(page, "combat.auto", combat=combat)["revision"] == 2


def test_the_tracker_plays_and_keeps_names_as_text(browser, address):
    name = "<img src=x>"
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        tracker = context.new_page()
        tracker.goto(address)
        encounter = tracker.get_by_label("Encounter")
        encounter.fill(encounter.input_value().replace("Brom", f'"{name}"'))
        tracker.get_by_role("button", name="Start").click()
        for command, place, shown in (("fly", "#problem", "`fly`"), (f"attack {name}", "#prompt", name)):
            tracker.get_by_label("Command").fill(command)
            tracker.get_by_role("button", name="Do", exact=True).click()
            expect(tracker.locator(place)).to_contain_text(shown, timeout=PATIENCE)
        tracker.get_by_role("button", name="Undo").click()
        expect(tracker.locator("#prompt")).to_have_text("Ayla's turn", timeout=PATIENCE)
        assert tracker.locator("img").count() == 0
        assert all(url.removeprefix("blob:").startswith(address) for url in requests)


@pytest.mark.parametrize(("content", "said"), [(None, "could not be fetched (404)"), (b"<html>", "engine has stopped")])
def test_a_missing_or_damaged_file_is_reported(browser, project, tmp_path, content, said):
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    wasm = tmp_path / "node_modules/turnwright/engine/python.wasm.gz"
    wasm.write_bytes(content) if content else wasm.unlink()
    with hosted(tmp_path) as address, browser.new_page() as tracker:
        tracker.goto(address)
        expect(tracker.get_by_role("alert")).to_contain_text(said, timeout=PATIENCE)
