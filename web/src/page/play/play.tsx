// The Play view: one fight, run by hand. What is asked stays at the foot, and the rest scrolls above it.

import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Bench } from "../bench.js";
import { BoardView } from "./board.js";
import { CommandBox } from "./command-box.js";
import { singlePresses } from "./double-taps.js";
import { FightMenu } from "./fight-menu.js";
import { Fight } from "./fight.js";
import { ChangedFiles, NoFight, SetupView } from "./notices.js";
import { PromptView } from "./prompt.js";
import { ReplyView } from "./reply.js";
import { Rulings } from "./rulings.js";
import { TimelineView } from "./timeline.js";
import "./play.css";

/** The sheet that is open. Rulings are about one combatant, or with null about the whole fight. */
type OpenSheet = "menu" | { about: string | null } | null;

export function Play({ bench }: { bench: Bench }) {
  const fight = useMemo(() => new Fight(bench), [bench]);
  const guards = useMemo(singlePresses, []);
  const sheet = useSignal<OpenSheet>(null);
  const table = fight.table.value;
  const [isVisible, files] = [bench.visible.value, bench.encounter.value];

  useEffect(() => void fight.restore(), [fight]);
  useEffect(() => {
    if (isVisible) void fight.followFiles();
  }, [isVisible, bench.restarts.value, files?.fingerprint, files?.sound, table?.edition, fight.origin.value]);
  // A modal sheet that is hidden would leave the whole page inert.
  useSignalEffect(() => {
    if (!bench.visible.value) sheet.value = null;
  });

  const close = () => (sheet.value = null);
  const show = (wanted: OpenSheet) => {
    fight.clearReply();
    sheet.value = wanted;
  };
  const step = (label: string, isPossible: boolean, line: string) => (
    <button class="quiet" aria-disabled={!isPossible} onClick={() => isPossible && void fight.command(line)}>
      {label}
    </button>
  );

  return (
    <section class="play" aria-label="Play" aria-busy={fight.busy.value} {...guards}>
      <header class="play-bar">
        <h2>{table?.is_setting_up ? "Starting rolls" : table?.board.clock}</h2>
        {step("Undo", table?.can_undo ?? false, "/undo")}
        {step("Redo", table?.can_redo ?? false, "/redo")}
        <button aria-haspopup="dialog" onClick={() => show("menu")}>
          Fight…
        </button>
      </header>
      {table ? (
        <>
          {fight.isFresh.value ? <SetupView fight={fight} table={table} /> : <ChangedFiles fight={fight} />}
          <div class="play-panes">
            <BoardView fight={fight} table={table} onPick={(about) => show({ about })} />
            <TimelineView table={table} />
          </div>
          <footer class="play-dock">
            {!sheet.value && <ReplyView fight={fight} />}
            <PromptView fight={fight} table={table} />
            <CommandBox fight={fight} />
          </footer>
        </>
      ) : (
        <NoFight fight={fight} />
      )}
      {sheet.value === "menu" && <FightMenu fight={fight} onRule={() => show({ about: null })} onClose={close} />}
      {table && sheet.value && sheet.value !== "menu" && (
        <Rulings fight={fight} table={table} about={sheet.value.about} onClose={close} />
      )}
      <p class="unseen" role="status" aria-label="News">
        {fight.news}
      </p>
    </section>
  );
}
