"""The subject `table`: a fight as the page draws it, and the command box."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from turnwright import REFEREE_COMMANDS, Combat, CommandError, quoted
from turnwright.combat.short_names import waiting_names
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.table.completion import completions
from turnwright.frontends.workbench.command_box import CommandBox
from turnwright.frontends.workbench.places import to_utf16
from turnwright.records import as_json
from turnwright.rendering.board import (
    board_of,
    choice_groups,
    default_answer,
    incomplete_note,
    is_random,
    is_setting_up,
    with_numbers,
)

_WIDTH = 80


class Tables(Subject):
    _latest: CommandBox | None = None

    def show(self, combat: int) -> Json:
        box = self._box(combat)
        found, prompt, state = box.combat, box.combat.prompt, box.combat.state
        notes = [f"No action is legal: {'; '.join(causes)}"] if (causes := box.obstacles()) else []
        return {
            "revision": found.revision,
            "can_undo": found.can_undo,
            "can_redo": found.can_redo,
            "last_command": found.last_command,
            "over": state.over,
            "winner": state.winner,
            "prompt": as_json(prompt),
            "is_random": is_random(prompt),
            "is_setting_up": is_setting_up(found),
            "groups": as_json([asdict(each) for each in choice_groups(prompt)]) if prompt else [],
            "default_answer": default_answer(prompt),
            "notes": notes + ([incomplete_note(prompt)] if prompt and prompt.incomplete else []),
            "board": _board(found),
        }

    def command(self, combat: int, line: str, revision: int | None = None, width: int | None = None) -> Json:
        outcome = self._box(combat, revision, width).carry_out(line, self._session.autosaves.get(combat))
        return outcome | {"table": self.show(combat)}

    def choose(
        self,
        combat: int,
        command: str,
        numbers: Sequence[int] = (),
        revision: int | None = None,
        width: int | None = None,
    ) -> Json:
        box = self._box(combat, revision, width)
        offered = box.combat.prompt.choices if box.combat.prompt else ()
        if (choice := next((each for each in offered if each.command == command), None)) is None:
            raise CommandError.of("illegal-command", f"`{command:.80}` is not among the choices")
        line = with_numbers(choice, numbers) if numbers and choice.words else command
        return box.carry_out(line, self._session.autosaves.get(combat)) | {"table": self.show(combat)}

    def complete(self, combat: int, typed: str) -> Json:
        def units(length: int) -> int:
            return to_utf16(typed, len(typed)) - to_utf16(typed, len(typed) - length)

        found = completions(self._session.find(combat, Combat), typed)
        return {
            "completions": [{"text": it.text, "remark": it.remark, "replaces": units(length)} for it, length in found]
        }

    def rulings(self, combat: int) -> Json:
        found = self._session.find(combat, Combat)
        state = found.state
        everyone = state.combatants
        return {
            "rulings": [{"verb": verb, "form": form} for verb, form in REFEREE_COMMANDS.items()],
            "present": _names(who.name for who in everyone if who.present),
            "out": _names(who.name for who in everyone if not who.present),
            "sides": _names(who.side for who in everyone),
            "groups": _names(state.groups),
            "pools": _names(name for who in everyone[:1] for name in who.pools),
            "stats": _names(name for who in everyone[:1] for name in who.stats),
            "waiting": _names(waiting_names(state)),
            "turns": _names(found.rules.checked.turn_names.values()),
            "statuses": found.rules.statuses,
            "held": {who.name: _names(who.statuses) for who in everyone},
        }

    def _box(self, handle: int, revision: int | None = None, width: int | None = None) -> CommandBox:
        """Making one reads the whole fight, so the last is kept until something else moves the fight on."""
        combat, box = self._session.find(handle, Combat), self._latest
        if revision not in (None, combat.revision):
            message = f"this was meant for revision {revision}, but the fight is at revision {combat.revision}"
            raise CommandError.of("stale-revision", message)
        if box is None or (box.combat, box.revision, box.width) != (combat, combat.revision, width or box.width):
            self._latest = box = CommandBox(combat, width or (box.width if box else _WIDTH))
        return box


def _board(combat: Combat) -> Json:
    board, automatic = asdict(board_of(combat)), {who.name for who in combat.state.combatants if who.autopilot}
    for row in board["rows"]:
        row["statuses"] = [{"name": name, "until": until} for name, until in row["statuses"]]
        row["autopilot"] = row["name"] in automatic
    return board | {"waiting": [{"actor": actor, "action": action} for actor, action in board["waiting"]]}


def _names(names: Iterable[str]) -> list[Json]:
    return [{"name": name, "word": quoted(name, last=True)} for name in dict.fromkeys(names)]
