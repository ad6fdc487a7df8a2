// A fight as the browser keeps it: a line about where it came from, and then its save.

export interface Setup {
  real_dice: boolean;
  autopilot: string[];
  seed?: number;
}

export interface Origin {
  /** The encounter's path, or null if the fight was opened from a save. */
  encounter: string | null;
  fingerprint: string | null;
  setup: Setup;
  /** Its file, once it has one. */
  path: string | null;
  /** The revision that a file holds. */
  savedAt: number | null;
}

export const PLAIN_SETUP: Setup = { real_dice: false, autopilot: [] };
export const NO_ORIGIN: Origin = { encounter: null, fingerprint: null, setup: PLAIN_SETUP, path: null, savedAt: null };

export function keptText(origin: Origin, save: string): string {
  return `${JSON.stringify({ origin })}\n${save}`;
}

export function readKept(text: string): { origin: Origin; save: string } {
  const end = text.indexOf("\n");
  return { ...(JSON.parse(text.slice(0, end)) as { origin: Origin }), save: text.slice(end + 1) };
}
