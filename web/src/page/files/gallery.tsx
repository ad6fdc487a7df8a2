// The bundled rulesets, to start from.

import type { Page } from "../page.js";
import { useFollow } from "../follow.js";
import { dialog } from "../shell/layout.js";
import { attempt } from "../shell/messages.js";
import { Failure } from "../shell/problems.js";
import { Prose } from "../shell/prose.js";
import { copyFromGallery } from "./actions.js";

export function Gallery({ page }: { page: Page }) {
  const { last, error } = useFollow(
    () => ({}),
    (params) => page.engine.call("gallery.list", params),
  );
  const take = (name: string, whole: boolean) => () => {
    dialog.value = null;
    void attempt(() => copyFromGallery(page, name, whole));
  };
  return (
    <>
      <p class="muted">
        Copy a ruleset to change its text, or extend it to write only your house rules. Each comes with an encounter.
      </p>
      <Failure error={error} />
      {!last && !error && <p>Waiting for the engine…</p>}
      <ul class="rulesets">
        {last?.value.rulesets.map(({ name, title, about }) => (
          <li key={name} class="card stack">
            <h3>{title}</h3>
            <p class="muted">
              <Prose text={about} />
            </p>
            <div class="row">
              <button aria-label={`Copy ${name}`} onClick={take(name, true)}>
                Copy
              </button>
              <button aria-label={`Extend ${name}`} onClick={take(name, false)}>
                Extend
              </button>
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
