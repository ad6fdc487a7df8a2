"""Records the present release's samples, in a folder named after it: python tests/compatibility/freeze.py

Put new rule files and encounters in that folder's `rules/` first, and name them in `awkward_moments`. Then read
what is written before committing it. An earlier release's folder is never written again.
"""

import json
import os
import sys
from importlib.metadata import version
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import turnwright
from support.client import Client
from support.promises import as_json, interface, outlook, promised

FOLDER = Path(__file__).with_name(version("turnwright"))


def until(name, reached, **options):
    combat = turnwright.load_encounter(name).start(seed=1, **options)
    while not reached(combat):
        combat.auto()
    return combat


def after(combat, *commands):
    for command in commands:
        combat.undo() if command == "undo" else combat.do(command)
    return combat


def awkward_moments():
    def reacting(combat):
        return combat.prompt.kind == "reaction"

    yield "mid-reaction-with-a-spell-waiting", until("atb-skirmish", lambda it: reacting(it) and it.state.waiting)
    yield (
        "half-way-through-a-roll-off",
        after(until("beats", lambda it: it.prompt.kind == "roll", real_dice=True), "42"),
    )
    yield "among-the-starting-rolls", after(until("d20-initiative", bool, real_dice=True), "17", "gm join Late")
    yield "one-sealed-choice-made", until("priority-brackets", lambda it: it.revision == 1)
    yield "a-bag-half-drawn", until("token-bag", lambda it: it.revision == 5)
    yield "choosing-who-is-next", until("popcorn", lambda it: it.revision and it.prompt.kind == "choice")
    rulings = "gm join Zoë side=foes initiative=9", "gm apply Zoë slow for 2 rounds", "gm apply Ogre quick", "end"
    yield "a-latecomer-a-given-turn-and-a-redo", after(until("atb", bool), *rulings, "undo")
    yield "over", until("alternating-sides", lambda it: it.prompt is None)
    yield "a-spell-on-the-stack", until("spell-stack", lambda it: len(it.state.waiting) > 1)
    yield "a-ritual-half-paid", until("rules/rituals.yaml", lambda it: it.state.waiting)
    yield "rulings-and-a-change-of-rules", an_evening()


def an_evening():
    combat = until("rules/ambush.yaml", bool, autopilot=["monsters"])
    rulings = "gm note Old Tom on fire for 2 rounds", "gm move Brom before Ayla", "gm targets Ayla [Old Tom]"
    after(combat, *rulings, "gm join Snik from=Goblin side=monsters secret=hp", "gm side Snik party", "gm give Brom")
    house = 'language 1\nruleset "Lucky" extends ambush\nstat luck starts d6'
    combat.change_rules(turnwright.parse_rules(house, folder="rules"))
    return after(combat, "gm damage Old Tom 3", "gm heal Old Tom 1", "undo")


def exchange():
    people = [
        {"name": "Ayla", "stats": {"initiative": 6}},
        {"name": "Brom", "stats": {"initiative": 3}, "secret": ["initiative"]},
    ]
    calls = [
        ("rules.load", {"rules": "atb", "options": {"halves": "up"}}),
        ("combat.start", {"encounter": {"rules": "atb", "combatants": people}, "seed": 7}),
        ("combat.do", {"combat": 2, "command": "attack Brom", "revision": 0}),
        ("combat.do", {"combat": 2, "command": "attack Brom", "revision": 0}),
        ("combat.do", {"combat": 2, "command": "pass", "by": "Ayla"}),
        ("combat.view", {"combat": 2, "viewer": "Ayla"}),
        ("combat.auto", {"combat": 2}),
        ("combat.do", {"combat": 2, "command": "technique 9"}),
        ("combat.forecast", {"combat": 2, "turns": 3, "command": "cast 2"}),
        ("combat.why", {"combat": 2}),
        ("combat.undo", {"combat": 2}),
        ("combat.redo", {"combat": 2}),
        ("combat.change_rules", {"combat": 2, "rules": "atb", "options": {"halves": "up"}}),
        ("combat.order", {"combat": 2}),
        ("combat.state", {"combat": 2}),
        ("combat.close", {"combat": 2}),
        ("combat.state", {"combat": 2}),
        ("rules.check", {"rules": {"text": 'language 1\nruleset "Slip"\nstat speed starts sped'}}),
        ("no.such", {}),
    ]
    client = Client()
    for number, (method, params) in enumerate(calls, 1):
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        yield from (request, promised(client.send(request)))


def write_lines(path, values):
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in values), "utf-8")


def main():
    saves = FOLDER / "saves"
    saves.mkdir(parents=True)
    os.chdir(FOLDER)  # A save names its rule files as they were given.
    for path in FOLDER.glob("rules/*.yaml"):
        write_lines(path.with_suffix(".jsonl"), promised(as_json(turnwright.load_encounter(path).run())))
    for name, combat in awkward_moments():
        combat.save(saves / f"{name}.json")
        write_lines(saves / f"{name}.expected.jsonl", [promised(outlook(combat))])
    combat = until("tick-track", bool)
    never_closed = turnwright.Autosave(combat, saves / "an-autosave-never-closed.json")
    for move in (combat.auto, combat.auto, combat.auto, combat.undo):
        move()
        never_closed.record()
    write_lines(saves / "an-autosave-never-closed.expected.jsonl", [promised(outlook(combat))])
    write_lines(FOLDER / "protocol.jsonl", exchange())
    (FOLDER / "interface.txt").write_text("\n".join(interface()) + "\n", "utf-8")


if __name__ == "__main__":
    main()
