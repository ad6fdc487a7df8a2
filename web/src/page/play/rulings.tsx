// The sheet of rulings: about one combatant, with all of their values, or about the whole fight.

import { useSignal } from "@preact/signals";
import { useEffect, useId } from "preact/hooks";
import { Value } from "./board.js";
import type { Fight } from "./fight.js";
import { combatantForms, commandOf, fightForms } from "./ruling-forms.js";
import type { Blank } from "./ruling-forms.js";
import { Sheet } from "./sheet.js";
import type { BoardRow, Menus, Table } from "./table.js";

interface Props {
  fight: Fight;
  table: Table;
  about: string | null;
  onClose: () => void;
}

export function Rulings({ fight, table, about, onClose }: Props) {
  const menus = useSignal<Menus | undefined>(undefined);
  const title = useSignal("");
  useEffect(() => void fight.menus().then((found) => (menus.value = found)), [fight.moment.value]);

  const row = table.board.rows.find(({ name }) => name === about);
  const forms = !menus.value ? [] : row ? combatantForms(menus.value, row) : fightForms(menus.value);
  const form = forms.find((each) => each.title === title.value) ?? forms[0];
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    if (form && (await fight.command(commandOf(form, new FormData(event.target as HTMLFormElement))))) onClose();
  };
  return (
    <Sheet fight={fight} title={about ?? "Rulings"} onClose={onClose}>
      {row && <Values fight={fight} row={row} />}
      {form && (
        <form class="play-form" onSubmit={(event) => void submit(event)}>
          <label class="whole">
            <span>Ruling</span>
            <select value={form.title} onChange={(event) => (title.value = event.currentTarget.value)}>
              {forms.map((each) => (
                <option key={each.title}>{each.title}</option>
              ))}
            </select>
          </label>
          {form.blanks.map((blank) => (
            <BlankView key={form.title + blank.label} {...blank} />
          ))}
          <button class="primary whole">{form.title}</button>
        </form>
      )}
    </Sheet>
  );
}

function Values({ fight, row }: { fight: Fight; row: BoardRow }) {
  const values = Object.entries(row.values);
  const secrets = values.flatMap(([name, { known_to }]) =>
    known_to ? `${name} is known to ${known_to.join(", ") || "the referee alone"}.` : [],
  );
  return (
    <div>
      <div class="play-values">
        {values.map(([name, amount]) => (
          <Value key={name} fight={fight} who={row.name} name={name} amount={amount} />
        ))}
      </div>
      <p class="muted">Press a value to ask why. {secrets.join(" ")}</p>
    </div>
  );
}

function BlankView({ label, options, isList, isNumber, isOptional, examples }: Blank) {
  const list = useId();
  if (isList) {
    return (
      <fieldset class="whole row">
        <legend>{label}</legend>
        {options?.map(({ name, word }) => (
          <label>
            <input type="checkbox" name={label} value={word} /> {name}
          </label>
        ))}
      </fieldset>
    );
  }
  return (
    <label>
      <span>{isOptional ? `${label} (optional)` : label}</span>
      {options ? (
        <select name={label}>
          {options.map(({ name, word }) => (
            <option value={word}>{name}</option>
          ))}
        </select>
      ) : (
        <input
          type="text"
          name={label}
          inputMode={isNumber ? "numeric" : "text"}
          required={!isOptional}
          autocomplete="off"
          autocapitalize="off"
          placeholder={examples?.length ? `such as ${examples[0]}` : undefined}
          list={list}
        />
      )}
      <datalist id={list}>
        {examples?.map((example) => (
          <option value={example} />
        ))}
      </datalist>
    </label>
  );
}
