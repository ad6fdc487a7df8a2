// The playtester's search for better tactics and for exploits.

import type { StudyPlaytestResult } from "../../generated/workbench.js";
import type { CallOptions } from "../../protocol/index.js";
import type { OpenEncounter } from "../bench.js";
import type { Page } from "../page.js";
import { Prose } from "../shell/prose.js";
import { Report } from "./parts.js";
import { FightsField, fightsIn, Study } from "./study.js";
import { watch } from "./timeline.js";

export function Playtest({ page }: { page: Page }) {
  function run({ path, files }: OpenEncounter, fields: FormData, options: CallOptions) {
    const side = (fields.get("side") as string) || undefined;
    return page.engine.call("study.playtest", { encounter: path, files, side, fights: fightsIn(fields) }, options);
  }

  function show({ html, tactics, exploits }: StudyPlaytestResult, { files }: OpenEncounter) {
    function watchExploit(text: string): void {
      const encounter = page.workspace.freePath("exploit.yaml");
      watch({ title: "An exploit", encounter, files: { ...files, [encounter]: text } });
    }
    return (
      <>
        <Report title="The playtest's report" html={html} />
        {exploits.map(({ message, encounter }, index) => (
          <div key={index} class="strip note warning">
            <p>
              <Prose text={message} />
            </p>
            <button onClick={() => watchExploit(encounter)}>Watch it</button>
          </div>
        ))}
        {tactics && (
          <details>
            <summary>The tactics that were found, to copy into your rules</summary>
            <pre class="card">{tactics}</pre>
          </details>
        )}
      </>
    );
  }

  const about = "Search for better tactics and for exploits, as a cunning player would. This can take some minutes.";
  return (
    <Study page={page} verb="Playtest" about={about} run={run} show={show}>
      <label>
        Side
        <select name="side">
          <option value="">every side</option>
          {page.checks.checked.value?.settings?.sides.map((side) => (
            <option key={side}>{side}</option>
          ))}
        </select>
      </label>
      <FightsField usual={400} />
    </Study>
  );
}
