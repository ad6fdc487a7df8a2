// The rule file's own tests, run after each edit.

import { computed } from "@preact/signals";
import { follow } from "../follow.js";
import type { Page } from "../page.js";
import { isShown } from "../shell/layout.js";
import { Failure, Problems } from "../shell/problems.js";
import { Prose } from "../shell/prose.js";
import { Hindrance, rulesInUse } from "./parts.js";

// Out of sight they only feed the tab's count, and must not hold up typing or play.
const UNSEEN_DELAY = 1500;

export type TestResults = ReturnType<typeof followTests>;

export function followTests(page: Page) {
  const [shown, editing, playing] = [isShown("Tests"), isShown("Edit"), isShown("Play")];
  const run = (params: NonNullable<ReturnType<typeof rulesInUse>>) => page.engine.call("preview.tests", params);
  const seen = follow(() => (shown.value ? rulesInUse(page) : null), run);
  const unseen = follow(
    () => (!shown.value && (editing.value || !playing.value) && !page.checks.busy.value ? rulesInUse(page) : null),
    run,
    UNSEEN_DELAY,
  );
  return computed(() => {
    const rules = rulesInUse(page);
    const asked = seen.value.last?.question;
    const isCurrent = asked?.files === rules?.files && asked?.path === rules?.path;
    const answer = shown.value || isCurrent ? seen.value : unseen.value;
    // A count stands while an edit is tested, but not for other rules, nor for rules that cannot be tested.
    return answer.last?.question.path === rules?.path && !answer.error ? answer : { ...answer, last: undefined };
  });
}

export function Tests({ page, results }: { page: Page; results: TestResults }) {
  const { last, error, busy } = results.value;
  const tests = last?.value.tests;
  const failed = tests?.filter((each) => !each.passed) ?? [];
  return (
    <div class="view" aria-busy={busy}>
      {!rulesInUse(page) && <Hindrance page={page} />}
      <Failure error={error} />
      {busy && !tests && <p class="muted">Running the tests…</p>}
      {tests?.length === 0 && (
        <p class="note">
          <Prose text='These rules have no tests. One starts with `test "its title" {`.' />
        </p>
      )}
      {!!tests?.length && (
        <>
          <p role="status" class={failed.length ? "note error" : "note good"}>
            {tests.length - failed.length} of {tests.length} passed.
          </p>
          <ul class="tests">
            {[...failed, ...tests.filter((each) => each.passed)].map(({ title, passed, failures }, index) => (
              <li key={index}>
                <p class={passed ? "verdict good" : "verdict error"}>
                  <span class="unseen">{passed ? "Passed:" : "Failed:"}</span> {title}
                </p>
                <Problems problems={failures} opened={page.opened} />
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
