"""Drawing the board in a terminal, in the room that there is."""

from collections.abc import Iterator
from itertools import chain

from rich.text import Text

from turnwright import Combat
from turnwright.frontends.table.commands import as_typed
from turnwright.rendering.board import FORECAST_TITLE, Amount, Board, BoardRow, board_of, is_setting_up
from turnwright.rendering.secrecy import audience
from turnwright.rendering.styled_text import GAP, aligned, join_wrapped, styled, styled_name

_WIDEST_CELL = 24
_SHORT_TITLE, _SHORT_SIDE = 6, 4
_LEAST_ROWS = 3
_MOST_LISTED = 2  # lines


def is_under_way(combat: Combat) -> bool:
    return combat.prompt is not None and not is_setting_up(combat)


def draw_board(combat: Combat, width: int, height: int | None = None) -> list[Text]:
    """With a `height`, the rows that do not fit are left out, and none is wider than `width`."""
    board = board_of(combat)
    present = [row for row in board.rows if row.is_present]
    footer = list(_footer(board, width, is_whole=height is None))
    room = len(present) if height is None else height - len(footer) - 2
    if len(present) > room:
        shown = present[: max(room - 1, _LEAST_ROWS)]
        if hidden := len(present) - len(shown):
            footer.insert(0, styled(f"  and {hidden} more: `{as_typed(combat, 'show')}` lists everyone", "dim"))
        present = shown
    title = styled(board.clock and f"── {board.clock} ", "bold")
    title.append("─" * (width - title.cell_len - 1), "dim")
    lines = _grid(board, present, width) if present else []
    if height is not None:
        for line in lines:
            line.truncate(width - 1, overflow="ellipsis")
    return [title, *lines, *footer]


def draw_combatant(combat: Combat, name: str) -> list[Text]:
    """All that is known of one combatant."""
    board = board_of(combat)
    row = next(each for each in board.rows if each.name == name)
    remark = row.side + (row.group and f", group {row.group}") + ("" if row.is_present else ", out of the fight")
    title = styled_name(board.sides, name) + styled(GAP + remark, "dim")
    facts = [_fact(label, amount) for label, amount in row.values.items()]
    facts += [_fact(label, amount, "the group's") for label, amount in row.group_values.items()]
    facts += [(styled(status), styled(until)) for status, until in row.statuses]
    return [title, *(Text(GAP) + line for line in aligned(facts))]


def _fact(label: str, amount: Amount, whose: str = "") -> tuple[Text, Text]:
    remark = "; ".join(filter(None, [whose, audience(amount.known_to)]))
    return styled(label), styled(str(amount)) + styled(remark and f"{GAP}({remark})", "dim")


def _grid(board: Board, rows: list[BoardRow], width: int) -> list[Text]:
    names = [_sign(row) + styled_name(board.sides, row.name) for row in rows]
    sides = [_column("", [styled(row.side, "dim") for row in rows])] * any(row.side != row.name for row in rows)
    groups = [_column("group", [styled(row.group, "dim") for row in rows])] * any(row.group for row in rows)
    statuses = [Text(""), *(styled(", ".join(status for status, _ in row.statuses), "green") for row in rows)]
    texts = {name: [str(row.values[name]) for row in rows] for name in (*board.pools, *board.stats)}
    values = {
        name: _column(name, [styled(each, "bold" if name in board.pools else "") for each in cells])
        for name, cells in texts.items()
    }
    pools = [values[name] for name in board.pools if set(texts[name]) != {"0"}]
    telling = [values[name] for name in board.stats if len(set(texts[name])) > 1]
    shown = [_column("", names), *sides, *pools, statuses]
    if sum(map(_width, (*shown, *groups, *telling))) > width:
        for title, *_ in pools:
            title.truncate(_SHORT_TITLE, overflow="ellipsis")
    if sum(map(_width, shown)) > width:
        for cell in chain(*sides):
            cell.truncate(_SHORT_SIDE, overflow="ellipsis")
    # The room that is left goes to groups, then to stats that differ, and last to values that are the same for all.
    for column in (*groups, *telling, *(values[name] for name in (*board.stats, *board.pools))):
        if not _is_among(column, shown) and sum(map(_width, (*shown, column))) <= width:
            shown.append(column)
    chosen = (each for each in (*sides, *groups, *values.values()) if _is_among(each, shown))
    return aligned(list(zip(shown[0], *chosen, statuses, strict=True)))


def _is_among(column: list[Text], columns: list[list[Text]]) -> bool:
    return any(each is column for each in columns)


def _sign(row: BoardRow) -> Text:
    return styled("▶ ", "bold") if row.is_acting else styled("? ", "dim") if row.is_guessed else Text(GAP)


def _column(title: str, cells: list[Text]) -> list[Text]:
    for cell in cells:
        cell.truncate(_WIDEST_CELL, overflow="ellipsis")
    return [styled(title, "dim"), *cells]


def _width(column: list[Text]) -> int:
    return max(cell.cell_len for cell in column) + len(GAP)


def _footer(board: Board, width: int, *, is_whole: bool) -> Iterator[Text]:
    lists = {
        "Fight": [styled(board.fight_values)] if board.fight_values else [],
        "Sides": [styled(each) for each in board.side_values],
        "Groups": [styled(each) for each in board.group_values],
        "Out": [styled(row.name, "dim") for row in board.rows if not row.is_present],
        "Waiting": [styled(f"{actor}'s {action}", "yellow") for actor, action in board.waiting],
        FORECAST_TITLE: [styled_name(board.sides, turn.actor, turn.action) for turn in board.forecast],
    }
    for title, phrases in lists.items():
        if phrases:
            lines = list(join_wrapped(styled(f"{title}: ", "dim"), phrases, " · ", width - 2))
            if title == FORECAST_TITLE:
                del lines[1:]
            elif len(lines) > _MOST_LISTED and not is_whole:
                lines[_MOST_LISTED - 1 :] = [lines[_MOST_LISTED - 1] + styled(" …", "dim")]
            yield from lines
