"""Building what is in web/ once for a whole test run, and serving it to Chromium."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
WEB = ROOT / "web"


def program(name):
    """Its path. Without it a test is skipped, or fails if CI is set."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs `{name}` on the PATH")
    return path


def run(name, *arguments, cwd=WEB):
    done = subprocess.run([program(name), *arguments], cwd=cwd, capture_output=True, encoding="utf-8", timeout=170)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(target, out):
    if not (WEB / "node_modules").exists():
        run("npm", "ci", "--ignore-scripts")
    run("node", "scripts/build.js", target, "--python", sys.executable, "--out", out)


def made_once(tmp_path_factory, name, make):
    """The folder that `make` fills, for every process of this run. `make` must not call this function."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder, mark = shared / name, shared / f"{name}.made"
    # SQLite's lock works on every platform, and goes with a process that is killed.
    with closing(sqlite3.connect(shared / "build.lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not mark.exists():
            folder.mkdir(exist_ok=True)
            make(folder)
            mark.touch()
    return folder


def built(tmp_path_factory, target):
    """What a target of web/scripts/build.js writes. The targets share a cache, so the engine is packed only once.

    `page` is for `turnwright web`, `site` for `hosted`, and `published` for `turnwright publish`.
    """
    return made_once(tmp_path_factory, f"built-{target}", partial(build, target))


class PlainHost(SimpleHTTPRequestHandler):
    """A file host that compresses nothing, and sends no special headers."""

    def log_message(self, *arguments):
        pass


def counting_host(sizes):
    """A plain host that notes each file's size. It forbids caching, so whatever is asked for twice counts twice."""

    class CountingHost(PlainHost):
        def end_headers(self):
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def copyfile(self, source, outputfile):
            sizes.append(os.fstat(source.fileno()).st_size)
            super().copyfile(source, outputfile)

    return CountingHost


@contextmanager
def hosted(folder, handler=PlainHost):
    """The address at which the folder is served."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium():
    """Playwright holds an event loop while it is open, so a fixture that uses this must not outlast its module."""
    path = program("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]) as browser,
    ):
        yield browser


def play_a_move(page):
    undo = page.get_by_role("region", name="Play").get_by_role("button", name="Undo")
    expect(undo).to_be_disabled()
    page.get_by_role("button", name="for me").click()
    expect(undo).to_be_enabled()
