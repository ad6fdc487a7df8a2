"""How long the workbench's server takes from an edit of `atb` to new diagnostics, and to a new timeline."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import turnwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from frontends.web.driving import open_tab, workbench

EDITS = 15
TITLE = '"Active Time Battle"'


def measure(tab, text):
    """Each round breaks the rules, and then mends them under a new title, which the picture shows."""
    to_diagnostics, to_timeline = [], []
    for number in range(EDITS):
        broken = {"atb.rules": text.replace(TITLE, f"{TITLE}\nformula slip = mistake_{number}\n")}
        mended = {"atb.rules": text.replace(TITLE, f'"Edit {number}."')}
        started = perf_counter()
        assert tab.call("editor.check", path="atb.rules", files=broken)["problems"]
        to_diagnostics.append((checked := perf_counter()) - started)
        tab.call("editor.check", path="atb.rules", files=mended)
        assert f"Edit {number}." in tab.call("preview.timeline", encounter="atb.yaml", files=mended)["svg"]
        to_timeline.append(perf_counter() - checked)
    return to_diagnostics, to_timeline


def main():
    atb = next(each for each in turnwright.bundled_rulesets() if each.name == "atb")
    with TemporaryDirectory() as folder:
        for path in (atb.path, atb.example):
            Path(folder, path.name).write_bytes(path.read_bytes())
        with workbench(folder) as address, open_tab(address) as tab:
            tab.call("preview.timeline", encounter="atb.yaml")
            timings = measure(tab, atb.path.read_text("utf-8"))
    for what, seconds, target in zip(("diagnostics", "timeline"), timings, (0.15, 0.5), strict=True):
        print(f"edit to {what}: median {median(seconds):.3f} s, slowest {max(seconds):.3f} s (target {target} s)")


if __name__ == "__main__":
    main()
