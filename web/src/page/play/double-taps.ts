// The engine often answers between the halves of a double tap, so the second would land on the next prompt.

const DOUBLE_TAP_MS = 300;

/** Handlers that swallow a repeated press, unless it is on the same `data-repeats` button, such as a digit. */
export function singlePresses() {
  let last: MouseEvent | undefined;
  let lastButton: Element | null = null;

  // Some phones never count taps in `detail`.
  const isQuickTap = (click: MouseEvent) =>
    last !== undefined &&
    matchMedia("(pointer: coarse)").matches &&
    click.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < 20;

  return {
    onClickCapture(click: MouseEvent) {
      const button = (click.target as Element).closest("button");
      if (!button || !click.detail) return;
      const mayRepeat = button === lastButton && button.hasAttribute("data-repeats");
      if ((click.detail > 1 || isQuickTap(click)) && !mayRepeat) {
        click.preventDefault();
        click.stopPropagation();
      } else {
        [last, lastButton] = [click, button];
      }
    },
    onKeyDownCapture(press: KeyboardEvent) {
      if (!press.repeat || press.key !== "Enter") return;
      press.preventDefault();
      press.stopPropagation();
    },
  };
}
