"""The subject `table`: a fight as the page draws it, and the command box."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from hashlib import sha256

from turnwright import REFEREE_COMMANDS, Combat, CommandError, Rules, TurnwrightError, quoted
from turnwright.combat.short_names import cancellable_names
from turnwright.combat.views import CombatantState
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.table.completion import completions
from turnwright.frontends.workbench.command_box import CommandBox
from turnwright.frontends.workbench.loading import encounter_at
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
from turnwright.rendering.rows import Block, Heading, Key, RosterLine
from turnwright_dsl.model.falling import default_pool
from turnwright_dsl.model.rules import Field, Status
from turnwright_dsl.model.terms import Constant
from turnwright_dsl.spelling import plural_of

_WIDTH = 80


class Tables(Subject):
    _latest: CommandBox | None = None

    def show(self, combat: int) -> Json:
        box = self._box(combat)
        found, prompt, state = box.combat, box.combat.prompt, box.combat.state
        notes = [f"No action is legal: {'; '.join(causes)}"] if (causes := box.obstacles()) else []
        return {
            "revision": found.revision,
            "seed": str(found.seed),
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
            "timeline": _timeline(*box.latest()),
            "edition": _edition(found.rules),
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

    def changes(self, combat: int, encounter: str) -> Json:
        found, fresh = self._session.find(combat, Combat), encounter_at(self._session, encounter)
        if _edition(fresh.rules) != _edition(found.rules):
            return {"changed": "rules"}
        is_same = found.continues(fresh.start(found.seed, real_dice=found.real_dice))
        return {"changed": None if is_same else "encounter"}

    def change_rules(self, combat: int, encounter: str, revision: int | None = None) -> Json:
        box, rules = self._box(combat, revision), encounter_at(self._session, encounter).rules
        return box.change_rules(rules, self._session.autosaves.get(combat)) | {"table": self.show(combat)}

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
        everyone, shared = state.combatants, {**state.groups, **state.sides, "fight": state.fight}
        words = _names(who.name for who in everyone)
        bestiary = found._current.history.snapshot.get("bestiary") or {"kinds": {}}
        checked = found.rules.checked
        fields = checked.fields.values()
        return {
            "rulings": [{"verb": verb, "form": form} for verb, form in REFEREE_COMMANDS.items()],
            "present": [word for who, word in zip(everyone, words, strict=True) if who.present],
            "out": [word for who, word in zip(everyone, words, strict=True) if not who.present],
            "sides": _names(who.side for who in everyone),
            "groups": _names(state.groups),
            "pools": _names(name for who in everyone[:1] for name in who.pools),
            "stats": _names(name for who in everyone[:1] for name in who.stats),
            "waiting": _names(cancellable_names(found)),
            "turns": _names(found.rules.checked.turn_names.values()),
            "actions": _names(found.rules.actions),
            "kinds": _names(kind["name"] for kind in bestiary["kinds"].values()),
            "shared": [
                {"name": f"{holder}: {name}", "word": f"{quoted(holder)} {name}"}
                for holder, values in shared.items()
                for name in values
            ],
            "usual_pool": pool.name if (pool := default_pool(checked)) else None,
            "fallen": [
                who.name
                for who, word in zip(everyone, words, strict=True)
                if not who.present and _is_refused(found, f"gm revive {word['word']}")
            ],
            "starting": [_starting(it) for it in fields if it.level == "combatant" and not (it.hidden and it.starts)],
            "units": _units(found.rules),
            "statuses": [_status(each) for each in checked.statuses.values()],
            "held": {who.name: _held(who) for who in everyone},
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


def _timeline(old: list[Block], new: list[Block]) -> list[Json]:
    """Those who do nothing, one after another at the same time, share a row."""
    rows: list[Json] = []
    for place, block in enumerate(old + new):
        row = _timeline_row(block) | {"is_news": place >= len(old)}
        is_idle = row["kind"] == "pass" and row["who"] and not row["details"]
        if is_idle and rows and rows[-1]["who"] and rows[-1] | {"who": row["who"], "when": ""} == row:
            rows[-1]["who"] += f", {row['who']}"
        else:
            rows.append(row)
    return rows


def _timeline_row(block: Block) -> Json:
    row = {"kind": "remark", "when": "", "who": "", "depth": 0, "what": "", "details": ""}
    if isinstance(block, Heading):
        return row | {"kind": "heading", "what": block.title, "details": block.remark}
    if isinstance(block, Key):
        return row | {"details": block.words}
    if isinstance(block, RosterLine):
        return row | {"who": block.name or "Everyone", "details": ", ".join(filter(None, [block.side, *block.facts]))}
    parts = block.cost, block.waits, " ".join(words for words, _ in block.consequences)
    told = {"kind": block.kind, "who": block.who, "depth": block.depth, "what": block.what}
    return told | {"when": block.when if block.is_later else "", "details": "; ".join(filter(None, parts))}


def _edition(rules: Rules) -> str:
    return sha256(json.dumps([[*rules.sources.values()], rules.options], default=str).encode()).hexdigest()


def _units(rules: Rules) -> list[Json]:
    """What these rules can count a duration in."""
    units = [scope.name for scope in rules.checked.scopes.values()] + ["turn"] * bool(rules.checked.turn_names)
    return [{"one": it, "many": plural_of(it)} for it in units]


def _is_refused(combat: Combat, command: str) -> bool:
    try:
        combat.fork().do(command)
    except TurnwrightError:
        return True
    return False


def _starting(field: Field) -> Json:
    usual = str(field.starts.value) if isinstance(field.starts, Constant) and field.type.numeric else ""
    return {"name": field.name, "is_required": field.starts is None, "usual": usual}


def _status(status: Status) -> Json:
    values = [{"name": each.name, "is_required": not each.type.optional} for each in status.parameters]
    return {"name": status.name, "is_effect": status.is_effect, "values": values}


def _held(who: CombatantState) -> list[Json]:
    """Each copy that its values tell apart, and then every copy at once."""
    found = []
    for name, status in zip(who.statuses, _names(who.statuses), strict=True):
        copies = [str(each) for each in who.held if each.name == name]
        found += [{"name": each, "word": each} for each in dict.fromkeys(copies) if each != name]
        if len(copies) > 1:
            found.append(status | {"name": f"every {name}"})
        elif copies == [name]:
            found.append(status)
    return found


def _names(names: Iterable[str]) -> list[Json]:
    """Beside a `Guard 1`, a plain `Guard` would run on into an amount, so it is put in quotes."""
    known = dict.fromkeys(names)
    stems = {name.rpartition(" ")[0] for name in known}
    words = (json.dumps(name, ensure_ascii=False) if name in stems else quoted(name, last=True) for name in known)
    return [{"name": name, "word": word} for name, word in zip(known, words, strict=True)]
