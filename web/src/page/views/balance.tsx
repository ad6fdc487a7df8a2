// Many fights, and what the edits have done to their outcome.

import type { Study as Simulated } from "../../generated/workbench.js";
import type { CallOptions } from "../../protocol/index.js";
import type { Files, OpenEncounter } from "../bench.js";
import type { Page } from "../page.js";
import { Problems } from "../shell/problems.js";
import { Report } from "./parts.js";
import { count, FightsField, fightsIn, Study } from "./study.js";
import { watch } from "./timeline.js";

const REPLAYS: Record<string, string> = {
  longest: "The longest fight",
  draw: "A draw",
  cut_off: "A fight that was cut off",
  failed: "A fight that failed",
};

// As the report calls them.
const VERSIONS = { saved: "as given", edited: "with the edits" };

/** `saved` is there if the saved files were played too. */
type Outcome = Simulated & { saved?: Files };

export function Balance({ page }: { page: Page }) {
  const { engine, workspace, checks, opened } = page;

  function hasSavedVersion(): boolean {
    const drafts = checks.checked.value?.paths.flatMap((path) => workspace.drafts.value[path] ?? []) ?? [];
    return drafts.length > 0 && workspace.drafts.value[opened.encounter.value ?? ""]?.base !== null;
  }

  async function run({ path, files }: OpenEncounter, fields: FormData, options: CallOptions): Promise<Outcome> {
    const params = { encounter: path, files, fights: fightsIn(fields), adapt: fields.has("adapt") };
    if (!hasSavedVersion() || !fields.has("compare")) return engine.call("study.simulate", params, options);
    const saved = workspace.savedFiles.peek();
    return { ...(await engine.call("study.compare", { ...params, saved }, options)), saved };
  }

  function show({ html, failed, replays, saved }: Outcome, { path, files }: OpenEncounter) {
    return (
      <>
        {failed > 0 && (
          <div class="note error" role="alert">
            {count(failed)} of the fights failed.
            <Problems problems={replays.flatMap((each) => each.problems)} opened={opened} />
          </div>
        )}
        {saved && <p class="muted">“As given” is the saved files, without your edits.</p>}
        <Report title="The simulation's report" html={html} />
        <div class="row">
          {replays.length > 0 && <span class="muted">Watch</span>}
          {replays.map(({ version, kind, seed }) => {
            const title = (REPLAYS[kind] ?? kind) + (saved ? ` (${VERSIONS[version]})` : "");
            const fight = { title, encounter: path, files: version === "saved" && saved ? saved : files, seed };
            return (
              <button key={title} onClick={() => watch(fight)}>
                {title}
              </button>
            );
          })}
        </div>
      </>
    );
  }

  const about =
    "Play the encounter many times, to see who wins and how long it takes. " +
    "If you have edits, they are compared with the saved files, on the same dice.";
  return (
    <Study page={page} verb="Simulate" noun="balance" about={about} run={run} show={show}>
      <FightsField usual={1000} />
      <label>
        <input name="adapt" type="checkbox" />
        Let the sides adapt (slow)
      </label>
      {hasSavedVersion() && (
        <label>
          <input name="compare" type="checkbox" defaultChecked />
          Compare with the saved files
        </label>
      )}
    </Study>
  );
}
