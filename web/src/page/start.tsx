// Starts the page in `document.body`, which should be empty. Its styles come out of esbuild as one CSS file.

import { render } from "preact";
import type { Host } from "./host.js";
import "./style.css";

export type { Bundle, Host } from "./host.js";

export function startPage(host: Host): void {
  render(<main data-store={host.store}>Turnwright</main>, document.body);
}
