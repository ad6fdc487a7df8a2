// Mistakes, each with a link to its line.

import type { Place, Problem } from "../../generated/workbench.js";
import { TurnwrightError } from "../../protocol/index.js";
import { messageOf } from "../engine-link.js";
import { nameOf, type Opened } from "../files/opened.js";
import { attempt, sentence } from "./messages.js";
import { Prose } from "./prose.js";

const MOST_LISTED = 50;

export function Problems({ problems, opened }: { problems: Problem[]; opened: Opened }) {
  const link = (place: Place) => (
    <button class="link" onClick={() => void attempt(() => opened.showPlace(place))}>
      {nameOf(place)}:{place.line}
    </button>
  );
  return (
    <ul class="problems">
      {problems.slice(0, MOST_LISTED).map(({ severity, message, help, place, related }, index) => (
        <li key={index} class={severity}>
          <strong>{severity === "error" ? "Error" : "Warning"}</strong> <Prose text={message} /> {place && link(place)}
          {help && (
            <p class="muted">
              <Prose text={sentence(help)} />
            </p>
          )}
          {related.map((other, index) => (
            <p key={index} class="muted">
              <Prose text={other.message} /> {link(other.place)}
            </p>
          ))}
        </li>
      ))}
      {problems.length > MOST_LISTED && <li>There are {problems.length - MOST_LISTED} more.</li>}
    </ul>
  );
}

/** Why a call was refused. */
export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  const isWorded = error instanceof TurnwrightError && error.diagnostics.length > 0;
  return (
    <div class="note error" role="alert">
      {isWorded ? <pre>{error.text}</pre> : <Prose text={sentence(messageOf(error))} />}
    </div>
  );
}
