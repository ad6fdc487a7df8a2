// Dialogs, questions and notices.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon.js";
import { dismiss, notices, questions } from "./messages.js";
import { Prose } from "./prose.js";

interface DialogProps {
  title: string;
  class?: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, class: sort = "", onClose, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[autofocus]")?.focus();
    // Closing it before it is removed gives the focus back to where it was.
    return () => dialog.close();
  }, []);
  return (
    <dialog ref={element} class={`shell-dialog ${sort}`} aria-labelledby={heading} onCancel={onClose}>
      <div class="stack">
        <div class="dialog-head">
          <h2 id={heading}>
            <Prose text={title} />
          </h2>
          <IconButton name="close" label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

export function OpenQuestion() {
  const [question] = questions.value;
  if (!question) return null;
  return (
    <Dialog key={question} title={question.title} onClose={() => question.answer(null)}>
      {question.text && (
        <p>
          <Prose text={question.text} />
        </p>
      )}
      <div class="row">
        {question.answers.map((label, index) => (
          <button key={label} class={index ? "" : "primary"} autofocus={!index} onClick={() => question.answer(label)}>
            {label}
          </button>
        ))}
        <button class="quiet" onClick={() => question.answer(null)}>
          Cancel
        </button>
      </div>
    </Dialog>
  );
}

export function Notices() {
  return (
    <div class="notices" role="status" aria-label="Notices" aria-atomic="false">
      {notices.value.map((notice) => (
        <div key={notice} class={notice.error ? "notice error" : "notice"}>
          <p>
            <Prose text={notice.text} />
          </p>
          {notice.action && (
            <button
              onClick={() => {
                dismiss(notice);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </button>
          )}
          <IconButton name="close" label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
