import { computed, effect, untracked, type ReadonlySignal } from "@preact/signals";
import type { KeptGame } from "../game/kept-game.js";
import { mustPass, positionAfter, type Position } from "../game/position.js";
import type { Status } from "./status.js";

/** Long enough to read that a side must pass. */
export const PASS_MS = 1200;
/** An opponent that needs no time takes this long, so that the eye can follow both moves. */
export const REPLY_MS = 400;

/** The game on the board, whoever plays it. */
export abstract class Session {
  /** The latest position. It changes only when the moves do. */
  readonly position: ReadonlySignal<Position>;
  readonly #closing = new AbortController();

  /** Throws if one of the game's moves is illegal. */
  constructor(readonly game: ReadonlySignal<KeptGame>) {
    const { start, rules } = positionAfter(game.peek());
    const moves = computed(() => game.value.moves.join(" "));
    this.position = computed(() => positionAfter({ start, rules, moves: moves.value.split(" ").filter(Boolean) }));
  }

  abstract get status(): Status;

  /** Whether the engine may give hints and reviews. */
  abstract get allowsHelp(): boolean;

  /** Plays a legal move of the user's. */
  abstract play(move: string): void;

  /** Whether it is up to the user to choose a move. */
  get awaitsUser(): boolean {
    const { side, outcome } = this.game.value;
    const position = this.position.value;
    return !outcome && !position.verdict && !mustPass(position) && (side ?? position.side) === position.side;
  }

  /** Hears that the engine has helped the user. */
  noteHelp(): void {}

  /** Aborts when the session leaves the screen. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  close(): void {
    this.#closing.abort();
  }

  /** Starts `work` now and whenever `source` changes. Its signal aborts at the next change, or when the session closes. */
  whenever<T>(source: ReadonlySignal<T>, work: (value: T, signal: AbortSignal) => unknown): void {
    const stop = effect(() => {
      const value = source.value;
      const superseded = new AbortController();
      Promise.resolve(untracked(() => work(value, superseded.signal))).catch((error: unknown) => {
        if (!superseded.signal.aborted) throw error;
      });
      return () => superseded.abort();
    });
    this.closing.addEventListener("abort", stop);
  }
}
