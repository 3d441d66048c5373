import type { Side } from "../../../package/index.js";

const SLIDE_MS = 220;

/** Slides the piece in a cell there from another, while the piece that it has captured fades. */
export function slide(from: HTMLElement, to: HTMLElement, captured: Side | null): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const offset = `${from.offsetLeft - to.offsetLeft}px ${from.offsetTop - to.offsetTop}px`;
  const frames = { translate: [offset, "0 0"], zIndex: [2, 2] };
  to.querySelector(".piece")?.animate(frames, { duration: SLIDE_MS, easing: "ease-out" });
  if (!captured) return;
  const victim = to.appendChild(Object.assign(document.createElement("i"), { className: `piece ${captured}` }));
  victim.animate({ opacity: [1, 1, 0] }, SLIDE_MS).onfinish = () => victim.remove();
}
