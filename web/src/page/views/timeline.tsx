// The fight as a picture, redrawn after each edit that has no errors.

import { signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Seed } from "../../protocol/index.js";
import type { Files } from "../bench.js";
import { setInEncounter } from "../files/actions.js";
import { useFollow } from "../follow.js";
import type { Page } from "../page.js";
import { isShown, view } from "../shell/layout.js";
import { attempt } from "../shell/messages.js";
import { Failure, Problems } from "../shell/problems.js";
import { Prose } from "../shell/prose.js";
import { Hindrance } from "./parts.js";
import { Picture } from "./picture.js";

/** One of a study's fights, which is drawn in place of the encounter's own. No file is changed for it. */
const replay = signal<{ title: string; encounter: string; files: Files; seed?: Seed } | null>(null);

export function watch(fight: NonNullable<typeof replay.value>): void {
  replay.value = fight;
  view.value = "Timeline";
  document.getElementById("tab-Timeline")?.focus();
}

const WIDTH_STEP = 20;

export function Timeline({ page }: { page: Page }) {
  const { engine, checks, opened } = page;
  const box = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  const spareSeed = useRef<Seed | undefined>(undefined);
  const shown = useMemo(() => isShown("Timeline"), []);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = Math.floor(entry!.contentRect.width / WIDTH_STEP) * WIDTH_STEP || width.peek();
    });
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, [width]);
  // An edit, or another encounter, brings the encounter's own fight back.
  useLayoutEffect(() => () => void (replay.value = null), [checks.encounter.value?.fingerprint]);

  const { last, error, busy } = useFollow(
    () => {
      const [encounter, replayed] = [checks.encounter.value, replay.value];
      if (!shown.value || !width.value) return null;
      if (replayed)
        return { encounter: replayed.encounter, files: replayed.files, seed: replayed.seed, width: width.value };
      if (!encounter?.sound) return null;
      return { encounter: encounter.path, files: encounter.files, spare_seed: spareSeed.current, width: width.value };
    },
    async (params) => {
      const drawn = await engine.call("preview.timeline", params);
      if (drawn.unseeded) spareSeed.current = drawn.seed;
      return drawn;
    },
  );
  const drawn =
    last?.question.encounter === (replay.value?.encounter ?? opened.encounter.value) ? last.value : undefined;
  const isOld = !!error || !(replay.value ?? checks.encounter.value?.sound);
  const newDice = () => setInEncounter(page, "seed", 1 + Math.floor(Math.random() * 999_999));

  return (
    <div class="view" ref={box} aria-busy={busy}>
      {replay.value ? (
        <div class="strip note">
          <p>{replay.value.title}. Your files are unchanged.</p>
          <button onClick={() => (replay.value = null)}>Back to the encounter's fight</button>
        </div>
      ) : (
        <Hindrance page={page} />
      )}
      <Failure error={error} />
      {drawn && (
        <>
          {!replay.value && (
            <div class="strip">
              <p class="muted">
                Scripts and tactics play this fight, which is not the one in Play. Choose an event to see its rule.
              </p>
              <button onClick={() => void attempt(newDice)}>New dice</button>
            </div>
          )}
          {!isOld &&
            drawn.notes.map((note) => (
              <p key={note} class="note">
                <Prose text={note} />
              </p>
            ))}
          {!isOld && <Problems problems={drawn.problems} opened={opened} />}
          <Picture drawn={drawn} isOld={isOld} opened={opened} />
        </>
      )}
    </div>
  );
}
