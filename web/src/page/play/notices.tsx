// What is said above the fight: how it starts, that its files have changed, or why there is none.

import { useSignal } from "@preact/signals";
import type { Fight } from "./fight.js";
import { ReplyView } from "./reply.js";
import { sidesOf } from "./table.js";
import type { Table } from "./table.js";

export function SetupView({ fight, table }: { fight: Fight; table: Table }) {
  const { real_dice, autopilot } = fight.origin.value.setup;
  const toggled = (sides: string[], side: string) =>
    sides.includes(side) ? sides.filter((each) => each !== side) : [...sides, side];
  return (
    <div class="play-setup" role="group" aria-label="How the fight starts">
      <button aria-pressed={real_dice} onClick={() => void fight.restart((setup) => ({ real_dice: !setup.real_dice }))}>
        Real dice
      </button>
      <span class="muted">Autopilot</span>
      {sidesOf(table.board).map((side) => (
        <button
          key={side}
          aria-label={`Autopilot for ${side}`}
          aria-pressed={autopilot.includes(side)}
          onClick={() => void fight.restart((setup) => ({ autopilot: toggled(setup.autopilot, side) }))}
        >
          {side}
        </button>
      ))}
      <button class="quiet" onClick={() => void fight.restart(() => ({ seed: Math.floor(Math.random() * 1e6) }))}>
        New seed
      </button>
    </div>
  );
}

export function ChangedFiles({ fight }: { fight: Fight }) {
  const putOff = useSignal<string | null>(null);
  const [changed, open, began] = [fight.changed.value, fight.bench.encounter.value, fight.origin.value.encounter];
  if (!changed || !open || putOff.value === open.fingerprint) return null;
  const isElsewhere = began !== null && began !== open.path;
  const canCarryOn = changed === "rules" && !isElsewhere && !fight.table.value?.over;
  const text = isElsewhere
    ? `This fight is from ${began}, and ${open.path} is now open.`
    : changed === "rules"
      ? "The rules now differ from this fight's."
      : "The encounter now differs from this fight's.";
  return (
    <div class="play-notice note warning row" role="status">
      <p>{text}</p>
      {canCarryOn && <button onClick={() => void fight.changeRules()}>Carry on under them</button>}
      <button onClick={() => void fight.restart()}>Restart</button>
      <button class="quiet" onClick={() => (putOff.value = open.fingerprint)}>
        Not now
      </button>
    </div>
  );
}

export function NoFight({ fight }: { fight: Fight }) {
  const open = fight.bench.encounter.value;
  const hasFailed = fight.reply.value.problems.length > 0;
  const reason = fight.isStuck.value
    ? "The fight that this browser kept could not be opened."
    : !open
      ? "Open an encounter, or a saved fight, to play."
      : !open.sound
        ? "The fight will begin once the mistakes in its files are mended."
        : hasFailed
          ? "The fight could not begin."
          : "Setting up the fight…";
  return (
    <div class="play-empty stack">
      <p>{reason}</p>
      <ReplyView fight={fight} />
      {fight.isStuck.value && (
        <div class="row">
          <button onClick={() => void fight.restore()}>Try again</button>
          <button onClick={() => void fight.download()}>Download it</button>
          <button onClick={() => void fight.restart()}>Start another</button>
        </div>
      )}
    </div>
  );
}
