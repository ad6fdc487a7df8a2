// The Play view: one fight, run by hand.

import type { Bench } from "../bench";

export function Play({ bench }: { bench: Bench }) {
  return <section aria-label="Play">{bench && null}</section>;
}
