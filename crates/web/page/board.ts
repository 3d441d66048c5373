import { PASS, type Side } from "../package/index.js";
import { create } from "./dom.js";
import { COLOURS } from "./wording.js";

/** What the board shows. Squares are numbered from a1 = 0 to h8 = 63. */
export interface Picture {
  pieces: readonly (Side | null)[];
  /** The side whose pieces can be picked up now, and its moves. */
  mover: Side | undefined;
  legalMoves: readonly string[];
  lastMove: string | undefined;
  /** The sides that have connected. */
  joined: readonly Side[];
  /** Whether rank 8 is at the bottom. */
  flipped: boolean;
}

const FILES = "abcdefgh";
const SLIDE_MS = 220;
const SVG = "http://www.w3.org/2000/svg";
const STEPS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-7, 0],
  End: [7, 0],
  PageUp: [0, -7],
  PageDown: [0, 7],
};

const nameOf = (square: number) => `${FILES[square % 8]}${(square >> 3) + 1}`;
const squareOf = (name: string) => FILES.indexOf(name[0]) + 8 * (Number(name[1]) - 1);
const endsOf = (move?: string) => (move && move !== PASS ? [squareOf(move), squareOf(move.slice(2))] : []);

/** Draws the board, and turns taps and keys into moves. */
export class Board {
  /** In reading order, from the top left. */
  readonly #cells = Array.from({ length: 64 }, () => create("div", { role: "gridcell", tabIndex: -1 }));
  readonly #trail = document.createElementNS(SVG, "svg");
  #picture: Picture = { pieces: [], mover: undefined, legalMoves: [], lastMove: undefined, joined: [], flipped: false };
  #selected: number | undefined;

  constructor(
    element: HTMLElement,
    private readonly onMove: (move: string) => void,
    /** Hears which square is picked up, if any, and how many moves its piece has. */
    private readonly onSelect: (square: string | undefined, moves: number) => void,
  ) {
    for (let row = 0; row < 8; row++) {
      element.append(create("div", { role: "row" }, ...this.#cells.slice(8 * row, 8 * row + 8)));
    }
    this.#trail.setAttribute("viewBox", "-0.5 -0.5 8 8");
    this.#trail.ariaHidden = "true";
    element.append(this.#trail);
    this.#cells[57].tabIndex = 0;
    this.#cells.forEach((cell, place) => {
      cell.onclick = () => this.#tap(this.#mirror(place));
      cell.onkeydown = (event) => this.#press(event, place);
      // The board is one tab stop, and remembers its square.
      cell.onfocus = () => this.#cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
    });
  }

  /** Shows a picture. With `slide`, its last move has just been played. */
  show(picture: Picture, slide: boolean): void {
    const before = this.#picture.pieces;
    this.#picture = picture;
    this.#selected = undefined;
    this.#draw();
    const [from, to] = endsOf(picture.lastMove);
    this.#trail.replaceChildren();
    if (to === undefined) return;

    const [[x1, y1], [x2, y2]] = [from, to].map((square) => [this.#mirror(square) % 8, this.#mirror(square) >> 3]);
    const line = this.#trail.appendChild(document.createElementNS(SVG, "line"));
    Object.entries({ x1, y1, x2, y2 }).forEach(([name, value]) => line.setAttribute(name, String(value)));
    if (slide && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#slide(this.#cells[this.#mirror(to)], x1 - x2, y1 - y2, before[to]);
    }
  }

  #slide(cell: HTMLElement, columns: number, rows: number, captured: Side | null): void {
    const size = cell.offsetWidth;
    cell
      .querySelector(".piece")
      ?.animate(
        { translate: [`${columns * size}px ${rows * size}px`, "0 0"], zIndex: [2, 2] },
        { duration: SLIDE_MS, easing: "ease-out" },
      );
    if (!captured) return;
    const victim = cell.appendChild(create("i", { className: `piece ${captured}` }));
    victim.animate({ opacity: [1, 1, 0] }, SLIDE_MS).onfinish = () => victim.remove();
  }

  /** A square's place in reading order, or a place's square. */
  #mirror(index: number): number {
    return index ^ (this.#picture.flipped ? 7 : 56);
  }

  #targets(): number[] {
    return this.#picture.legalMoves.map(endsOf).flatMap(([from, to]) => (to >= 0 && from === this.#selected ? to : []));
  }

  #draw(): void {
    const { pieces, mover, lastMove, joined } = this.#picture;
    const [targets, last] = [this.#targets(), endsOf(lastMove)];
    this.#cells.forEach((cell, place) => {
      const square = this.#mirror(place);
      const [name, owner, target] = [nameOf(square), pieces[square], targets.includes(square)];
      const classes = {
        square: true,
        dark: (square + (square >> 3)) % 2 === 0,
        own: owner === mover,
        target,
        last: last.includes(square),
        joined: owner && joined.includes(owner),
      };
      cell.className = Object.entries(classes)
        .flatMap(([name, holds]) => (holds ? name : []))
        .join(" ");
      cell.dataset.square = name;
      cell.ariaSelected = String(square === this.#selected);
      cell.ariaLabel = [name, owner ? COLOURS[owner] : "empty", target && (owner ? "capture" : "move here")]
        .filter(Boolean)
        .join(", ");
      cell.replaceChildren();
      if (place % 8 === 0) cell.append(create("small", { className: "rank" }, name[1]));
      if (place >= 56) cell.append(create("small", { className: "file" }, name[0]));
      if (owner) cell.append(create("i", { className: `piece ${owner}` }));
    });
  }

  #tap(square: number): void {
    if (this.#selected !== undefined && this.#targets().includes(square)) {
      this.onMove(nameOf(this.#selected) + nameOf(square));
    } else {
      const isOwn = this.#picture.pieces[square] === this.#picture.mover;
      this.#select(isOwn && square !== this.#selected ? square : undefined);
    }
  }

  #select(square: number | undefined): void {
    if (square === this.#selected) return;
    this.#selected = square;
    this.#draw();
    this.onSelect(square === undefined ? undefined : nameOf(square), this.#targets().length);
  }

  #press(event: KeyboardEvent, place: number): void {
    const step = STEPS[event.key];
    const onBoard = (line: number) => Math.min(7, Math.max(0, line));
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) this.#cells[onBoard((place % 8) + step[0]) + 8 * onBoard((place >> 3) + step[1])].focus();
    else if (event.key === "Enter" || event.key === " ") this.#tap(this.#mirror(place));
    else if (event.key === "Escape") this.#select(undefined);
    else return;
    event.preventDefault();
  }
}
