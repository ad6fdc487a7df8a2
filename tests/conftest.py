"""What every test shares."""

import signal
from pathlib import Path

import pytest
from click.testing import CliRunner

from turnwright.frontends.cli import main

# A shell starts background jobs with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The browser's tests are the longest. At the end, one process would sit idle while the other finished them."""
    items.sort(key=lambda item: "browser" not in item.fixturenames)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder, which is the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


@pytest.fixture
def cli(folder):
    """Runs `turnwright` in this process. What would be a traceback fails the test."""

    def run(*arguments, status=0, **settings):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **settings)
        assert result.exit_code == status, result.output
        return result

    return run
