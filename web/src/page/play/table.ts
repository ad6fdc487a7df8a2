// Names for the parts of what the engine tells of a fight.

import type { Result } from "../../protocol/index.js";

export type Table = Result<"table.show">;
export type Outcome = Result<"table.command">;
export type Menus = Result<"table.rulings">;
export type Board = Table["board"];
export type BoardRow = Board["rows"][number];
export type Amount = BoardRow["values"][string];
export type ChoiceGroup = Table["groups"][number];
export type Variant = ChoiceGroup["variants"][number];
export type OpenNumber = ChoiceGroup["numbers"][number];

const SIDE_COLOURS = 6;

/** The style that gives `--side` a combatant's colour. Anything else has none. */
export function sideStyle(board: Board, name: string): Record<string, string> {
  return Object.hasOwn(board.sides, name) ? { "--side": `var(--side-${board.sides[name]! % SIDE_COLOURS})` } : {};
}

export function sidesOf(board: Board): string[] {
  const rows = board.rows.toSorted((one, other) => board.sides[one.name]! - board.sides[other.name]!);
  return [...new Set(rows.map((row) => row.side))];
}

export function asked({ prompt, winner }: Table): string {
  return prompt?.text ?? (winner ? `The fight is over. Winner: ${winner}` : "The fight is over, with no winner");
}
