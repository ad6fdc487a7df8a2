// The timeline's picture, in which an event is chosen by a click or by the arrow keys.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PreviewTimelineResult } from "../../generated/workbench.js";
import type { Opened } from "../files/opened.js";
import { sideView } from "../shell/layout.js";
import { attempt } from "../shell/messages.js";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function Picture({ drawn, isOld, opened }: { drawn: PreviewTimelineResult; isOld: boolean; opened: Opened }) {
  const box = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<SVGElement | null>(null);
  useLayoutEffect(() => setChosen(null), [drawn.svg]);
  useLayoutEffect(() => {
    chosen?.classList.add("chosen");
    return () => chosen?.classList.remove("chosen");
  }, [chosen]);

  function showRule(mark: SVGElement | null): void {
    const rule = drawn.rules[mark?.dataset.rule ?? ""];
    if (rule) void attempt(() => opened.showLine(rule.place, rule.place.line, rule.text));
  }

  function click({ target }: MouseEvent): void {
    const mark = (target as Element).closest<SVGElement>("[data-event]");
    setChosen(mark);
    // On a phone the editor would take the picture's place, so there it waits for the link.
    if (sideView.peek() === "Edit") showRule(mark);
  }

  function press(event: KeyboardEvent): void {
    if (event.key === "Enter") return showRule(chosen);
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const marks = [...box.current!.querySelectorAll<SVGElement>("[data-event]")];
    marks.sort((a, b) => Number(a.dataset.event) - Number(b.dataset.event));
    const next = marks[chosen ? marks.indexOf(chosen) + step : 0] ?? chosen;
    next?.scrollIntoView({ block: "center", inline: "nearest" });
    setChosen(next);
  }

  const rule = chosen?.dataset.rule;
  const lines = chosen?.querySelector("title")?.textContent?.split("\n");
  return (
    <>
      <div
        ref={box}
        class={isOld ? "picture old" : "picture"}
        role="application"
        aria-label="The fight. Arrow keys choose an event, and Enter shows its rule."
        tabIndex={0}
        onClick={click}
        onKeyDown={press}
        // The engine escapes every name that it draws.
        dangerouslySetInnerHTML={{ __html: drawn.svg }}
      />
      <p class="caption" role="status">
        {lines?.filter((line) => line !== rule).join(" · ")}
        {rule && drawn.rules[rule] && (
          <button class="link" onClick={() => showRule(chosen)}>
            {rule}
          </button>
        )}
      </p>
    </>
  );
}
