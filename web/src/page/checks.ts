// What the engine says of the open files, after each edit.

import { computed, effect } from "@preact/signals";
import type { Problem } from "../generated/workbench.js";
import type { Engine } from "../protocol/index.js";
import type { OpenEncounter } from "./bench.js";
import { isSameFile, own, type Opened } from "./files/opened.js";
import { digest } from "./files/text.js";
import type { Workspace } from "./files/workspace.js";
import { follow } from "./follow.js";
import type { Host } from "./host.js";

// The shown file's mistakes come first, and the encounter waits for them. Pyodide does one thing at a time, so there
// it also waits for a pause in the typing.
const ENCOUNTER_DELAY = { folder: 20, browser: 200 };

export const isError = (problem: Problem) => problem.severity === "error";

export type Checks = ReturnType<typeof startChecks>;

export function startChecks(engine: Engine, workspace: Workspace, opened: Opened, store: Host["store"]) {
  const file = follow(
    () => {
      const path = opened.shown.value?.path;
      return path ? { path, encounter: opened.encounter.value ?? undefined, files: workspace.files.value } : null;
    },
    (params) => engine.call("editor.check", params),
  );
  const isShownBusy = computed(() => file.value.busy);

  const whole = follow(
    () => {
      const path = opened.encounter.value;
      return path && !isShownBusy.value ? { path, files: workspace.files.value } : null;
    },
    async ({ path, files }) => {
      const described = await engine.call("editor.describe", { encounter: path, files });
      const paths = described.uses.flatMap((each) => each.path ?? []);
      const texts = await Promise.all(paths.map(async (each) => files[each] ?? workspace.load(each).catch(() => "")));
      const fingerprint = digest(JSON.stringify([path, paths, texts]));
      const encounter: OpenEncounter = { path, files, sound: !described.problems.some(isError), fingerprint };
      return { ...described, paths, encounter };
    },
    ENCOUNTER_DELAY[store],
  );

  const busy = computed(() => isShownBusy.value || whole.value.busy);

  /** Null until the open encounter has been checked. */
  const checked = computed(() => {
    const { last } = whole.value;
    return last && last.question.path === opened.encounter.value ? last.value : null;
  });

  effect(() => {
    if (!checked.value) return;
    const { rules, uses, encounter } = checked.value;
    const all = [...(rules ? [rules] : []), own(encounter.path), ...uses];
    // A mistake stops the loading early, and the files beyond it should keep their tabs.
    if (!encounter.sound) all.unshift(...opened.uses.peek().filter((it) => !it.path || workspace.has(it.path)));
    opened.uses.value = all.filter((each, index) => all.findIndex((other) => isSameFile(each, other)) === index);
  });

  /** Null until the shown file has been checked. */
  const shownChecked = computed(() => {
    const { last } = file.value;
    return last && last.question.path === opened.shown.value?.path ? last : null;
  });

  /** The shown file's, and then whatever else is wrong with the encounter. */
  const problems = computed(() => {
    const found = shownChecked.value?.value.problems ?? [];
    const isNew = (problem: Problem) =>
      !found.some((each) => each.message === problem.message && each.place?.line === problem.place?.line) &&
      !(busy.value && isSameFile(problem.place, opened.shown.value));
    return [...found, ...(checked.value?.problems.filter(isNew) ?? [])];
  });

  return {
    checked,
    shownChecked,
    problems,
    encounter: computed(() => checked.value?.encounter ?? null),
    busy,
    isShownBusy,
    /** Waits until what has been typed has been checked. */
    settled: () =>
      new Promise<void>((resolve) => {
        const stop = effect(() => void (busy.value || queueMicrotask(() => resolve(stop()))));
      }),
    /** Why there is no verdict, if the engine could give none. */
    failure: computed(
      () => (opened.shown.value?.path && file.value.error) || (opened.encounter.value && whole.value.error),
    ),
  };
}
