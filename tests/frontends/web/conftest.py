import pytest

from frontends.web.driving import workbench


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server for every test: its folder and its address."""
    folder = tmp_path_factory.mktemp("web") / "campaign"
    folder.mkdir()
    # Workers start in this folder, and every test would fail if they imported this in place of the library.
    (folder / "lark.py").write_text("raise SystemExit")
    with workbench(folder) as address:
        yield folder, address


@pytest.fixture
def address(served):
    return served[1]
