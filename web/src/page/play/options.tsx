// A few buttons to pick from. A long list is cut short, or can be searched.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";

export interface Option {
  label: string;
  remark: string;
  style: Record<string, string>;
  /** It is shown even if the list is cut short. */
  isFamiliar?: boolean;
  pick: () => void;
}

const MOST_UNSEARCHED = 12;

/** With `most`, any beyond so many wait behind More. The children come last, and never scroll away. */
export function Options({
  options,
  most,
  children,
}: {
  options: Option[];
  most?: number;
  children?: ComponentChildren;
}) {
  const [isWhole, sought] = [useSignal(false), useSignal("")];
  const isCut = most !== undefined && options.length > most + 1 && !isWhole.value;
  const likely = options.toSorted((one, other) => Number(other.isFamiliar) - Number(one.isFamiliar)).slice(0, most);
  const words = sought.value.trim().toLowerCase();
  const shown = options.filter((each) => (isCut ? likely.includes(each) : each.label.toLowerCase().includes(words)));
  const canSearch = !isCut && options.length > MOST_UNSEARCHED;
  const pickSought = (event: Event) => {
    event.preventDefault();
    const exact = shown.find(({ label }) => label.toLowerCase() === words);
    (exact ?? (shown.length === 1 ? shown[0] : undefined))?.pick();
  };
  return (
    <>
      {options.length > 0 && (
        <div class="play-options">
          {shown.map(({ label, remark, style, pick }) => (
            <button key={label} style={style} data-first onClick={pick}>
              {label} {remark && <small>{remark}</small>}
            </button>
          ))}
          {!shown.length && <p class="muted">Nothing fits.</p>}
        </div>
      )}
      <div class="play-last">
        {isCut && (
          <button class="quiet" onClick={() => (isWhole.value = true)}>
            {options.length - shown.length} more…
          </button>
        )}
        {canSearch && (
          <form onSubmit={pickSought}>
            <input
              type="search"
              aria-label="Find a choice"
              placeholder={`Find among ${options.length}`}
              value={sought.value}
              onInput={(event) => (sought.value = event.currentTarget.value)}
            />
          </form>
        )}
        {children}
      </div>
    </>
  );
}
