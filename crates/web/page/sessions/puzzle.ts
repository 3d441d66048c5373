import { signal, type Signal } from "@preact/signals";
import { PASS, PuzzleAttempt, type Puzzle } from "../../package/index.js";
import { pause } from "../browser/pause.js";
import { passAndPlay, played, type KeptGame } from "../game/kept-game.js";
import { mustPass, positionAfter, written, type Position } from "../game/position.js";
import { COLOURS, counted } from "../wording.js";
import { MAX_DIFFICULTY, notePuzzle, progress } from "./puzzles.js";
import { statusOf, type Status } from "./status.js";
import { PASS_MS, REPLY_MS, Session } from "./session.js";

/** What a tab remembers in place of a game's id while it shows puzzles. */
export const PUZZLES = "puzzles";

function gameOf({ fen, rules }: Puzzle): KeptGame {
  const record = { start: fen, rules, moves: [] };
  const names = { first: "Defender", second: "Defender" };
  return { ...passAndPlay(record), id: PUZZLES, names, side: positionAfter(record).side };
}

/** A position in which the user has to find a forced win. */
export class PuzzleSession extends Session {
  declare readonly game: Signal<KeptGame>;
  readonly #attempt: PuzzleAttempt;
  /** What the last hint or wrong move brought. */
  readonly #remark = signal<Partial<Status>>({});
  #reply: string | null = null;
  #isClean = true;

  constructor(private readonly puzzle: Puzzle) {
    super(signal(gameOf(puzzle)));
    this.#attempt = new PuzzleAttempt(puzzle);
    this.closing.addEventListener("abort", () => this.#attempt.free());
    this.whenever(this.position, (position, signal) => this.#moveUnasked(position, signal));
  }

  get isSolved(): boolean {
    return this.game.value.outcome !== null;
  }

  get allowsHelp(): boolean {
    return false;
  }

  get status(): Status {
    const position = this.position.value;
    if (this.isSolved) {
      const detail = `${statusOf(this.game.value, position).detail} You have solved ${counted(progress().solved, "puzzle")}.`;
      return { headline: "Solved!", detail, tone: "end" };
    }
    const { side } = this.game.value;
    const movesLeft = Math.ceil(this.puzzle.plies / 2) - Math.ceil(position.moves.length / 2);
    const headline = `${COLOURS[side ?? position.side]} wins in ${counted(Math.max(1, movesLeft), "move")}`;
    const opening = `Find the win against any defence. Difficulty ${this.puzzle.difficulty} of ${MAX_DIFFICULTY}.`;
    const later = position.side === side ? `Right. The defence is ${position.notation.at(-1)}.` : "Right.";
    return { headline, detail: position.moves.length === 0 ? opening : later, ...this.#remark.value };
  }

  play(move: string): void {
    const { verdict, reply } = this.#attempt.play(move);
    if (verdict === "wrong") {
      this.#isClean = false;
      const detail = `${written(this.position.value, move)} is not the winning move. Try again.`;
      this.#remark.value = { ...this.#remark.value, detail, tone: "error" };
      return;
    }
    if (verdict === "solved") notePuzzle(this.puzzle, this.#isClean ? "clean" : "helped");
    this.#reply = reply;
    this.#add(move);
  }

  /** The first hint names the piece, and the second shows its move. */
  hint(): void {
    const move = this.#attempt.hint;
    if (!move || !this.awaitsUser) return;
    this.#isClean = false;
    const piece = { detail: `Look at the piece on ${move.slice(0, 2)}.`, tone: "notice" } as const;
    const whole = { detail: `Play ${written(this.position.value, move)}.`, tone: "notice", arrow: move } as const;
    this.#remark.value = this.#remark.value.tone === "notice" ? whole : piece;
  }

  skip(): void {
    if (!this.#attempt.solved) notePuzzle(this.puzzle, "skipped");
  }

  #add(move: string): void {
    const game = this.game.value;
    this.#remark.value = {};
    this.game.value = { ...game, ...played({ ...game, moves: [...game.moves, move] }) };
  }

  async #moveUnasked(position: Position, signal: AbortSignal): Promise<void> {
    if (this.isSolved || this.awaitsUser) return;
    await pause(mustPass(position) ? PASS_MS : REPLY_MS, signal);
    if (position.side === this.game.value.side) this.play(PASS);
    else if (this.#reply) this.#add(this.#reply);
  }
}
