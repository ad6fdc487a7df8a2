// Each name and option that this release promises of the JavaScript package. It is compiled, and not run.

import { assetsAt, assetsInPage, ENGINE_GONE, startEngine, TurnwrightError, type Update } from "turnwright";

await startEngine({ assets: assetsAt("engine") });
await startEngine({ assets: assetsInPage, onProgress: ({ stage, fraction }) => stage === "ready" || fraction < 1 });
const engine = await startEngine();
try {
  const update: Update = await engine.call("combat.start", { encounter: "atb", rules: { text: "" }, seed: 7 });
  for (const event of update.events) if (event.event === "action") event.actor.toUpperCase();
  await engine.call("combat.do", { combat: update.combat, command: "pass", by: undefined });
  await engine.call(
    "encounter.simulate",
    { encounter: "atb-skirmish", fights: 50, jobs: 2 },
    { signal: AbortSignal.timeout(100), onProgress: ({ done, total }) => done === total },
  );
} catch (error) {
  if (error instanceof TurnwrightError && error.code !== ENGINE_GONE) console.log(error.text, error.diagnostics[0].line);
}
engine.close();
