// What is asked, and the ways to answer it.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Arguments, needsArguments } from "./arguments.js";
import { Dice } from "./dice.js";
import type { Fight } from "./fight.js";
import { Options } from "./options.js";
import { asked, sideStyle } from "./table.js";
import type { ChoiceGroup, Table } from "./table.js";

const MOST_ACTIONS = 6;

export function PromptView({ fight, table }: { fight: Fight; table: Table }) {
  const { prompt, board, notes } = table;
  const frame = useRef<HTMLDivElement>(null);
  const taken = useRef(new Set<string>());
  const moment = fight.moment.value;
  useKeptFocus(frame);
  return (
    <div class="play-prompt" role="group" aria-labelledby="play-asked" ref={frame}>
      <div class="play-asked" style={sideStyle(board, prompt?.actor ?? "")}>
        <h2 id="play-asked">{asked(table)}</h2>
        {prompt && (
          <button class="quiet" onClick={() => void fight.command("/auto")}>
            {prompt.kind === "roll" ? "Roll for me" : table.is_random ? "Draw for me" : "Choose for me"}
          </button>
        )}
      </div>
      {notes.map((note) => (
        <p class="muted">{note}</p>
      ))}
      {prompt?.sealed && <p class="muted">This choice stays hidden until everyone has chosen.</p>}
      <Answers key={moment} fight={fight} table={table} taken={taken.current} />
    </div>
  );
}

/** `taken` has the actions that each combatant has been given, which are never put behind More. */
function Answers({ fight, table, taken }: { fight: Fight; table: Table; taken: Set<string> }) {
  const picked = useSignal<ChoiceGroup | null>(null);
  const { prompt, groups, board } = table;
  const [first] = groups;
  if (!prompt || !first) {
    return (
      <button class="primary" data-first onClick={() => void fight.restart()}>
        Play again
      </button>
    );
  }
  if (!first.is_action && first.numbers.length) return <Dice fight={fight} numbers={first.numbers} />;
  if (picked.value) {
    return <Arguments fight={fight} board={board} group={picked.value} onBack={() => (picked.value = null)} />;
  }

  const keyOf = (group: ChoiceGroup) => `${prompt.actor}\n${group.name}`;
  const take = (group: ChoiceGroup) => {
    // The buttons would give a sealed choice away.
    if (!prompt.sealed) taken.add(keyOf(group));
    if (needsArguments(group)) picked.value = group;
    else void fight.choose(group.variants[0]!.choice.command);
  };
  const pass = groups.find((group) => group.is_pass);
  const options = groups
    .filter((group) => group !== pass)
    .map((group) => ({
      label: needsArguments(group) ? `${group.name}…` : group.variants[0]!.choice.command,
      remark: group.cost,
      style: sideStyle(board, group.is_action ? "" : group.name),
      isFamiliar: taken.has(keyOf(group)),
      pick: () => take(group),
    }));
  return (
    <Options options={options} most={first.is_action ? MOST_ACTIONS : undefined}>
      {pass && (
        <button class={`play-pass ${table.default_answer ? "primary" : ""}`} data-first onClick={() => take(pass)}>
          {pass.name === "end" ? "End turn" : "Pass"}
        </button>
      )}
    </Options>
  );
}

/** When the control that has the focus goes away, the first answer takes it. */
function useKeptFocus(frame: { current: HTMLElement | null }) {
  useLayoutEffect(() => {
    const play = frame.current?.closest(".play");
    if (!play) return;
    let focused: Element | null = null;
    const remember = (event: Event) => (focused = event.target as Element);
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected || document.activeElement !== document.body) return;
      frame.current?.querySelector<HTMLElement>("[data-first]")?.focus({ preventScroll: true });
    });
    play.addEventListener("focusin", remember);
    observer.observe(play, { childList: true, subtree: true });
    return () => {
      play.removeEventListener("focusin", remember);
      observer.disconnect();
    };
  }, [frame]);
}
