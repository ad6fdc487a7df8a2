// What a first visit to the site opens on. It is in the script, so that it shows before Python has started.

import encounter from "../../../rulesets/examples/atb.yaml" with { type: "text" };
import rules from "../../../rulesets/atb.rules" with { type: "text" };
import type { Bundle } from "./host.js";

export const SAMPLE: Bundle = {
  encounter: "my-atb.yaml",
  files: { "my-atb.rules": rules, "my-atb.yaml": encounter.replace(/^rules:.*/m, "rules: my-atb.rules") },
};
