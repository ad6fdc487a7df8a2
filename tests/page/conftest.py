import pytest

from page.ways import WAYS, Visitor
from support.javascript import built, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(params=WAYS)
def visitor(request, browser, tmp_path, tmp_path_factory):
    """`visitor.open(files)` gives a page. A test runs on both ways unless it names one, and fails on a page's error."""
    files = built(tmp_path_factory, "page" if request.param == "server" else "site")
    (folder := tmp_path / "campaign").mkdir()
    with Visitor(browser, request.param, files, folder) as made:
        yield made
    assert made.errors == []
