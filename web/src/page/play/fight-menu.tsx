// The sheet about the fight as a whole: the autopilot, saving and opening, and what can be written out.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { LARGEST_SAVE } from "../bench.js";
import type { Fight } from "./fight.js";
import { Sheet } from "./sheet.js";
import { sidesOf } from "./table.js";
import type { Board } from "./table.js";

interface Props {
  fight: Fight;
  onRule: () => void;
  onClose: () => void;
}

export function FightMenu({ fight, onRule, onClose }: Props) {
  const board = fight.table.value?.board;
  const closing = (done: Promise<boolean>) => void done.then((wentWell) => wentWell && onClose());
  const save = (event: SubmitEvent) => {
    event.preventDefault();
    const name = (new FormData(event.target as HTMLFormElement).get("name") as string).trim();
    closing(fight.saveAs(/\.json$/i.test(name) ? name : `${name}.save.json`));
  };
  return (
    <Sheet fight={fight} title="The fight" onClose={onClose}>
      {board && (
        <>
          <div class="row">
            <button aria-haspopup="dialog" onClick={onRule}>
              Newcomers and other rulings…
            </button>
            <button onClick={() => closing(fight.restart())}>Restart</button>
          </div>
          {!fight.table.value?.over && <Autopilot fight={fight} board={board} />}
          <h3>Save</h3>
          <form class="play-last" onSubmit={save}>
            <input name="name" aria-label="The save's name" required autocapitalize="off" defaultValue={fight.path} />
            <button class="primary">Save</button>
            <button type="button" onClick={() => closing(fight.download())}>
              Download
            </button>
          </form>
          <h3>Write out</h3>
          <div class="row">
            {sidesOf(board).map((side) => (
              <button onClick={() => closing(fight.command(`/party party.yaml ${side}`))}>{side} as a party</button>
            ))}
            <button onClick={() => closing(fight.command("/export timeline.html"))}>The timeline</button>
          </div>
        </>
      )}
      <Saves fight={fight} closing={closing} />
    </Sheet>
  );
}

function Autopilot({ fight, board }: { fight: Fight; board: Board }) {
  const flip = async (side: string, isOn: boolean) => {
    const word = (await fight.menus())?.sides.find(({ name }) => name === side)?.word;
    if (word) await fight.command(`gm auto ${word} ${isOn ? "off" : "on"}`);
  };
  return (
    <>
      <h3>Autopilot</h3>
      <div class="row">
        {sidesOf(board).map((side) => {
          const isOn = board.rows.every((row) => row.side !== side || row.autopilot);
          return (
            <button
              key={side}
              aria-label={`Autopilot for ${side}`}
              aria-pressed={isOn}
              onClick={() => void flip(side, isOn)}
            >
              {side}
            </button>
          );
        })}
      </div>
    </>
  );
}

function Saves({ fight, closing }: { fight: Fight; closing: (done: Promise<boolean>) => void }) {
  const { bench } = fight;
  const paths = useSignal<string[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => {
    bench.saves.list().then(
      (found) => (paths.value = found),
      (error: Error) => bench.notify(`The saved fights could not be listed: ${error.message}`, { error: true }),
    );
  }, [bench]);
  const openFile = () => {
    const file = picker.current?.files?.[0];
    if (!file) return;
    const read = async () => {
      if (file.size <= LARGEST_SAVE) return file.text();
      throw new Error(`\`${file.name}\` is over ${LARGEST_SAVE / 1e6} MB, which is too large for a save`);
    };
    // Otherwise the same file could not be chosen twice.
    closing(fight.open(file.name, read, null).finally(() => picker.current && (picker.current.value = "")));
  };
  return (
    <>
      <h3>Open</h3>
      <div class="row">
        {paths.value.map((path) => (
          <button
            aria-label={`Open ${path}`}
            onClick={() => closing(fight.open(path, () => bench.saves.read(path), path))}
          >
            {path}
          </button>
        ))}
        <button onClick={() => picker.current?.click()}>A file from this device…</button>
        <input type="file" accept=".json" hidden ref={picker} onChange={openFile} />
      </div>
    </>
  );
}
