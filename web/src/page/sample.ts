// What a first visit to the site opens on. It is in the script, so that it shows before Python has started.

import skirmish from "../../../rulesets/atb-skirmish.rules" with { type: "text" };
import timing from "../../../rulesets/atb.rules" with { type: "text" };
import type { Bundle } from "./host.js";

// It can be won and has no script, so every view has something to say after any edit. It is small, to be drawn quickly.
const ENCOUNTER = `# Two against two, played by the tactics in my-skirmish.rules. What actions cost is in my-atb.rules.
rules: my-skirmish.rules
seed: 1
combatants:
  - {name: Knight, side: heroes, stats: {initiative: 5, hp: 24, accuracy: 5, defence: 13, power: 3}}
  - {name: Mage, side: heroes, stats: {initiative: 6, hp: 16, accuracy: 2, defence: 11, power: 0, magic: 3}}
  - {name: Ogre, side: foes, stats: {initiative: 3, hp: 28, accuracy: 6, defence: 11, power: 4}}
  - {name: Wolf, side: foes, stats: {initiative: 7, hp: 16, accuracy: 4, defence: 12, power: 1}}
`;

export const SAMPLE: Bundle = {
  encounter: "my-skirmish.yaml",
  files: {
    "my-atb.rules": timing,
    "my-skirmish.rules": skirmish.replace("extends atb,", 'extends "my-atb.rules",'),
    "my-skirmish.yaml": ENCOUNTER,
  },
};
