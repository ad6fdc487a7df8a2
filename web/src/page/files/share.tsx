// A link to the open encounter.

import { useFollow } from "../follow.js";
import type { Page } from "../page.js";
import { attempt, notify } from "../shell/messages.js";
import { Failure } from "../shell/problems.js";
import { linkTo } from "./links.js";

export function Share({ page: { checks, workspace, opened, host } }: { page: Page }) {
  const { last, error } = useFollow(
    () => (checks.busy.value ? null : checks.checked.value),
    async ({ encounter }) => {
      const paths = opened.uses.peek().flatMap((each) => each.path ?? []);
      const files = await Promise.all(paths.map(async (path) => [path, await workspace.load(path)] as const));
      return { paths, link: await linkTo({ encounter: encounter.path, files: Object.fromEntries(files) }) };
    },
  );
  if (error) return <Failure error={error} />;
  if (!last) return <p>Waiting for the engine…</p>;
  const { paths, link } = last.value;

  async function copy(): Promise<void> {
    if (!navigator.clipboard) throw new Error("this page may not use the clipboard, so copy the link from its box");
    await navigator.clipboard.writeText(link);
    notify("The link is copied.");
  }

  return (
    <>
      <p>
        The link itself holds {new Intl.ListFormat("en-GB").format(paths)}, with your edits and any secrets in them.
        Nothing is uploaded.
      </p>
      <div class="row name-form">
        <input aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        <button class="primary" onClick={() => void attempt(copy)}>
          Copy
        </button>
      </div>
      {(host.store === "folder" || location.protocol === "file:") && (
        <p class="note warning">
          This address works only on this computer. For anyone else, put the address of a Turnwright site in place of
          what comes before the <code>#</code>.
        </p>
      )}
    </>
  );
}
