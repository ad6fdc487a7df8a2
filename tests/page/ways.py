"""The page in Chromium, on each of its two ways of reaching the engine."""

import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from frontends.web.driving import workbench
from support.javascript import hosted

LAPTOP, PHONE = {"width": 1400, "height": 900}, {"width": 390, "height": 844}
WAYS = ["server", "pyodide"]
PATIENCE = 90_000  # milliseconds, for a busy machine

expect.set_options(timeout=PATIENCE)


def usually_on(way):
    """For a long sitting, which takes the other way too only if EVERY_WAY is set."""
    return pytest.mark.parametrize("visitor", WAYS if os.environ.get("EVERY_WAY") else [way], indirect=True)


class Visitor(ExitStack):
    """One browser profile. `way` is `server` or `pyodide`, and `built` is the folder of the page or the site."""

    def __init__(self, browser, way, built, folder):
        super().__init__()
        self.way, self.folder, self._built = way, folder, built
        self.address, self.errors = None, []
        self._server = self.enter_context(ExitStack())
        self.context = self.enter_context(browser.new_context(viewport=LAPTOP, service_workers="block"))
        self.context.set_default_timeout(PATIENCE)
        self.context.on("weberror", lambda error: self.errors.append(error.error.stack))

    def open(self, files=None, viewport=LAPTOP):
        """The first tab, on these files by name. They are saved, and the first encounter among them is open."""
        contents = {name: text.encode() for name, text in (files or {}).items()}
        if self.way == "server":
            for name, content in contents.items():
                (self.folder / name).write_bytes(content)
            self.start_server()
            return self.new_tab(viewport)
        self.address = self._server.enter_context(hosted(self._built))
        page = self.new_tab(viewport)
        if contents:
            import_files(page, contents)
            save(page)
        return page

    def new_tab(self, viewport=LAPTOP, address=None, python=True):
        """Without `python`, Pyodide is never given its files, which saves seconds."""
        page = self.context.new_page()
        if not python:
            page.route("**/*.gz", lambda route: route.abort())
        page.set_viewport_size(viewport)
        page.goto(address or self.address)
        return page

    def start_server(self):
        """On the same port as before, if it has been stopped."""
        port = urlsplit(self.address).port if self.address else 0
        self.address = self._server.enter_context(workbench(self.folder, port, self._built))

    def lose_engine(self, page):
        """The page learns of it by its next call at the latest, and then starts another."""
        if self.way == "server":
            self._server.close()
            self.start_server()
        else:
            page.workers[0].evaluate("postMessage({ kind: 'failed', reason: 'a test has ended it' })")


def import_files(page, contents):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in contents.items()]
    page.get_by_label("Files to import").set_input_files(chosen)


def save(page):
    page.get_by_role("banner").get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("banner").get_by_role("button", name="Saved")).to_be_visible()


def show(page, view):
    """Such as `Play`. On a phone, the editor is the view `Edit`."""
    page.get_by_role("tablist", name="Views").get_by_role("tab", name=view, exact=True).click()


def editor(page):
    return page.locator(".cm-content")


# CodeMirror draws only the lines in sight, so the whole text comes from its view.
VIEW = "document.querySelector('.cm-content').cmTile.root.view"


def editor_text(page):
    editor(page).wait_for(state="attached")
    return page.evaluate(f"{VIEW}.state.doc.toString()")


def replace(page, old, new):
    """Selects `old` in the editor, once it is there, and types over it."""
    page.wait_for_function(
        f"old => document.querySelector('.cm-content') && `${{{VIEW}.state.doc}}`.includes(old)", arg=old
    )
    select = f"""old => {{
      const view = {VIEW}, anchor = view.state.doc.toString().indexOf(old);
      view.focus();
      view.dispatch({{ selection: {{ anchor, head: anchor + old.length }}, scrollIntoView: true }});
    }}"""
    page.evaluate(select, old)
    page.keyboard.insert_text(new)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def notices(page):
    return page.get_by_role("status", name="Notices")
