// The playtester's search for better tactics and for exploits.

import type { StudyPlaytestResult } from "../../generated/workbench.js";
import type { CallOptions } from "../../protocol/index.js";
import type { OpenEncounter } from "../bench.js";
import { relativePath } from "../files/names.js";
import type { Page } from "../page.js";
import { attempt, notify } from "../shell/messages.js";
import { Prose } from "../shell/prose.js";
import { Report } from "./parts.js";
import { FightsField, fightsIn, Study } from "./study.js";
import { watch } from "./timeline.js";

export function Playtest({ page }: { page: Page }) {
  function run({ path, files }: OpenEncounter, fields: FormData, options: CallOptions) {
    const side = (fields.get("side") as string) || undefined;
    return page.engine.call("study.playtest", { encounter: path, files, side, fights: fightsIn(fields) }, options);
  }

  async function addTactics([encounter, rules]: StudyPlaytestResult["files"]): Promise<void> {
    const { workspace, opened, engine } = page;
    const [path, rulesPath] = [workspace.freePath(encounter!.path), workspace.freePath(rules!.path)];
    const value = relativePath(path, rulesPath);
    const { text } = await engine.call("editor.set", { text: encounter!.text, key: "rules", value });
    workspace.add(rulesPath, rules!.text);
    workspace.add(path, text);
    await opened.openTogether(path, [rulesPath]);
    notify(`\`${path}\` plays by the tactics in \`${rulesPath}\`. Save them, or drop them under Files.`);
  }

  function show({ html, files: found, exploits }: StudyPlaytestResult, { files }: OpenEncounter) {
    function watchExploit(text: string): void {
      const encounter = page.workspace.freePath("exploit.yaml");
      watch({
        title: "An exploit, played by the files as they were at the playtest, without any later mend",
        encounter,
        files: { ...files, [encounter]: text },
      });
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
        {found.length > 0 && (
          <div class="strip note">
            <p>Open a copy of the encounter in which the sides play by the tactics that were found.</p>
            <button onClick={() => void attempt(() => addTactics(found))}>Use these tactics</button>
          </div>
        )}
      </>
    );
  }

  const about = "Search for better tactics and for exploits, as a cunning player would. This can take some minutes.";
  return (
    <Study page={page} verb="Playtest" noun="playtest" about={about} run={run} show={show}>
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
