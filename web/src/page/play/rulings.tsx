// The sheet of rulings: about one combatant, with all of their values, or about the whole fight.

import { useSignal } from "@preact/signals";
import { useEffect, useId } from "preact/hooks";
import { Value } from "./board.js";
import type { Fight } from "./fight.js";
import { combatantForms, commandOf, fightForms } from "./ruling-forms.js";
import type { Blank, Filled } from "./ruling-forms.js";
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
  const filled = useSignal<Filled>({});
  useEffect(() => void fight.menus().then((found) => (menus.value = found)), [fight.moment.value]);

  const row = table.board.rows.find(({ name }) => name === about);
  const forms = !menus.value ? [] : row ? combatantForms(menus.value, row, filled.value) : fightForms(menus.value);
  const form = forms.find((each) => each.title === title.value) ?? forms[0];
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    if (form && (await fight.command(commandOf(form, new FormData(event.target as HTMLFormElement))))) onClose();
  };
  const onInput = ({ target }: Event) =>
    (filled.value = Object.fromEntries(new FormData((target as HTMLInputElement).form!)) as Filled);
  const undoing = (obstacle: string) => (
    <>
      <p class="whole">{obstacle}</p>
      {table.can_undo && (
        <button type="button" class="whole" onClick={() => void fight.command("/undo").then(onClose)}>
          Undo {table.last_command && <code>{table.last_command}</code>}
        </button>
      )}
    </>
  );
  return (
    <Sheet fight={fight} title={about ?? "Rulings"} onClose={onClose}>
      {row && <Values fight={fight} row={row} />}
      {table.over && undoing("The fight is over. To give a ruling, undo its last move first.")}
      {form && !table.over && (
        <form class="play-form" onSubmit={(event) => void submit(event)}>
          <label class="whole">
            <span>Ruling</span>
            <select
              value={form.title}
              onChange={(event) => ([title.value, filled.value] = [event.currentTarget.value, {}])}
            >
              {forms.map((each) => (
                <option key={each.title}>{each.title}</option>
              ))}
            </select>
          </label>
          {form.blanks.map((blank) => (
            <BlankView key={form.title + (blank.id ?? blank.label)} {...blank} onInput={onInput} />
          ))}
          {form.obstacle ? undoing(form.obstacle) : <button class="primary whole">{form.title}</button>}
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

function BlankView(blank: Blank & { onInput: (event: Event) => void }) {
  const { label, id = label, options, isList, isNumber, isCount, isOptional, initial, examples, help } = blank;
  const { mark = isOptional ? "optional" : "", placeholder = examples?.[0] && `such as ${examples[0]}` } = blank;
  const list = useId();
  const picked = useSignal((options?.find(({ name }) => name === initial) ?? options?.[0])?.word);
  if (isList) {
    return (
      <fieldset class="whole row">
        <legend>{label}</legend>
        {options?.map(({ name, word }) => (
          <label>
            <input type="checkbox" name={id} value={word} /> {name}
          </label>
        ))}
      </fieldset>
    );
  }
  return (
    <label onInput={blank.onInput}>
      <span>{mark ? `${label} (${mark})` : label}</span>
      {options ? (
        <select name={id} value={picked.value} onInput={(event) => (picked.value = event.currentTarget.value)}>
          {options.map(({ name, word }) => (
            <option value={word}>{name}</option>
          ))}
        </select>
      ) : (
        <input
          type="text"
          name={id}
          inputMode={isNumber || isCount ? "numeric" : "text"}
          pattern={isCount ? "0*[1-9][0-9]*" : undefined}
          title={isCount ? "A whole number, 1 or more" : undefined}
          defaultValue={initial}
          required={!isOptional}
          autocomplete="off"
          autocapitalize="off"
          placeholder={placeholder}
          list={list}
        />
      )}
      {help && <small>{help}</small>}
      <datalist id={list}>
        {examples?.map((example) => (
          <option value={example} />
        ))}
      </datalist>
    </label>
  );
}
