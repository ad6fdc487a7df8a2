"""How long the workbench takes from an edit of `atb` to new diagnostics, and to a new timeline, on both its ways."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import turnwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from page.ways import VIEW, Visitor
from support.javascript import build, chromium

EDITS = 15
# For each way: what is built, and the targets for diagnostics and for the timeline, in seconds.
WAYS = {"server": ("page", 0.12, 0.5), "pyodide": ("site", 0.36, 1.5)}
# The page's own clock runs from the edit until the frame after the one that shows its result.
TIME_AN_EDIT = f"""async ([old, wanted, selector, expected]) => {{
  const view = {VIEW}, from = view.state.doc.toString().indexOf(old);
  const started = performance.now();
  view.dispatch({{ changes: {{ from, to: from + old.length, insert: wanted }} }});
  while (!document.querySelector(selector)?.textContent.includes(expected)) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return (performance.now() - started) / 1000;
}}"""


def measure(page):
    """Each round breaks the rules, and then mends them under a new title, which the picture shows."""
    to_diagnostics, to_timeline = [], []
    header = '"Active Time Battle"'
    for number in range(EDITS):
        broken = f"{header}\nformula slip = mistake_{number}\n"
        to_diagnostics.append(page.evaluate(TIME_AN_EDIT, [header, broken, ".cm-lintRange-error", f"mistake_{number}"]))
        header = f'"Edit {number}."'
        to_timeline.append(page.evaluate(TIME_AN_EDIT, [broken, header, ".picture", f"Edit {number}."]))
    return to_diagnostics, to_timeline


def main():
    atb = next(each for each in turnwright.bundled_rulesets() if each.name == "atb")
    files = {path.name: path.read_text("utf-8") for path in (atb.path, atb.example)}
    for way, (target, *goals) in WAYS.items():
        with TemporaryDirectory() as built, TemporaryDirectory() as folder, chromium() as browser:
            build(target, built)
            with Visitor(browser, way, built, Path(folder)) as visitor:
                page = visitor.open(files)
                page.locator(".picture > svg").wait_for()
                timings = measure(page)
        for what, seconds, goal in zip(("diagnostics", "timeline"), timings, goals, strict=True):
            print(
                f"{way}, edit to {what}: median {median(seconds):.3f} s, slowest {max(seconds):.3f} s (target {goal} s)"
            )


if __name__ == "__main__":
    main()
