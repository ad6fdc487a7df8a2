// Running a simulation or a playtest: its controls, its progress, and stopping it.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { CallOptions, CallProgress } from "../../protocol/index.js";
import type { OpenEncounter } from "../bench.js";
import { stemOf } from "../files/names.js";
import { download } from "../files/text.js";
import type { Page } from "../page.js";
import { Failure } from "../shell/problems.js";
import { Hindrance } from "./parts.js";

interface StudyProps<Outcome> {
  page: Page;
  /** The button's label. */
  verb: string;
  /** For the name of the report's file. */
  noun: string;
  about: string;
  /** The fields, whose values `run` is given by their names. */
  children: ComponentChildren;
  run: (encounter: OpenEncounter, fields: FormData, options: CallOptions) => Promise<Outcome>;
  show: (outcome: Outcome, encounter: OpenEncounter) => ComponentChildren;
}

export function Study<Outcome extends { interrupted: boolean; html: string }>(props: StudyProps<Outcome>) {
  const { page, verb, noun, about, children, run, show } = props;
  const [running, setRunning] = useState<AbortController | null>(null);
  const [progress, setProgress] = useState<CallProgress | null>(null);
  const [ended, setEnded] = useState<{ of: OpenEncounter; outcome?: Outcome; error?: unknown } | null>(null);
  const encounter = page.checks.encounter.value;

  async function start(fields: FormData): Promise<void> {
    const stop = new AbortController();
    setRunning(stop);
    setProgress(null);
    // The last keystroke or option may not have been checked yet.
    await page.checks.settled();
    const of = page.checks.encounter.peek();
    try {
      // Only the local server can report on what was done before a stop.
      const options = { signal: stop.signal, onProgress: setProgress, partial: page.host.store === "folder" };
      if (of) setEnded({ of, outcome: await run(of, fields, options) });
    } catch (error) {
      setEnded({ of: of!, error: stop.signal.aborted ? undefined : error });
    }
    setRunning(null);
  }

  return (
    <div class="view">
      <Hindrance page={page} />
      <form
        class="row study"
        onSubmit={(event) => {
          event.preventDefault();
          if (running) running.abort();
          else void start(new FormData(event.currentTarget));
        }}
      >
        {children}
        <button class={running ? "" : "primary"} formNoValidate={!!running} disabled={!running && !encounter?.sound}>
          {running ? "Stop" : verb}
        </button>
        {ended?.outcome && (
          <button type="button" onClick={() => download(`${stemOf(ended.of.path)}-${noun}.html`, ended.outcome!.html)}>
            Download the report
          </button>
        )}
      </form>
      {running ? (
        <label class="strip note">
          {progress?.stage ?? (progress?.total ? `${count(progress.done)} of ${count(progress.total)}` : "Starting…")}
          <progress key={!progress?.total} value={progress?.total ? progress.done / progress.total : undefined} />
        </label>
      ) : (
        <p role="status" class="muted">
          {!ended && about}
          {ended && !ended.error && !ended.outcome && "It was stopped before there was anything to report."}
          {ended?.outcome?.interrupted && "It was stopped, so this covers only what was done by then. "}
          {ended?.outcome && "The report is not kept when this page is closed or reloaded."}
        </p>
      )}
      {!running && <Failure error={ended?.error} />}
      {ended?.outcome && encounter && ended.of.fingerprint !== encounter.fingerprint && (
        <p class="note warning">The files have changed since these fights were played.</p>
      )}
      {ended?.outcome && show(ended.outcome, ended.of)}
    </div>
  );
}

export const count = (number: number) => number.toLocaleString("en");

const MOST_FIGHTS = 1_000_000;

export function FightsField({ usual }: { usual: number }) {
  return (
    <label>
      Fights
      <input name="fights" type="number" min={1} max={MOST_FIGHTS} defaultValue={usual} required />
    </label>
  );
}

export const fightsIn = (fields: FormData) => Number(fields.get("fights"));
