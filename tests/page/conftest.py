import pytest

from page.ways import Visitor
from support.javascript import built, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(params=["server", "pyodide"])
def visitor(request, browser, tmp_path, tmp_path_factory):
    """`visitor.open(files)` gives a page. Each test runs on both ways, and fails if the page throws an error."""
    files = built(tmp_path_factory, "page" if request.param == "server" else "site")
    (folder := tmp_path / "campaign").mkdir()
    with Visitor(browser, request.param, files, folder) as made:
        yield made
    assert made.errors == []
