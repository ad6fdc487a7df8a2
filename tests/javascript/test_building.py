"""Building the page into the user's cache, with no Node.js on the PATH."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from turnwright import TurnwrightError
from turnwright.frontends.web import building, page_sources


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("PATH", "")
    return tmp_path / "cache/web"


def test_two_at_once_build_once_and_a_changed_source_is_built_again(cache, tmp_path, monkeypatch, capsys):
    files = page_sources.sources()
    files["web/src/entries/local.ts"] = entry = tmp_path / "local.ts"
    entry.write_text(page_sources.sources()["web/src/entries/local.ts"].read_text())
    for module in (building, page_sources):
        monkeypatch.setattr(module, "sources", lambda: dict(files))

    with ThreadPoolExecutor() as pool:
        (first,) = set(pool.map(building.built_in_cache, ["page", "page"]))
    assert capsys.readouterr().err.count("Building the page") == 1
    assert "/engine" in (first / "page.js").read_text("utf-8")
    installed = {each.name for each in cache.glob("*/web/node_modules/*")}
    assert "preact" in installed
    assert not installed & {"pyodide", "typescript", "eslint", "prettier"}

    entry.write_text("console.log('changed')")
    assert "changed" in (building.built_in_cache("page") / "page.js").read_text("utf-8")
    assert "Downloading" not in capsys.readouterr().err


def test_an_interrupted_build_leaves_nothing_that_passes_for_a_page(cache, monkeypatch):
    def interrupted(_target, out):
        (out / "index.html").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(building, "_bundle", interrupted)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            building.built_in_cache("page")
    assert not list(cache.glob("page-*"))


def test_with_no_network_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
    with pytest.raises(TurnwrightError) as raised:
        building.built_in_cache("page")
    (diagnostic,) = raised.value.diagnostics
    assert "could not be downloaded" in diagnostic.message
    assert "needs the network" in diagnostic.help
