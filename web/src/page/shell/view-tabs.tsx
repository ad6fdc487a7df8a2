// The tabs that choose a view: above it on a wide screen, and under the thumb on a phone.

import type { TestResults } from "../views/tests.js";
import { Icon, IconButton } from "./icon.js";
import { beside, isWide, mainView, view, VIEWS } from "./layout.js";

export function ViewTabs({ tests }: { tests: TestResults }) {
  const offered = VIEWS.filter((each) => each !== "Edit" || !isWide.value);
  const failed = tests.value.last?.value.tests.filter((each) => !each.passed).length;

  function step(event: KeyboardEvent): void {
    const index = offered.indexOf(mainView.value);
    const wanted = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    view.value = offered.at(wanted % offered.length)!;
    document.getElementById(`tab-${view.value}`)?.focus();
  }

  return (
    <nav class="view-tabs">
      <div role="tablist" aria-label="Views" onKeyDown={step}>
        {offered.map((each) => (
          <button
            key={each}
            id={`tab-${each}`}
            role="tab"
            aria-label={each}
            aria-description={each === "Tests" && failed ? `${failed} failed` : undefined}
            aria-controls={`view-${each}`}
            aria-selected={each === mainView.value}
            tabIndex={each === mainView.value ? 0 : -1}
            onClick={() => (view.value = each)}
          >
            <Icon name={each} />
            {each}
            {each === "Tests" && !!failed && <span class="badge">{failed}</span>}
          </button>
        ))}
      </div>
      {isWide.value &&
        (["Edit", "Reference"] as const).map((each) => (
          <IconButton
            key={each}
            name={each}
            label={`Show the ${each === "Edit" ? "editor" : "reference"} alongside`}
            pressed={beside.value === each}
            onClick={() => (beside.value = beside.value === each ? null : each)}
          />
        ))}
    </nav>
  );
}
