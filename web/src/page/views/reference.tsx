// The rules in plain words, as `turnwright explain` gives them.

import { useMemo } from "preact/hooks";
import { stemOf } from "../files/names.js";
import { download } from "../files/text.js";
import { useFollow } from "../follow.js";
import type { Page } from "../page.js";
import { isShown } from "../shell/layout.js";
import { Failure } from "../shell/problems.js";
import { Hindrance, Report, rulesInUse } from "./parts.js";

export function Reference({ page }: { page: Page }) {
  const shown = useMemo(() => isShown("Reference"), []);
  const { last, error, busy } = useFollow(
    () => (shown.value ? rulesInUse(page) : null),
    (params) => page.engine.call("preview.handout", params),
  );
  return (
    <div class="view" aria-busy={busy}>
      {!rulesInUse(page) && <Hindrance page={page} />}
      <Failure error={error} />
      {last && (
        <>
          <Report title="The rules reference" html={last.value.text} />
          <div class="row">
            <button onClick={() => download(`${stemOf(last.question.path)}-rules.html`, last.value.text)}>
              Download as a handout
            </button>
          </div>
        </>
      )}
    </div>
  );
}
