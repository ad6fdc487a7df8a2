// Each of the referee's commands as a form: its first words, and the blanks that follow them.

import type { BoardRow, Menus } from "./table.js";

type Name = Menus["present"][number];

/** A menu if it has `options`, and otherwise typed. */
export interface Blank {
  label: string;
  /** Its name in the form, if another blank could have the same label. */
  id?: string;
  options?: Name[];
  /** A menu of which any number can be ticked. */
  isList?: boolean;
  isNumber?: boolean;
  /** A whole number above zero. */
  isCount?: boolean;
  isOptional?: boolean;
  /** Follows the label, in place of "optional". */
  mark?: string;
  initial?: string;
  placeholder?: string;
  /** A line of explanation below it. */
  help?: string;
  examples?: string[];
  /** How a command writes what was filled in, unless that is nothing. */
  written?: (text: string) => string;
}

export interface RulingForm {
  title: string;
  start: string;
  blanks: Blank[];
  /** Why it cannot be given just now, where Undo may serve. */
  obstacle?: string;
}

/** What is in each blank so far, which decides the blanks that follow. */
export type Filled = Record<string, string | undefined>;

const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
const option = (name: string, word = name): Name => ({ name, word });
const plain = (name: string) => option(name);
const orElse = (name: string, options: Name[]) => [option(name, ""), ...options];
const wordFor = (names: Name[], text: string) => names.find(({ name }) => name === text)?.word ?? quoted(text);
const onOrOff = (isOn: boolean): Blank => ({
  label: "Switch",
  options: (isOn ? ["off", "on"] : ["on", "off"]).map(plain),
});

export function combatantForms(menus: Menus, row: BoardRow, filled: Filled): RulingForm[] {
  const who = wordFor([...menus.present, ...menus.out], row.name);
  const form = (title: string, verb: string, ...blanks: Blank[]) => ({ title, start: `gm ${verb} ${who}`, blanks });
  const amount = { label: "Amount", isNumber: true };
  const pool = { label: "Pool", options: orElse("the usual one", menus.pools) };
  const everyone = menus.present;
  const others = everyone.filter(({ name }) => name !== row.name);
  const fields = [...menus.pools, ...menus.stats];
  const set = form("Set a value", "set", { label: "Pool or stat", options: fields }, { label: "New value" });

  if (!row.is_present) return [form("Revive", "revive", ...revivalBlanks(menus, row, filled))];
  return offered([
    ...(menus.pools.length ? [form("Damage", "damage", amount, pool), form("Heal", "heal", amount, pool)] : []),
    form("Apply a status", "apply", ...statusBlanks(menus, filled)),
    form("Add a note", "note", { label: "Note", written: quoted }, ...durationBlanks(menus, "until removed", filled)),
    form("Remove a status or note", "remove", { label: "Status or note", options: menus.held[row.name] ?? [] }),
    set,
    form(
      "Move in the order",
      "move",
      { label: "Place", options: ["before", "after"].map(plain) },
      { label: "Whom", options: others },
    ),
    { title: "Move back to their own place", start: `gm move ${who} back`, blanks: [] },
    form("Give a turn", "give", {
      label: "Turn",
      options: menus.turns.length ? orElse("the usual one", menus.turns) : [],
    }),
    cancelling(menus.waiting.filter(({ name }) => name.startsWith(`${row.name}'s `))),
    form("Change sides", "side", sideBlank(menus, "")),
    form(
      "Limit their targets",
      "targets",
      { label: "Action", options: orElse("every action", menus.actions) },
      { label: "Within reach", options: everyone, isList: true, written: (names) => `[${names}]` },
    ),
    { title: "Lift the limits on their targets", start: `gm targets ${who} any`, blanks: [] },
    form("Autopilot", "auto", onOrOff(row.autopilot)),
    form("Leave the fight", "leave"),
  ]);
}

export function fightForms(menus: Menus): RulingForm[] {
  const name = { label: "Name", written: quoted };
  const side = { ...sideBlank(menus, "side="), isOptional: true };
  const group = { label: "Group", isOptional: true, examples: menus.groups.map((each) => each.name) };
  const rest = [
    side,
    ...(menus.groups.length ? [{ ...group, written: (text: string) => `group=${quoted(text)}` }] : []),
  ];
  const values = (hasKind: boolean) =>
    menus.starting
      .toSorted((one, other) => Number(other.is_required) - Number(one.is_required))
      .map(({ name, is_required, usual }) => ({
        label: name,
        id: `value-${name}`,
        isOptional: hasKind || !is_required,
        mark: is_required && !hasKind ? "required" : "",
        placeholder: hasKind ? "as its kind" : usual || (is_required ? "" : "as the rules say"),
        written: (text: string) => `${name}=${text}`,
      }));
  const kind = { label: "Kind", options: menus.kinds, written: (word: string) => `from=${word}` };
  const pilots = [
    ...menus.sides,
    option("the referee's own rolls and choices", "gm"),
    option("turns with nothing left to choose", "end"),
  ];
  return offered([
    {
      title: "Join from the bestiary",
      start: "gm join",
      blanks: [{ ...name, isOptional: true }, kind, ...rest, ...values(true)],
    },
    { title: "Bring in a newcomer", start: "gm join", blanks: [name, ...rest, ...values(false)] },
    {
      title: "Set a shared value",
      start: "gm set",
      blanks: [{ label: "Shared value", options: menus.shared }, { label: "New value" }],
    },
    cancelling(menus.waiting),
    { title: "Autopilot", start: "gm auto", blanks: [{ label: "For", options: pilots }, onOrOff(false)] },
  ]);
}

