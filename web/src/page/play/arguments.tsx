// An action's arguments, one at a time. The choices come from the engine, and each pick narrows them.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Fight } from "./fight.js";
import { Options } from "./options.js";
import { sideStyle } from "./table.js";
import type { Board, ChoiceGroup, OpenNumber, Variant } from "./table.js";

export function needsArguments({ variants, numbers }: ChoiceGroup): boolean {
  return variants.length > 1 || numbers.some(({ low, high }) => low !== high);
}

interface Props {
  fight: Fight;
  board: Board;
  group: ChoiceGroup;
  onBack: () => void;
}

export function Arguments({ fight, board, group, onBack }: Props) {
  const picks = useSignal<{ label: string; variants: Variant[] }[]>([]);
  const form = useRef<HTMLFormElement>(null);
  const variants = picks.value.at(-1)?.variants ?? group.variants;
  const { parameter, ways } = nextPick(variants);
  const isLast = [...ways.values()].every((each) => each.length === 1);

  const give = ({ choice }: Variant) => {
    if (!form.current?.reportValidity()) return;
    const typed = new FormData(form.current);
    const open = choice.parameters.filter(({ low }) => low !== null);
    void fight.choose(
      choice.command,
      open.map(({ name, low }) => Number(typed.get(name) ?? low)),
    );
  };
  const back = () => (picks.value.length ? (picks.value = picks.value.slice(0, -1)) : onBack());
  const sideOf = (who?: string | null) => board.rows.find(({ name }) => name === who)?.side;
  const ownSide = sideOf(fight.table.value?.prompt?.actor);
  const isOpponent = (label: string) => Number((sideOf(label) ?? ownSide) !== ownSide);
  const opponentsFirst = [...ways].toSorted(([one], [other]) => isOpponent(other) - isOpponent(one));
  const options = opponentsFirst.map(([label, left]) => ({
    label,
    remark: left.length === 1 && left[0]!.cost !== group.cost ? left[0]!.cost : "",
    style: sideStyle(board, label),
    pick: () =>
      isLast || isSettled(left) ? give(left[0]!) : (picks.value = [...picks.value, { label, variants: left }]),
  }));
  const submit = (event: Event) => {
    event.preventDefault();
    if (variants.length === 1) give(variants[0]!);
  };

  return (
    <div key={picks.value.length} class="play-arguments" onKeyDown={({ key }) => key === "Escape" && back()}>
      <form class="row" ref={form} onSubmit={submit}>
        <p>
          <b>{[group.name, ...picks.value.map(({ label }) => label)].join(" ")}</b> <small>{group.cost}</small>
          {parameter && <span class="muted"> · which {parameter}?</span>}
        </p>
        {isLast && openNumbers(variants).map((number) => <Stepper key={number.name} {...number} />)}
      </form>
      <Options options={options}>
        <button class="play-pass" onClick={back}>
          Back
        </button>
      </Options>
    </div>
  );
}

/** The first parameter in which the variants differ, and those that go with each of its values. */
function nextPick(variants: Variant[]): { parameter?: string; ways: Map<string, Variant[]> } {
  for (const [place, { name }] of variants[0]!.choice.parameters.entries()) {
    const ways = new Map<string, Variant[]>();
    for (const variant of variants) {
      const { value, low } = variant.choice.parameters[place]!;
      const word = typeof value === "string" ? value : variant.choice.words[place];
      const label = low !== null ? `with ${name}` : value === null || word === undefined ? `no ${name}` : word;
      ways.set(label, [...(ways.get(label) ?? []), variant]);
    }
    if (ways.size > 1) return { parameter: name, ways };
  }
  return { ways: new Map(variants.map((each) => [`${each.choice.action} ${each.label}`.trim(), [each]])) };
}

function isSettled(variants: Variant[]): boolean {
  return variants.length === 1 && !openNumbers(variants).length;
}

/** Each with the widest of its ranges, since the engine refuses a number that does not suit the rest. */
function openNumbers(variants: Variant[]): OpenNumber[] {
  const all = variants.flatMap(({ choice }) => choice.parameters.filter(({ low }) => low !== null));
  const widestLast = all.toSorted((one, other) => (one.high ?? Number.MAX_VALUE) - (other.high ?? Number.MAX_VALUE));
  const widest = new Map([...all, ...widestLast].map((each) => [each.name, each]));
  return [...widest.values()].filter(({ name }) => all.some((each) => each.name === name && each.low !== each.high));
}

function Stepper({ name, low, high }: OpenNumber) {
  const typed = useSignal(String(low));
  const step = (by: number, sign: string, label: string) => (
    <button
      type="button"
      aria-label={`${label} ${name}`}
      data-repeats
      data-first={by < 0 || undefined}
      onClick={() => (typed.value = String(Math.max(low ?? 0, Math.min(high ?? Infinity, Number(typed.value) + by))))}
    >
      {sign}
    </button>
  );
  return (
    <div class="play-stepper">
      <label for={`play-number-${name}`}>
        {name} <small>{high === null ? `${low} or more` : `${low} to ${high}`}</small>
      </label>
      {step(-1, "−", "Less")}
      <input
        id={`play-number-${name}`}
        name={name}
        type="number"
        required
        value={typed.value}
        onInput={(event) => (typed.value = event.currentTarget.value)}
      />
      {step(1, "+", "More")}
    </div>
  );
}
