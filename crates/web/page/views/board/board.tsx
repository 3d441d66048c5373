import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Side } from "../../../package/index.js";
import { endsOf, nameOf, SIDES, type Position } from "../../game/position.js";
import type { Study } from "../../sessions/study.js";
import { COLOURS } from "../../wording.js";
import { classes } from "../classes.js";
import { useDragging } from "./drag.js";
import { Arrow, Piece, Trail, type Point } from "./marks.js";
import { Picking } from "./picking.js";
import { slide } from "./slide.js";

const LINES = [0, 1, 2, 3, 4, 5, 6, 7];
const STEPS: Partial<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-7, 0],
  End: [7, 0],
  PageUp: [0, -7],
  PageDown: [0, 7],
};

function joinedSides({ verdict }: Position): readonly Side[] {
  if (verdict?.reason === "both_connected") return SIDES;
  return verdict?.winner ? [verdict.winner] : [];
}

/** Draws the position, and takes taps, drags and keys. A square's place counts in reading order from the top left. */
export function Board({ study }: { study: Study }) {
  const board = useRef<HTMLDivElement>(null);
  const picking = useMemo(() => new Picking(study), [study]);
  /** The board is one tab stop, and remembers its place. */
  const tabStop = useSignal(57);
  const position = study.position.value;
  const shown = useRef({ study, position, isDropped: false });

  /** Turns a square into its place on the screen. The same mapping turns a place back into its square. */
  const mirror = (index: number) => index ^ (study.session.game.value.side === "second" ? 7 : 56);
  const pointOf = (square: number): Point => [mirror(square) % 8, mirror(square) >> 3];
  const cells = () => board.current?.querySelectorAll<HTMLElement>(".square") ?? [];
  const last = endsOf(position.moves.at(-1));
  const arrow = endsOf(study.status.arrow);

  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { study, position, isDropped: false };
    const isNextMove = before.study === study && position.moves.length === before.position.moves.length + 1;
    if (!isNextMove || before.isDropped || last.length === 0) return;
    slide(cells()[mirror(last[0])], cells()[mirror(last[1])], before.position.pieces[last[1]]);
  }, [position]);

  const pointerHandlers = useDragging(board, {
    tap: (square) => picking.tap(square),
    lift: (square) => picking.pickUp(square),
    drop(to) {
      if (to === undefined) picking.letGo();
      else picking.moveTo(to);
      shown.current.isDropped = study.position.value !== position;
    },
  });

  function press(event: KeyboardEvent, place: number): void {
    const step = STEPS[event.key];
    const onBoard = (line: number) => Math.min(7, Math.max(0, line));
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) cells()[onBoard((place % 8) + step[0]) + 8 * onBoard((place >> 3) + step[1])].focus();
    else if (event.key === "Enter" || event.key === " ") picking.tap(mirror(place));
    else if (event.key === "Escape") picking.letGo();
    else return;
    event.preventDefault();
  }

  function cell(place: number) {
    const square = mirror(place);
    const name = nameOf(square);
    const owner = position.pieces[square];
    const isTarget = picking.targets.value.includes(square);
    const label = [name, owner ? COLOURS[owner] : "empty", ...(isTarget ? [owner ? "capture" : "move here"] : [])];
    return (
      <div
        role="gridcell"
        class={classes({
          square: true,
          dark: (square + (square >> 3)) % 2 === 0,
          own: study.canMove && owner === position.side,
          target: isTarget,
          last: last.includes(square),
          joined: owner !== null && joinedSides(position).includes(owner),
        })}
        data-square={name}
        data-index={square}
        aria-selected={square === picking.selected.value}
        aria-label={label.join(", ")}
        tabIndex={place === tabStop.value ? 0 : -1}
        onFocus={() => (tabStop.value = place)}
        onKeyDown={(event) => press(event, place)}
      >
        {place % 8 === 0 && <small class="rank">{name[1]}</small>}
        {place >= 56 && <small class="file">{name[0]}</small>}
        {owner && <Piece side={owner} />}
      </div>
    );
  }

  return (
    <div id="board" ref={board} role="grid" aria-label="Board" {...pointerHandlers}>
      {LINES.map((row) => (
        <div role="row">{LINES.map((column) => cell(8 * row + column))}</div>
      ))}
      <svg viewBox="-0.5 -0.5 8 8" aria-hidden="true">
        {last.length > 0 && <Trail from={pointOf(last[0])} to={pointOf(last[1])} />}
      </svg>
      <svg class="above" viewBox="-0.5 -0.5 8 8" aria-hidden="true">
        {arrow.length > 0 && <Arrow from={pointOf(arrow[0])} to={pointOf(arrow[1])} />}
      </svg>
    </div>
  );
}
