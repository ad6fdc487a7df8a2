// The board: everyone in order with their pools and statuses, what is shared, and the guess at what follows.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fight } from "./fight.js";
import { sideStyle } from "./table.js";
import type { Amount, Board, BoardRow, Table } from "./table.js";

interface Props {
  fight: Fight;
  table: Table;
  onPick: (name: string) => void;
}

const MOST_BESIDE_A_NAME = 3;

export function BoardView({ fight, table, onPick }: Props) {
  const { board, is_setting_up, over } = table;
  const pane = useRef<HTMLElement>(null);
  const acting = board.rows.find((row) => row.is_acting)?.name;
  useLayoutEffect(() => pane.current?.scrollTo({ top: 0 }), [acting]);
  // Until the starting rolls are in, the order is only chance.
  const rows = is_setting_up
    ? Object.keys(board.sides).flatMap((who) => board.rows.filter(({ name }) => name === who))
    : board.rows;
  const pools = poolsToShow(board);
  const shared = [...board.side_values, ...board.group_values];
  if (board.fight_values) shared.push(`The fight: ${board.fight_values}`);
  const hasMarks = [...shared, ...board.waiting.map(({ action }) => action)].some((text) => text.includes("‹"));
  return (
    <section class="play-board" aria-label="Board" ref={pane}>
      {!is_setting_up && !over && (
        <button class="quiet play-why" onClick={() => void fight.command("/why")}>
          Why this order?
        </button>
      )}
      <ol aria-label="Order">
        {rows.map((row) => (
          <Combatant key={row.name} fight={fight} table={table} row={row} pools={pools} onPick={onPick} />
        ))}
      </ol>
      {shared.length > 0 && (
        <ul class="play-shared" aria-label="Shared values">
          {shared.map((values) => (
            <li>{values}</li>
          ))}
        </ul>
      )}
      {hasMarks && <p class="muted">‹…› marks a secret</p>}
      {!is_setting_up && !over && <Forecast board={board} />}
    </section>
  );
}

/** Where there are many, the first stands beside the name, and those that anyone has go in a line below. */
function poolsToShow({ pools, stats, rows }: Board) {
  const all = [...pools, ...stats.filter((stat) => rows.some(({ values }) => values[stat]?.known_to))];
  if (all.length <= MOST_BESIDE_A_NAME) return { beside: all, below: [] };
  const isInUse = (name: string) => rows.some(({ values }) => values[name]?.text !== "0");
  return { beside: all.slice(0, 1), below: all.slice(1).filter(isInUse) };
}

interface RowProps extends Props {
  row: BoardRow;
  pools: { beside: string[]; below: string[] };
}

function Combatant({ fight, table: { board, is_setting_up }, row, pools, onPick }: RowProps) {
  const remarks = [
    row.side !== row.name && row.side,
    row.group,
    row.autopilot && "auto",
    row.is_present ? row.is_guessed && !is_setting_up && "place guessed" : "out",
  ];
  const waiting = board.waiting.filter(({ actor }) => actor === row.name);
  const below = Object.entries(row.values).filter(([name]) => pools.below.includes(name));
  return (
    <li class={row.is_present ? "" : "out"} aria-current={row.is_acting} style={sideStyle(board, row.name)}>
      <button class="quiet play-who" aria-haspopup="dialog" onClick={() => onPick(row.name)}>
        <b>{row.name}</b> <small>{remarks.filter(Boolean).join(" · ")}</small>
      </button>
      {!is_setting_up && (
        <div class="play-values">
          {pools.beside.map((name) => (
            <Value key={name} fight={fight} who={row.name} name={name} amount={row.values[name]} />
          ))}
        </div>
      )}
      {!is_setting_up && row.is_present && below.length > 0 && (
        <p class="play-lesser">
          {below.map(([name, amount]) => (
            <span>
              {labelOf(name, amount)} <b>{marked(amount)}</b>
              {capOf(amount)}{" "}
            </span>
          ))}
        </p>
      )}
      {row.statuses.length + waiting.length > 0 && (
        <ul class="play-tags">
          {row.statuses.map(({ name, until }) => (
            <li>
              {name} <small>{until}</small>
            </li>
          ))}
          {waiting.map(({ action }) => (
            <li class="waiting">
              {action} <small>waiting</small>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

const labelOf = (name: string, { known_to }: Amount) => (known_to ? `${name} (secret)` : name);
const marked = ({ text, known_to }: Amount) => (known_to ? `‹${text}›` : text);
const capOf = ({ cap }: Amount) => (cap === null ? "" : `/${cap}`);

/** Pressing it asks why it is so. */
export function Value({ fight, who, name, amount }: { fight: Fight; who: string; name: string; amount?: Amount }) {
  if (!amount) return null;
  const { text, fullness } = amount;
  const [label, most] = [labelOf(name, amount), capOf(amount)];
  return (
    <button
      class="quiet play-value"
      aria-label={`${who} ${label} ${text}${most}. Why?`}
      onClick={() => void fight.command(`/why ${who} ${name}`)}
    >
      <small>{label}</small>
      <span>
        <b>{marked(amount)}</b>
        <small>{most}</small>
      </span>
      {fullness !== null && <i style={{ "--full": `${fullness * 100}%` }} />}
    </button>
  );
}

function Forecast({ board }: { board: Board }) {
  return (
    <div class="play-forecast">
      <h3>A guess at what follows</h3>
      <ol aria-label="A guess at what follows">
        {board.forecast.map(({ actor, action, when }) => (
          <li style={sideStyle(board, actor)}>
            {action ? `${actor}'s ${action}` : actor} <small>{when}</small>
          </li>
        ))}
      </ol>
      <p class="muted">{board.forecast_note}</p>
    </div>
  );
}
