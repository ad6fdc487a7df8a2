// Each of the referee's commands as a form: its first words, and the blanks that follow them.

import type { BoardRow, Menus } from "./table.js";

type Name = Menus["present"][number];

/** A menu if it has `options`, and otherwise typed. */
export interface Blank {
  label: string;
  options?: Name[];
  /** A menu of which any number can be ticked. */
  isList?: boolean;
  isNumber?: boolean;
  isOptional?: boolean;
  examples?: string[];
  /** How a command writes what was filled in, unless that is nothing. */
  written?: (text: string) => string;
}

export interface RulingForm {
  title: string;
  start: string;
  blanks: Blank[];
}

const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
const option = (name: string, word = name): Name => ({ name, word });
const plain = (name: string) => option(name);
const orElse = (name: string, options: Name[]) => [option(name, ""), ...options];
const wordFor = (names: Name[], text: string) => names.find(({ name }) => name === text)?.word ?? quoted(text);
const onOrOff = (isOn: boolean): Blank => ({
  label: "Switch",
  options: (isOn ? ["off", "on"] : ["on", "off"]).map(plain),
});

export function combatantForms(menus: Menus, row: BoardRow): RulingForm[] {
  const who = wordFor([...menus.present, ...menus.out], row.name);
  const form = (title: string, verb: string, ...blanks: Blank[]) => ({ title, start: `gm ${verb} ${who}`, blanks });
  const amount = { label: "Amount", isNumber: true };
  const pool = { label: "Pool", options: orElse("the usual one", menus.pools) };
  const duration = { label: "Duration", isOptional: true, examples: menus.durations };
  const everyone = menus.present;
  const others = everyone.filter(({ name }) => name !== row.name);
  const statuses = Object.entries(menus.statuses).map(([name, values]) =>
    option(values.length ? `${name} (${values.join(", ")})` : name, name),
  );
  const takesValues = Object.values(menus.statuses).some((values) => values.length);
  const fields = [...menus.pools, ...menus.stats];
  const set = form("Set a value", "set", { label: "Pool or stat", options: fields }, { label: "New value" });

  if (!row.is_present)
    return [form("Revive", "revive", pool, { label: "New value", isNumber: true, isOptional: true })];
  return offered([
    ...(menus.pools.length ? [form("Damage", "damage", amount, pool), form("Heal", "heal", amount, pool)] : []),
    form(
      "Apply a status",
      "apply",
      { label: "Status", options: statuses },
      ...(takesValues ? [{ label: "Value", isOptional: true }] : []),
      duration,
    ),
    form("Add a note", "note", { label: "Note", written: quoted }, duration),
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
    { label: "Values", isOptional: true, examples: [...menus.pools, ...menus.stats].map(({ word }) => `${word}=`) },
  ];
  const kind = { label: "Kind", options: menus.kinds, written: (word: string) => `from=${word}` };
  const pilots = [
    ...menus.sides,
    option("the referee's own rolls and choices", "gm"),
    option("turns with nothing left to choose", "end"),
  ];
  return offered([
    { title: "Join from the bestiary", start: "gm join", blanks: [{ ...name, isOptional: true }, kind, ...rest] },
    { title: "Bring in a newcomer", start: "gm join", blanks: [name, ...rest] },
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
  const words = blanks.map(({ label, isList, written = (text) => text }) => {
    const text = (filled.getAll(label) as string[]).join(", ").trim();
    return text || isList ? written(text) : "";
  });
  return [start, ...words].filter(Boolean).join(" ");
}

function cancelling(waiting: Name[]): RulingForm {
  return { title: "Cancel a waiting action", start: "gm cancel", blanks: [{ label: "Action", options: waiting }] };
}

/** Typed, since it may be a new side. */
function sideBlank({ sides }: Menus, prefix: string): Blank {
  return { label: "Side", examples: sides.map(({ name }) => name), written: (text) => prefix + wordFor(sides, text) };
}

/** A ruling with an empty menu cannot be given just now. */
function offered(forms: RulingForm[]): RulingForm[] {
  return forms.filter(({ blanks }) => blanks.every(({ options }) => options?.length !== 0));
}
