"""Makes docs/pictures/workbench.png. Run it with Python when the page's look has changed."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))
from page.ways import Visitor, button, save
from support.javascript import ROOT, build, chromium


def main():
    with TemporaryDirectory() as built, TemporaryDirectory() as folder, chromium() as browser:
        build("page", built)
        with Visitor(browser, "server", built, Path(folder)) as visitor:
            page = visitor.open(viewport={"width": 1280, "height": 720})
            button(page, "Copy atb").click()
            button(page, "Dismiss").click()
            save(page)
            page.locator(".picture [data-event].action", has_text="attack").first.click()
            page.locator(".cm-activeLine .colour-keyword").first.wait_for()
            page.screenshot(path=ROOT / "docs" / "pictures" / "workbench.png")


if __name__ == "__main__":
    main()
