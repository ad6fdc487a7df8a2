"""The engine in Chromium: its start beside a bare Pyodide's, its download, and a simulation on one and two workers."""

import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.javascript import WEB, build, chromium, hosted

ROUNDS = 5
MOST_RATIO = 1.5
MOST_MEGABYTES = 9
PAGE_MEGABYTES = 0.25

BARE = """const { loadPyodide } = await import("./pyodide/pyodide.mjs"); (await loadPyodide()).runPython("1");"""
FIRST_PROMPT = """
    window.engine = await (await import("./browser.js")).startEngine();
    await engine.call("combat.start", { encounter: "atb" });
"""
SIMULATION = """await engine.call("encounter.simulate", { encounter: "atb-skirmish", fights: 2000, jobs: JOBS });"""


def seconds(page, code):
    return page.evaluate(f"async () => {{ const at = performance.now(); {code}; return performance.now() - at }}") / 1e3


def first_visit(address, code, *later):
    """Each has a browser of its own, so that no compiled code is left from the last."""
    with chromium() as browser:
        page = browser.new_page()
        page.goto(address)
        return [seconds(page, each) for each in (code, *later)]


def main():
    with TemporaryDirectory() as name, hosted(name) as address:
        folder = Path(name)
        build("package", folder)
        shutil.copytree(WEB / "node_modules/pyodide", folder / "pyodide")
        (folder / "index.html").write_text("<!doctype html>")
        size = sum(each.stat().st_size for each in [folder / "browser.js", *folder.glob("engine/*.gz")]) / 1e6
        rounds = [first_visit(address, BARE) + first_visit(address, FIRST_PROMPT) for _ in range(ROUNDS)]
        simulations = [SIMULATION.replace("JOBS", jobs) for jobs in "2121"]
        _, cold, _, two, one = first_visit(address, FIRST_PROMPT, *simulations)
    bare, prompt = map(median, zip(*rounds, strict=True))
    print(f"a bare Pyodide starts in {bare:.2f} s")
    print(f"the first prompt takes {prompt:.2f} s, which is {prompt / bare:.2f} times that (at most {MOST_RATIO})")
    print(f"the download is {size:.2f} MB, and {size + PAGE_MEGABYTES:.2f} with a page (at most {MOST_MEGABYTES})")
    print(f"2,000 fights take {one:.1f} s on one worker and {two:.1f} s on two, or {cold:.1f} s if they must start")
    return prompt / bare > MOST_RATIO or size + PAGE_MEGABYTES > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
