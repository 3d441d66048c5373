import type { RefObject } from "preact";
import { useRef } from "preact/hooks";

/** A pointer that has moved less than this is still tapping. */
const TAP_PIXELS = 6;

interface Listener {
  lift(square: number): void;
  /** `to` is undefined if the piece was let go off the board. */
  drop(to: number | undefined): void;
  tap(square: number): void;
}

const cellOf = (element: EventTarget | null) => (element as Element | null)?.closest<HTMLElement>(".square") ?? null;
const squareOf = (cell: HTMLElement | null) => (cell ? Number(cell.dataset.index) : undefined);

/** The board's handlers for a mouse or a finger, which tell drags of the user's pieces from taps. */
export function useDragging(board: RefObject<HTMLElement | null>, listener: Listener) {
  const grip = useRef<{ start: PointerEvent; square: number; piece: HTMLElement; isLifted: boolean } | null>(null);
  const wasDragged = useRef(false);

  function release(): void {
    grip.current?.piece.removeAttribute("style");
    grip.current = null;
  }

  return {
    onPointerDown(start: PointerEvent) {
      const cell = cellOf(start.target);
      const piece = cell?.matches(".own") && cell.querySelector<HTMLElement>(".piece");
      release();
      wasDragged.current = false;
      if (piece && start.button === 0) grip.current = { start, square: squareOf(cell) ?? 0, piece, isLifted: false };
    },
    onPointerMove({ pointerId, clientX, clientY }: PointerEvent) {
      const held = grip.current;
      if (held?.start.pointerId !== pointerId) return;
      const [x, y] = [clientX - held.start.clientX, clientY - held.start.clientY];
      if (!held.isLifted && Math.hypot(x, y) < TAP_PIXELS) return;
      if (!held.isLifted) {
        held.isLifted = true;
        board.current?.setPointerCapture(pointerId);
        listener.lift(held.square);
      }
      Object.assign(held.piece.style, { transform: `translate(${x}px, ${y}px) scale(1.15)`, zIndex: 4 });
    },
    onPointerUp({ clientX, clientY }: PointerEvent) {
      const held = grip.current;
      release();
      if (!held?.isLifted) return;
      wasDragged.current = true;
      listener.drop(squareOf(cellOf(document.elementFromPoint(clientX, clientY))));
    },
    onPointerCancel: release,
    // Otherwise Chromium takes a quick drag for a fling, and the next tap only stops that fling.
    onTouchMove: (event: TouchEvent) => void (grip.current && event.preventDefault()),
    onClick({ target }: MouseEvent) {
      const square = squareOf(cellOf(target));
      if (square !== undefined && !wasDragged.current) listener.tap(square);
      wasDragged.current = false;
    },
    // The board takes the focus only from the keyboard, so that after a click the arrow keys step through the game.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
  };
}
