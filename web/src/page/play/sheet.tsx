// A modal dialog that rises from the foot of a phone, and shows what the engine replies to it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fight } from "./fight.js";
import { ReplyView } from "./reply.js";

interface Props {
  fight: Fight;
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Sheet({ fight, title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null];
    element?.showModal();
    return () => {
      element?.close();
      opener?.focus({ preventScroll: true });
    };
  }, []);
  const onClick = ({ target, detail }: MouseEvent) => target === dialog.current && detail === 1 && onClose();
  return (
    <dialog class="play-sheet" aria-label={title} ref={dialog} onCancel={onClose} onClick={onClick}>
      <header class="play-bar">
        <h2>{title}</h2>
        <button class="quiet" aria-label="Close" onClick={onClose}>
          ✕
        </button>
      </header>
      <div class="stack">{children}</div>
      <ReplyView fight={fight} />
    </dialog>
  );
}
