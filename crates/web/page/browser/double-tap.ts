/** Two taps are a double tap if they are this close in time and place. */
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 24;

/**
 * Drops the second half of a double tap if the first half changed what lies beneath the finger: if it opened or closed
 * a dialog, or replaced its own button.
 */
export function ignoreStrayDoubleTaps(): void {
  let first: { event: MouseEvent; control: Element; dialog: Element | null } | undefined;
  const openDialog = () => document.querySelector("dialog[open]");

  function isStray({ timeStamp, clientX, clientY }: MouseEvent): boolean {
    if (!first || timeStamp - first.event.timeStamp > DOUBLE_TAP_MS) return false;
    const isNear = Math.hypot(clientX - first.event.clientX, clientY - first.event.clientY) < DOUBLE_TAP_PIXELS;
    return isNear && (!first.control.isConnected || first.dialog !== openDialog());
  }

  function filter(event: MouseEvent): void {
    const isByKeyboard = event.type === "click" && event.detail === 0;
    const target = event.target as Element;
    if (isByKeyboard) return;
    if (isStray(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") {
      first = { event, control: target.closest("button") ?? target, dialog: openDialog() };
    }
  }

  for (const type of ["pointerdown", "mousedown", "click"] as const) addEventListener(type, filter, { capture: true });
}
