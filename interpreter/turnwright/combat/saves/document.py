"""A combat as text: one JSON document, which lines of a journal may follow."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from itertools import chain
from typing import Any

from turnwright.combat.history import Edition, History, Move, PlayedCommand, Stack, downwards
from turnwright.combat.saves.errors import SaveError, as_save_errors, damaged, reporting_damage
from turnwright.combat.saves.packed_lists import read_object
from turnwright.combat.saves.played_commands import read_command, read_events, write_command
from turnwright.combat.saves.rule_text import read_rules, write_rules
from turnwright.combat.saves.state_checks import check_state
from turnwright.engine import replay
from turnwright.engine.state.program import Program
from turnwright.events import written_seed
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.limits import Limits

FORMAT, VERSION = "turnwright-save", 1
_one_line = partial(json.dumps, separators=(",", ":"))


@dataclass(frozen=True)
class Saved:
    history: History
    pause: replay.Pause
    warnings: tuple[Diagnostic, ...] = ()


def dumps(history: History) -> str:
    # One command at a time, for the reason that packed_lists.py gives.
    past, future = ([_one_line(write_command(each)) for each in downwards(s)] for s in (history.past, history.future))
    past.reverse()
    settled = len(past) - len(history.pending)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "revision": history.revision,
        "rules": write_rules(history.first_edition),
        "state": history.snapshot,
        "opening": {"state": history.origin, "events": [each.to_json() for each in history.opening]},
    }
    lists = {"pending": past[settled:], "undo": past[:settled], "redo": future}
    return "".join([_one_line(document)[:-1], *(f',"{key}":[{",".join(each)}]' for key, each in lists.items()), "}\n"])


def journal_line(moves: list[Move]) -> str:
    return _one_line([write_command(move) if isinstance(move, PlayedCommand) else move for move in moves]) + "\n"


@as_save_errors()
def loads(text: str | bytes, limits: Limits) -> Saved:
    with reporting_damage("its text"):
        document, journal = _parse(text.decode("utf-8-sig") if isinstance(text, bytes) else text)
        _check_schema(document)
    with reporting_damage("its history"):
        history = _history(document, limits)
        for line in journal:
            for move in json.loads(line):
                history = history.after(
                    move if move in ("undo", "redo") else read_command(move, history.edition, limits)
                )
    with reporting_damage("its text"):
        program = history.edition.program
    with reporting_damage():
        check_state(history.origin, program)
        check_state(history.snapshot, program)
        return _reopened(program, history)


def _parse(text: str) -> tuple[dict[str, Any], list[str]]:
    text = text.lstrip()
    try:
        document, end = read_object(text)
    except json.JSONDecodeError as error:
        if FORMAT in text:
            raise damaged(f"its JSON breaks off at line {error.lineno}, column {error.colno}") from None
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise SaveError.of("not-a-save", "this is not a Turnwright save")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        message = f"the save is of version {version}, and this Turnwright reads only up to version {VERSION}"
        raise SaveError.of("newer-save", message, help="upgrade Turnwright to go on with it")
    *lines, unfinished = text[end:].split("\n")
    # A last line with no ending was being written when the program died, and so was never acknowledged.
    if unfinished.strip() and not (lines and unfinished.startswith("[")):
        raise damaged("something follows the end of its JSON")
    return document, [line for line in lines if line.strip()]


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator  # Slow to import.

    return Draft202012Validator(json.loads(files("turnwright.schemas").joinpath("save.json").read_text("utf-8")))


def _check_schema(document: dict[str, Any]) -> None:
    """The schema is too slow for the long lists, whose items are checked as they are read."""
    outline: dict[str, Any] = {key: [] if isinstance(value, Iterator) else value for key, value in document.items()}
    if error := next(_validator().iter_errors(outline), None):
        place = ".".join(map(str, error.absolute_path))
        cause = error.message if error.validator in ("required", "additionalProperties") else "it is of the wrong sort"
        raise damaged(f"at `{place}`, {cause}" if place else cause)


def _commands(steps: Iterable[dict[str, Any]], edition: Edition, limits: Limits) -> tuple[list[PlayedCommand], Edition]:
    """With the rules in force after the last of them."""
    commands = []
    for step in steps:
        commands.append(played := read_command(step, edition, limits))
        edition = played.rule_change.new if played.rule_change else edition
    return commands, edition


def _history(document: dict[str, Any], limits: Limits) -> History:
    first = read_rules(document["rules"], limits)
    done, edition = _commands(chain(document["undo"], document["pending"]), first, limits)
    undone, _ = _commands(document["redo"], edition, limits)
    past = future = None
    for played in done:
        past = Stack(played, past)
    for played in reversed(undone):
        future = Stack(played, future)
    opening = document["opening"]
    # A save from 0.1.0 has even a large seed as a number.
    for state in (opening["state"], document["state"]):
        state["seed"] = written_seed(int(state["seed"]))
    # Each difference says what it expects to find, so going to both ends shows damage now and not at some later undo.
    earliest = latest = document["state"]
    for played in reversed(done):
        earliest = played.applied_to(earliest, backwards=True)
    for played in undone:
        latest = played.applied_to(latest)
    events = read_events(opening["events"])
    return History(opening["state"], events, document["state"], first, edition, past, future, document["revision"])


def _reopened(program: Program, history: History) -> Saved:
    checkpoint, limits = history.checkpoint, program.limits
    if any(len(each or "") > limits.list_size for each in checkpoint.replies):
        raise SaveError(limits.exceeded("list_size", "one of the save's pending answers is too long"))
    try:
        pause = replay.resume(program, checkpoint)
        if not pause.unused:
            return Saved(history, pause)
        cause = "the fight ends before they are all asked for"
    except TurnwrightError as error:
        if not checkpoint.replies:
            raise
        cause = error.diagnostics[0].message
    count = len(checkpoint.replies)
    answers = "the last answer no longer fits" if count == 1 else f"the last {count} answers no longer fit"
    message = f"{answers} the rules, so the fight opens just before: {cause}"
    warning = Diagnostic("answers-dropped", message, help="answer again from this prompt", severity="warning")
    history = history.without_pending()
    return Saved(history, replay.resume(history.edition.program, history.checkpoint), (warning,))
