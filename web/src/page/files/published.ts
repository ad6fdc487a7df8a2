// A fight that is published again shows its new files. What the group did to the old ones is kept beside them.

import { notify } from "../shell/messages.js";
import type { Database } from "../storage/database.js";
import { laidOut, plainText } from "./text.js";
import type { Workspace } from "./workspace.js";

export async function takeUpPublished(workspace: Workspace, database: Database, files: Record<string, string>) {
  const before = (await database.get<typeof files>("published")) ?? {};
  const tell = (path: string, copy: string) =>
    notify(`\`${path}\` has been published again, so your version is now \`${copy}\`.`);
  for (const [path, text] of Object.entries(files)) {
    const stored = await workspace.stored(path);
    let version = stored?.version ?? null;
    if (text !== before[path] && text !== stored?.exact) {
      if (stored && plainText(stored.exact) !== before[path])
        tell(path, (await workspace.createNumbered(path, stored.exact))[0]);
      version = await (stored ? workspace.store.write(path, text, stored.version) : workspace.store.create(path, text));
    }
    const draft = workspace.drafts.peek()[path];
    if (!draft || draft.base === version) continue;
    const copy = workspace.freePath(path);
    workspace.add(copy, laidOut(draft.text, draft.layout));
    workspace.setDraft(path, undefined);
    tell(path, copy);
  }
  await database.put("published", files);
  await workspace.refresh();
}
