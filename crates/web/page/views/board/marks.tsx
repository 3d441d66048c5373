// What is drawn on a board: pieces, and lines between squares.
import type { Side } from "../../../package/index.js";

/** A column and a row, from the top left. */
export type Point = readonly [number, number];

export const Piece = ({ side }: { side: Side }) => <i class={`piece ${side}`} />;

export const Trail = ({ from: [x1, y1], to: [x2, y2] }: { from: Point; to: Point }) => (
  <line class="trail" x1={x1} y1={y1} x2={x2} y2={y2} />
);

export function Arrow({ from: [x1, y1], to: [x2, y2] }: { from: Point; to: Point }) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const outline = `M0.25 -0.08H${length - 0.4}V-0.24L${length} 0L${length - 0.4} 0.24V0.08H0.25Z`;
  return <path class="arrow" d={outline} transform={`translate(${x1} ${y1}) rotate(${degrees})`} />;
}
