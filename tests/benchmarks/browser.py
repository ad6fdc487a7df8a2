"""The site in Chromium: its start beside a bare Pyodide's, its download, and a simulation on one and two workers."""

import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from page.ways import LAPTOP, editor, show
from support.javascript import WEB, build, chromium, counting_host, hosted

ROUNDS = 5
MOST_RATIO = 1.5
MOST_MEGABYTES = 9

BARE = """<!doctype html><script type="module">
    import { loadPyodide } from "./pyodide/pyodide.mjs";
    (await loadPyodide()).runPython("1");
    document.body.innerHTML = "<h2 id=started>Started</h2>";
</script>"""
# The page keeps the times itself, since Playwright looks only now and then.
WATCH = """
    window.times = {};
    const signs = { bare: "#started", rules: ".cm-line", prompt: "#play-asked" };
    new MutationObserver(() => {
        for (const name in signs) if (document.querySelector(signs[name])) times[name] ??= performance.now();
    }).observe(document, { childList: true, subtree: true });
    addEventListener("beforeinput", () => {
        times.typed ??= performance.now();
        times.wasStarting ??= !!document.querySelector("progress");
    });
"""
ENGINE = """window.engine = await (await import("./package/browser.js")).startEngine();"""
SIMULATION = """await engine.call("encounter.simulate", { encounter: "atb-skirmish", fights: 2000, jobs: JOBS });"""


def first_visit(address, use):
    """Each has a browser of its own, so that no compiled code is left from the last."""
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.add_init_script(WATCH)
        page.goto(address)
        return use(page)


def seconds_to(name, page):
    return page.wait_for_function(f"() => times.{name}", polling=200).json_value() / 1e3


def play(page):
    show(page, "Play")
    return seconds_to("prompt", page)


def type_early(page):
    editor(page).press("Space")
    times = page.evaluate("navigator.serviceWorker.ready.then(() => times)")
    return times["rules"] / 1e3, times["typed"] / 1e3, times["wasStarting"]


def simulate(page):
    timed = "async () => { const at = performance.now(); CODE; return (performance.now() - at) / 1e3 }"
    steps = [ENGINE, *(SIMULATION.replace("JOBS", jobs) for jobs in "2121")]
    return [page.evaluate(timed.replace("CODE", each)) for each in steps]


def main():
    sizes = []
    with TemporaryDirectory() as name, hosted(name) as host, hosted(name, counting_host(sizes)) as counting:
        folder = Path(name)
        for target in ("site", "package"):
            build(target, folder / target)
        shutil.copytree(WEB / "node_modules/pyodide", folder / "pyodide")
        (folder / "bare.html").write_text(BARE)
        rules, typed, was_starting = first_visit(f"{counting}site/", type_early)
        rounds = [
            (first_visit(f"{host}bare.html", lambda page: seconds_to("bare", page)), first_visit(f"{host}site/", play))
            for _ in range(ROUNDS)
        ]
        _, cold, _, two, one = first_visit(host, simulate)
    bare, prompt = map(median, zip(*rounds, strict=True))
    size = sum(sizes) / 1e6
    when = "before" if was_starting else "only after"
    print(f"the rules show in {rules:.2f} s, and are typed in at {typed:.2f} s, {when} Python has started")
    print(f"a bare Pyodide starts in {bare:.2f} s")
    print(f"the first prompt takes {prompt:.2f} s, which is {prompt / bare:.2f} times that (at most {MOST_RATIO})")
    print(f"the first visit downloads {size:.2f} MB, with the service worker's share (at most {MOST_MEGABYTES})")
    print(f"2,000 fights take {one:.1f} s on one worker and {two:.1f} s on two, or {cold:.1f} s if they must start")
    return not was_starting or prompt / bare > MOST_RATIO or size > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
