"""Holding a bestiary's rows against a ruleset, and making from its kinds the combatants that say `from`."""

import re
from dataclasses import replace
from typing import Any

from turnwright.encounters.model import BestiaryFile, CombatantEntry, EncounterFile
from turnwright.encounters.named_files import SHEET_SUFFIXES
from turnwright.encounters.normaliser import schema_key
from turnwright.encounters.rows import Cell, Row
from turnwright.encounters.schema_checks import MOST_MISTAKES
from turnwright.encounters.sheets import sheet_rows
from turnwright.encounters.yaml_rows import yaml_rows
from turnwright.engine.commands.fields import has_fixed_domain, read_value, with_dice_read
from turnwright.engine.commands.kinds import drawn_from, unknown_kind
from turnwright.engine.commands.lineup import secret_key, tactics_key
from turnwright.engine.commands.statuses import status_named
from turnwright.engine.commands.words import Words, items_in, names_with
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.setup import Entrant, Located
from turnwright.engine.state.setup_data import write_bestiary
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.model.falling import vital_fields
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.types import Sort
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import closest, counted, fold, listing, whole_number

_SINGLE_KEYS, _LIST_KEYS = ("side", "group", "tactics"), ("statuses", "secret")
_PLAIN_SORTS = (Sort.WHOLE, Sort.FRACTION, Sort.TRUTH, Sort.TEXT)  # Any other names something in a fight.
_NO_VALUE = ("-", "–", "—", "n/a")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([,.'’ \xa0\u202f])\d{3}(\1\d{3})*")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+")
_PERCENT = re.compile(r"(?<=\d)\s?%$")
_SHORTEST_ABBREVIATION = 3  # `Dex` is `dexterity`, but `AC` is not `accuracy`.


def with_bestiary(file: EncounterFile, blank: Fight) -> EncounterFile:
    """`blank` is a fight under the rules, with nobody in it. A file can be held against other rules again.

    A bad cell is an error if a combatant needs it. Otherwise it is a warning, so that one odd row stops no fight.
    """
    bestiary = _Bestiary(blank)
    warnings = [each for each in file.warnings if each.code not in ("unused-column", "bad-cell")]
    warnings += [warning for each in file.bestiary_files for warning in bestiary.read(each)]
    sheets = {each.source for each in file.bestiary_files}
    combatants = tuple(bestiary.drawn_on(each, sheets) for each in file.combatants)
    given = (each for entry in combatants for each in _values_of(entry))
    if needed := dict.fromkeys(bestiary.faults[each] for each in given if each in bestiary.faults):
        raise TurnwrightError(*list(needed)[:MOST_MISTAKES])
    if faults := list(dict.fromkeys(bestiary.faults.values())):
        more = f"; the bestiary has {counted(len(faults) - 1, 'more bad cell')}" * (len(faults) > 1)
        advice = f"this fight starts without it, but `gm join` cannot use it{more}"
        related = tuple(Related(each.span, "and here") for each in faults[1:4] if each.span)
        warnings.append(replace(faults[0], code="bad-cell", severity="warning", help=advice, related=related))
    # Whoever joins later is on the side of the bestiary's combatants, if they all have the same.
    sides = {fold(each.side or ""): each.side for each in combatants[::-1] if each.kind}
    usual = next(iter(sides.values())) if len(sides) == 1 else None
    kept = write_bestiary(replace(kind, side=kind.side or usual) for kind in bestiary.kinds.values())
    return replace(file, combatants=combatants, bestiary=kept, warnings=tuple(warnings))


def _values_of(entry: Entrant) -> list[Located[object]]:
    return [*(given for _, given in entry.stats), *entry.statuses, *entry.secret, *filter(None, [entry.tactics])]


class _Bestiary:
    def __init__(self, blank: Fight) -> None:
        self._fight, self._ruleset = blank, blank.program.ruleset
        own = (each for each in self._ruleset.fields.values() if each.level == "combatant" and not each.hidden)
        self._fields = {schema_key(each.name): each for each in own}
        self.kinds: dict[str, Entrant] = {}
        self.faults: dict[Located[object], Diagnostic] = {}

    def read(self, file: BestiaryFile) -> list[Diagnostic]:
        """Returns the warning that names the columns that these rules do not use, if there are any."""
        reader = sheet_rows if file.path.suffix.lower() in SHEET_SUFFIXES else yaml_rows
        found = reader(file.source, self._fields, self._ruleset.limits)
        names = [each.name for each in self._fields.values()]
        if found is None:
            message = f"`{file.named.value}` is not a bestiary for these rules"
            advice = f"it needs a column `name`, and one for at least one of their stats: {listing(names)}"
            raise TurnwrightError.of("not-a-bestiary", message, file.named.span, advice)
        for row in found.rows:
            self._add(row, found.separator)
        headings = {schema_key(cell.heading.value): cell.heading for row in found.rows[::-1] for cell in row.cells}
        known = {*self._fields, *_SINGLE_KEYS, *_LIST_KEYS}
        unused = sorted((each for key, each in headings.items() if key not in known), key=_start)
        if not unused:
            return []
        message = f"these rules do not use {listing((each.value for each in unused), 'or')} in `{file.named.value}`"
        absent = {each.name: each for key, each in self._fields.items() if key not in headings}
        near = ((each.value, _meant_by(each.value, [*absent])) for each in unused[:MOST_MISTAKES])
        hints = [f"is `{heading}` meant to be `{name}`?" for heading, name in near if name]
        vital = vital_fields(self._ruleset)
        if stats := [name for name, each in absent.items() if each.keyword == "stat" or each in vital]:
            hints.append(f"it has no column for {listing(stats)}")
        return [Diagnostic("unused-column", message, unused[0].span, " ".join(hints) or None, severity="warning")]

    def drawn_on(self, entry: CombatantEntry, sheets: set[Source]) -> CombatantEntry:
        if entry.kind is None:
            return entry
        if (kind := self.kinds.get(fold(entry.kind.value))) is None:
            raise unknown_kind(entry.kind, [each.name.value for each in self.kinds.values()])
        own = tuple((name, given) for name, given in entry.stats if not (given.span and given.span.source in sheets))
        if entry.name.span == entry.kind.span and entry.name.value.startswith(entry.kind.value):  # `from` named them.
            spelt = kind.name.value
            name = replace(entry.name, value=spelt + entry.name.value.removeprefix(entry.kind.value))
            crowd = entry.crowd and entry.crowd._replace(name=spelt)
            entry = replace(entry, name=name, kind=replace(entry.kind, value=spelt), crowd=crowd)
        return drawn_from(replace(entry, stats=own), kind)

    def _add(self, row: Row, separator: str | None) -> None:
        name, limits = Located(" ".join(str(row.name.given.value).split()), row.name.given.span), self._ruleset.limits
        if first := self.kinds.get(fold(name.value)):
            related = (Related(first.name.span, "first here"),) if first.name.span else ()
            message = f"{row.name.place}: two kinds are called `{name.value}`"
            raise TurnwrightError(Diagnostic("repeated-name", message, name.span, "rename one of them", related))
        stats, others = [], dict[str, Any]()
        for cell in (row.name, *row.cells):
            key, given = schema_key(cell.heading.value), cell.given
            is_used = cell is row.name or key in self._fields or key in (*_SINGLE_KEYS, *_LIST_KEYS)
            if is_used and len(given.value) > limits.list_size:
                raise TurnwrightError(limits.exceeded("list_size", f"{cell.place} is too long", given.span))
            if cell is row.name or not is_used:
                continue
            field = self._fields.get(key)
            if fold(str(given.value)) in _NO_VALUE and not (field and field.type.sort is Sort.TEXT):
                continue
            if field:
                stats.append((Located(field.name, cell.heading.span), self._stat(name.value, field, cell, separator)))
            else:
                others[key] = self._other(key, cell)
        self.kinds[fold(name.value)] = Entrant(name=name, stats=tuple(stats), **others)

    def _stat(self, name: str, field: Field, cell: Cell, separator: str | None) -> Located[Any]:
        given: Located[Any] = cell.given
        try:
            if field.type.optional and given.value == "?":
                given = Located("unknown", given.span)
            elif field.type.numeric and isinstance(given.value, str):
                given = Located(_number(_PERCENT.sub("", given.value), field, separator, given.span), given.span)
            if has_fixed_domain(field) and (field.type.item or field.type).sort in _PLAIN_SORTS:
                who = self._fight.program.new_combatant()
                who.name = name
                read_value(self._fight, field, who, with_dice_read(field, given, self._ruleset.limits))
        except CommandError as error:
            # In quotes it is no number, so that `gm join` cannot read it one way or the other.
            is_ambiguous = error.diagnostics[0].code == "ambiguous-sheet"
            given = Located(f'"{given.value}"', given.span) if is_ambiguous else given
            self._note_fault(given, cell, error)
        return given

    def _other(self, key: str, cell: Cell) -> object:
        """A column that is one of a combatant's own keys."""
        value, span = cell.given.value, cell.given.span
        texts = value if isinstance(value, tuple) else items_in(value) if key in _LIST_KEYS else [value]
        if key in _SINGLE_KEYS and len(texts) != 1:
            raise TurnwrightError.of("wrong-kind", f"{cell.place}: `{key}` must be text, not a list", span)
        items = tuple(Located(each.strip(), span) for each in texts)
        for item in items:
            try:
                if key == "statuses":
                    status_named(self._fight, Words(item))
                elif key in ("secret", "tactics"):
                    (secret_key if key == "secret" else tactics_key)(self._ruleset, item)
            except CommandError as error:
                self._note_fault(item, cell, error)
        return items if key in _LIST_KEYS else items[0] if key == "tactics" else items[0].value

    def _note_fault(self, given: Located[object], cell: Cell, error: CommandError) -> None:
        fault = error.diagnostics[0]
        self.faults[given] = replace(fault, message=f"{cell.place}: {fault.message}")


def _meant_by(heading: str, stats: list[str]) -> str | None:
    longer = names_with(heading, stats) if len(heading) >= _SHORTEST_ABBREVIATION else []
    return closest(heading, stats) or next(iter(longer), None)


def _start(heading: Located[str]) -> int:
    return heading.span.start if heading.span else 0


def _number(text: str, field: Field, separator: str | None, span: Span | None) -> str | int:
    """A cell as an encounter would write it. YAML has no `separator`, and writes its numbers that way already."""
    if separator and (grouped := _GROUPED.fullmatch(text)):
        mark, is_exact = grouped[1], field.type.sort is Sort.FRACTION
        # A sheet whose cells are parted by commas most likely writes 1,200 and 62.125. Any other may not.
        if grouped[2] or mark not in ",." or (separator == mark == "," and not is_exact):
            text = text.replace(mark, "")
        elif not (separator == "," and mark == "." and is_exact):
            whole, decimal = text.replace(mark, ""), text.replace(mark, ".").rstrip("0").rstrip(".")
            advice = f"write `{whole}`, or `{decimal}{'0' * (len(decimal) == len(text))}`"
            raise CommandError.of("ambiguous-sheet", f"`{text}` could be {whole} or {decimal}", span, advice)
    elif separator and _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    number = whole_number(text)
    return text if number is None else number
