// The box that takes whatever `turnwright play` takes, with completion and earlier lines.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Result } from "../../protocol/index.js";
import type { Fight } from "./fight.js";

type Completion = Result<"table.complete">["completions"][number];

const MOST_COMPLETIONS = 40;
const CHARACTER_PX = 8.5;

export function CommandBox({ fight }: { fight: Fight }) {
  const typed = useSignal("");
  const completions = useSignal<Completion[]>([]);
  const marked = useSignal(-1);
  const input = useRef<HTMLInputElement>(null);
  const earlier = useRef({ lines: [] as string[], place: 0 }).current;

  const show = (text: string) => {
    [typed.value, completions.value, marked.value] = [text, [], -1];
  };
  const edit = (text: string) => {
    show(text);
    if (!text.trim()) return;
    fight.complete(text).then(
      (found) => typed.value === text && (completions.value = found.completions.slice(0, MOST_COMPLETIONS)),
      () => {}, // The command itself will say what is wrong.
    );
  };
  const accept = ({ text, replaces }: Completion) =>
    edit(typed.value.slice(0, typed.value.length - replaces) + text + (text.endsWith("=") ? "" : " "));

  const submit = async (event: Event) => {
    event.preventDefault();
    const table = fight.table.value;
    const line = typed.value.trim() || table?.default_answer;
    if (!line || fight.busy.value) return;
    if (!table?.prompt?.sealed && typed.value.trim()) earlier.lines.push(line);
    earlier.place = earlier.lines.length;
    show("");
    const width = Math.round((input.current?.form?.clientWidth ?? 0) / CHARACTER_PX);
    if (!(await fight.command(line, Math.max(width, 40))) && !typed.value) show(line);
  };

  const onKeyDown = (press: KeyboardEvent) => {
    const { key, shiftKey } = press;
    const offered = completions.value;
    const chosen = offered[key === "Tab" && !shiftKey ? Math.max(marked.value, 0) : marked.value];
    const by = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
    if (chosen && (key === "Enter" || (key === "Tab" && !shiftKey))) accept(chosen);
    else if (key === "Escape" && offered.length) show(typed.value);
    else if (by && offered.length) marked.value = (Math.max(marked.value + by, -1) + offered.length) % offered.length;
    else if (by) {
      earlier.place = Math.max(0, Math.min(earlier.lines.length, earlier.place + by));
      show(earlier.lines[earlier.place] ?? "");
    } else return;
    press.preventDefault();
  };
  useEffect(() => {
    document.getElementById(`play-completion-${marked.value}`)?.scrollIntoView({ block: "nearest" });
  }, [marked.value]);

  const isOpen = completions.value.length > 0;
  return (
    <form class="play-command" onSubmit={(event) => void submit(event)}>
      <ul id="play-completions" role="listbox" aria-label="Completions" tabIndex={-1} hidden={!isOpen}>
        {completions.value.map((each, place) => (
          <li
            id={`play-completion-${place}`}
            role="option"
            aria-selected={place === marked.value}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(each)}
          >
            {each.text} <small>{each.remark}</small>
          </li>
        ))}
      </ul>
      <input
        ref={input}
        type="text"
        role="combobox"
        aria-label="Command"
        aria-autocomplete="list"
        aria-controls="play-completions"
        aria-expanded={isOpen}
        aria-activedescendant={marked.value < 0 ? undefined : `play-completion-${marked.value}`}
        placeholder="Or type a command, such as help"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterKeyHint="go"
        value={typed.value}
        onInput={(event) => edit(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={() => show(typed.value)}
      />
      <button disabled={!typed.value.trim()} onMouseDown={(event) => event.preventDefault()}>
        Do
      </button>
    </form>
  );
}