export function commandOf({ start, blanks }: RulingForm, filled: FormData): string {
  const words = blanks.map(({ label, id = label, isList, written = (text) => text }) => {
    const text = (filled.getAll(id) as string[]).join(", ").trim();
    return text || isList ? written(text) : "";
  });
  return [start, ...words].filter(Boolean).join(" ");
}

function statusBlanks(menus: Menus, filled: Filled): Blank[] {
  const menu = { label: "Status", options: menus.statuses.map(({ name }) => plain(name)) };
  const status = menus.statuses.find(({ name }) => name === filled.Status) ?? menus.statuses[0];
  if (!status) return [menu];
  const idOf = (name: string) => `${status.name}-${name}`;
  const everyone = [...menus.present, ...menus.out];
  const values = status.values.map(({ name }, place) => ({
    label: name,
    id: idOf(name),
    // Values go by their places, so none can be left out before one that is given.
    isOptional: status.values.slice(place).every((it, later) => !it.is_required && !(later && filled[idOf(it.name)])),
    written: (text: string) =>
      everyone.find(({ name }) => name === text)?.word ?? (/^[^"[].*\s/.test(text) ? quoted(text) : text),
  }));
  return [menu, ...values, ...(status.is_effect ? [] : durationBlanks(menus, "as the rules say", filled))];
}

function durationBlanks({ units }: Menus, otherwise: string, filled: Filled): Blank[] {
  const counted = units.flatMap((unit) =>
    ["for", "for the next"].map((start) => ({
      ...unit,
      start,
      name: `${start.replace("for the ", "")} … ${unit.many}`,
    })),
  );
  const options = orElse(otherwise, [...counted.map(({ name }) => plain(name)), plain("until …")]);
  const menu = { label: "Duration", options, written: () => "" };
  if (filled.Duration === "until …") {
    const examples = units.flatMap(({ one }) =>
      one === "turn" ? ["my turn starts", "my turn ends"] : [`${one} ends`],
    );
    return [menu, { label: "Until", examples, written: (text) => `until ${text.replace(/^until\s+/i, "")}` }];
  }
  const chosen = counted.find(({ name }) => name === filled.Duration);
  if (!chosen) return [menu];
  const { start, one, many } = chosen;
  return [
    menu,
    {
      label: `How many ${many}`,
      id: "Count",
      isCount: true,
      initial: "1",
      help: `Any ${one} in progress ${start === "for" ? "counts as the first" : "is not counted"}.`,
      written: (count) => `${start} ${Number(count)} ${Number(count) === 1 ? one : many}`,
    },
  ];
}

function revivalBlanks({ pools, stats, usual_pool, fallen }: Menus, row: BoardRow, filled: Filled): Blank[] {
  // A pool is named only together with its value.
  const written = (word: string) => (filled["New value"]?.trim() ? word : "");
  return [
    { label: "Pool or stat", options: [...pools, ...stats], initial: usual_pool ?? undefined, written },
    { label: "New value", isNumber: true, isOptional: !fallen.includes(row.name) },
  ].slice(pools.length + stats.length ? 0 : 2);
}

function cancelling(waiting: Name[]): RulingForm {
  const form = { title: "Cancel an action", start: "gm cancel" };
  if (waiting.length) return { ...form, blanks: [{ label: "Action", options: waiting }] };
  const obstacle = "There is nothing to cancel. Once an action has begun to resolve, as at its roll, undo it instead.";
  return { ...form, blanks: [], obstacle };
}

/** Typed, since it may be a new side. */
function sideBlank({ sides }: Menus, prefix: string): Blank {
  return { label: "Side", examples: sides.map(({ name }) => name), written: (text) => prefix + wordFor(sides, text) };
}

/** A ruling with an empty menu cannot be given just now. */
function offered(forms: RulingForm[]): RulingForm[] {
  return forms.filter(({ blanks }) => blanks.every(({ options }) => options?.length !== 0));
}
