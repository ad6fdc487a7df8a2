// The start's progress, and whatever keeps the page from working or from keeping work.

import type { EngineLink } from "../engine-link.js";
import type { Host } from "../host.js";
import { sentence } from "./messages.js";
import { Prose } from "./prose.js";

export function EngineStatus({ engine, host }: { engine: EngineLink; host: Host }) {
  const state = engine.state.value;
  if (state.stage === "ready") return null;
  if (state.stage === "failed") {
    const lostServer = "The server does not answer. Your edits are kept here, so run `turnwright web` again to go on.";
    return (
      <div class="strip note warning" role="alert">
        <p>
          <Prose
            text={host.store === "folder" ? lostServer : sentence(`the engine could not start: ${state.reason}`)}
          />
        </p>
        {host.store === "browser" && <button onClick={state.retry}>Try again</button>}
      </div>
    );
  }
  const doing = state.stage === "downloading" ? "Loading" : engine.hasStarted.value ? "Restarting" : "Starting";
  return (
    <label class="strip note">
      {doing} the engine…
      <progress value={state.fraction} />
    </label>
  );
}
