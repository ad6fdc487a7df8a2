"""The packed package, in Node."""

import json
import re
import shutil
import subprocess

import turnwright
from support.javascript import ROOT, WEB, program, run


def test_the_manuals_programs_run_with_no_python(project):
    manual = (ROOT / "docs/javascript.md").read_text("utf-8")
    fight, simulation = re.findall(r"```js \S+\n(.*?)```", manual, re.DOTALL)
    assert len(fight.splitlines()) <= 10
    # One engine serves both, since each start takes seconds.
    stranger = 'console.log(await engine.call("combat.undo", { combat, by: undefined }).catch((it) => it.message));\n'
    stranger += """const text = `language 1\\nruleset "Deep"\\nformula f = ${"- ".repeat(20000)}1`;
        console.log((await engine.call("rules.check", { rules: { text } })).diagnostics[0].message);"""
    (project / "manual.mjs").write_text(fight.replace("engine.close();", f"{stranger}{simulation}engine.close();"))
    printed = subprocess.check_output([program("node"), "manual.mjs"], cwd=project, env={}, text=True, timeout=120)
    combat = turnwright.load_encounter("atb-skirmish").start(7)
    while combat.prompt:
        combat.auto()
    *earlier, progress, wins = printed.splitlines()
    assert f"Winner: {combat.state.winner}" in earlier and progress == "50 of 50"
    assert "only the referee may undo" in earlier
    assert "this is nested too deeply: the limit `nesting` is 60" in earlier
    summary = turnwright.simulate(turnwright.load_encounter("atb-skirmish"), fights=50, seed=1, jobs=1)
    assert json.loads(wins) == summary.to_json()["wins"]


def test_the_types_accept_each_releases_calls_and_refuse_wrong_ones(project):
    frozen = ROOT.glob("tests/compatibility/*/javascript.mts")
    programs = [shutil.copy(each, project / f"{each.parent.name}.mts") for each in frozen]
    assert programs
    (project / "typed.mts").write_text("""
        import { startEngine, type TurnwrightError } from "turnwright";
        const engine = await startEngine();
        const update = await engine.call("combat.start", { encounter: "atb" });
        export const lineOf = (error: TurnwrightError): number | null => error.diagnostics[0].line;
        // @ts-expect-error
        await engine.call("combat.do", { combat: update.combat });
        // @ts-expect-error
        await engine.call("combat.dance", {});
        // @ts-expect-error
        update.prompt.actor;
    """)
    flags = ["--strict", "--noEmit", "--module", "nodenext", "--skipDefaultLibCheck"]
    run("node", WEB / "node_modules/typescript/bin/tsc", *flags, "typed.mts", *programs, cwd=project)


def test_it_exports_only_what_the_manual_gives(project):
    script = 'console.log(...Object.keys(await import("turnwright")))'
    names = run("node", "--input-type=module", "--eval", script, cwd=project).split()
    manual = (ROOT / "docs/javascript.md").read_text("utf-8")
    assert "startEngine" in names and [name for name in names if f"`{name}" not in manual] == []


def test_it_stands_alone_with_its_licences_and_names_no_folder_of_the_builder(project):
    assert [each.name for each in (project / "node_modules").glob("[!.]*")] == ["turnwright"]
    package = project / "node_modules/turnwright"
    licences = (package / "engine/LICENSES.txt").read_text("utf-8")
    for words in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "Erez Shinan", "Kirill Simonov", "rpds-py"):
        assert words in licences
    assert str(ROOT) not in (package / "node.js").read_text("utf-8")


def test_the_engine_leaves_room_for_a_page_in_a_first_visit_of_9_mb(project):
    assert sum(each.stat().st_size for each in project.glob("node_modules/turnwright/engine/*.gz")) < 8_600_000
