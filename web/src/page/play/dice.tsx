// Entering real dice, or any other plain numbers: one tap for each small die, and digits for a large one.

import { useSignal } from "@preact/signals";
import type { Fight } from "./fight.js";
import type { OpenNumber } from "./table.js";

const MOST_FACES = 20;
const DIGITS = [..."1234567890"];

export function Dice({ fight, numbers }: { fight: Fight; numbers: OpenNumber[] }) {
  const typed = useSignal("");
  const [low, high] = [numbers[0]?.low ?? 0, numbers[0]?.high ?? Infinity];
  const hasFaces = high - low < MOST_FACES;
  const words = () => typed.value.split(/\s+/).filter(Boolean);
  const give = async () => {
    if (!fight.busy.value && !(await fight.command(typed.value))) typed.value = "";
  };
  const nextDie = () => {
    if (words().length >= numbers.length) void give();
    else typed.value = words().concat("").join(" ");
  };
  const press = (key: string) => {
    typed.value = hasFaces ? [...words(), key].join(" ") : typed.value + key;
    if (hasFaces) nextDie();
  };
  const submit = (event: Event) => {
    event.preventDefault();
    nextDie();
  };
  const faces = () => Array.from({ length: high - low + 1 }, (_, place) => String(low + place));
  const keys = hasFaces ? faces() : low < 0 ? [...DIGITS, "-"] : DIGITS;
  const range = high === Infinity ? `${low} or more` : `${low} to ${high}`;
  const wanted = numbers.length === 1 ? `A number, ${range}` : `${numbers.length} numbers, each ${range}`;
  return (
    <form class="play-dice" onSubmit={submit}>
      <div class="play-keys" style={{ "--columns": keys.length > 12 ? 7 : keys.length === 10 ? 5 : 6 }}>
        {keys.map((key) => (
          <button type="button" tabIndex={-1} data-repeats onClick={() => press(key)}>
            {key}
          </button>
        ))}
      </div>
      <div class="play-last">
        {/* The keys above stand in for a phone's own, which would cover the fight. */}
        <input
          aria-label={wanted}
          placeholder={wanted}
          inputMode="none"
          autocomplete="off"
          required
          data-first
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
        <button
          type="button"
          aria-label="Delete"
          data-repeats
          onClick={() => (typed.value = typed.value.replace(hasFaces ? /\S+\s*$/ : /.\s*$/, ""))}
        >
          ⌫
        </button>
        <button class="primary">Enter</button>
      </div>
    </form>
  );
}
