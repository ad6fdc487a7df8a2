// Starts the page in `document.body`, which should be empty. Its styles come out of esbuild as one CSS file.

import "./style.css";
import "./shell/shell.css";
import "./editor/editor.css";
import "./files/files.css";
import "./views/views.css";
import { render } from "preact";
import type { Bench } from "./bench.js";
import { EngineLink } from "./engine-link.js";
import { saveAll } from "./files/actions.js";
import { recoverWork } from "./files/first-release.js";
import { openLinkInAddress } from "./files/links.js";
import { savesIn } from "./files/saves.js";
import { download } from "./files/text.js";
import type { Host } from "./host.js";
import { openPage, type Page } from "./page.js";
import { EngineStatus } from "./shell/engine-status.js";
import { isShown } from "./shell/layout.js";
import { attempt, confirm, notify } from "./shell/messages.js";
import { Failure } from "./shell/problems.js";
import { Shell } from "./shell/shell.js";
import { followTests } from "./views/tests.js";

export type { Bundle, Host } from "./host.js";

export function startPage(host: Host): void {
  const root = document.body.appendChild(document.createElement("div"));
  root.className = "shell";
  const engine = new EngineLink(host);
  render(<EngineStatus engine={engine} host={host} />, root);
  openPage(host, engine).then(
    (page) => {
      render(<Shell page={page} bench={benchOf(page)} tests={followTests(page)} />, root);
      const openLink = () => void attempt(() => openLinkInAddress(page));
      openLink();
      if (host.store === "folder") void attempt(() => recoverWork(page));
      addEventListener("hashchange", openLink);
      addEventListener("keydown", (event) => {
        if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        void saveAll(page);
      });
    },
    (error: unknown) => render(<Failure error={error} />, root),
  );
}

function benchOf({ engine, checks, tab, workspace, opened }: Page): Bench {
  return {
    engine,
    restarts: engine.restarts,
    encounter: checks.encounter,
    visible: isShown("Play"),
    keepFight: (text) => tab.keepFight(text),
    keptFight: () => tab.keptFight(),
    saves: savesIn(workspace),
    download,
    showRule: (rule, lineText) => void attempt(() => opened.showRule(rule, lineText)),
    confirm,
    notify,
  };
}
