// The ruleset's options. Changing one edits the encounter, so what is saved is what was seen.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { EditorDescribeResult } from "../../generated/workbench.js";
import { setInEncounter } from "../files/actions.js";
import type { Page } from "../page.js";
import { isWide } from "../shell/layout.js";
import { attempt, notify } from "../shell/messages.js";

type Settings = NonNullable<EditorDescribeResult["settings"]>;
type Value = string | number | boolean;

const written = (value: unknown) => (value === true ? "yes" : value === false ? "no" : String(value));

export function Options({ page }: { page: Page }) {
  // They stay in place while the files have an error, so that the view does not jump at each keystroke.
  const latest = useRef<Settings | null>(null);
  const checked = page.checks.checked.value;
  const settings = (latest.current = checked && (checked.settings ?? latest.current));
  const choices = Object.entries(settings?.option_choices ?? {});
  if (!settings || !choices.length) return null;
  return (
    <details class="options" open={isWide.value}>
      <summary>Options</summary>
      <div class="row">
        {choices.map(([name, offered]) => (
          <Option
            key={name}
            name={name}
            value={settings.options[name] as Value}
            offered={offered}
            set={(value) => void attempt(() => setInEncounter(page, `options.${name}`, value))}
          />
        ))}
      </div>
    </details>
  );
}

interface OptionProps {
  name: string;
  value: Value;
  offered: Settings["option_choices"][string];
  set: (value: Value) => void;
}

function Option({ name, value, offered: { choices, low, high }, set }: OptionProps) {
  // It is set only when the file's value changes, so that a redraw does not undo what is being typed.
  const label = useRef<HTMLLabelElement>(null);
  useLayoutEffect(() => void ((label.current!.control as HTMLInputElement).value = written(value)), [value]);

  function takeTyped({ currentTarget: field }: { currentTarget: HTMLInputElement }): void {
    if (field.validity.valid) return set(field.valueAsNumber);
    const range = high === null ? `${low} up` : `${low} to ${high}`;
    notify(`\`${name}\` must be a whole number from ${range}, so it stays at ${written(value)}.`);
    field.value = written(value);
  }
  return (
    <label ref={label}>
      <span class="muted">{name}</span>
      {low === null ? (
        <select onChange={(event) => set(choices[event.currentTarget.selectedIndex] as Value)}>
          {choices.map(written).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      ) : (
        <input type="number" required min={low} max={high ?? undefined} onChange={takeTyped} />
      )}
    </label>
  );
}
