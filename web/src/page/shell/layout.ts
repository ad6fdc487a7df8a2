// What is on the screen.

import { computed, signal } from "@preact/signals";

export const VIEWS = ["Edit", "Timeline", "Play", "Balance", "Playtest", "Tests", "Reference"] as const;
export type View = (typeof VIEWS)[number];

const wide = matchMedia("(min-width: 900px)");
export const isWide = signal(wide.matches);
wide.addEventListener("change", () => (isWide.value = wide.matches));

export const view = signal<View>("Edit");
/** What a wide screen has beside the view. */
export const beside = signal<"Edit" | "Reference" | null>("Edit");
export const dialog = signal<"files" | "gallery" | "share" | null>(null);

/** On a wide screen the editor is not one of the views. */
export const mainView = computed(() => (isWide.value && view.value === "Edit" ? "Timeline" : view.value));
export const sideView = computed(() => (isWide.value && beside.value !== mainView.value ? beside.value : null));
export const isShown = (wanted: View) => computed(() => mainView.value === wanted || sideView.value === wanted);

export function revealEditor(): void {
  if (isWide.peek()) beside.value = "Edit";
  else view.value = "Edit";
}
