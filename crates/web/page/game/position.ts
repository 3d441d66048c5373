// A game at one moment, as plain data. The rules themselves are the engine's.
import { PASS, replay, type Game, type GameRecord, type Side, type Verdict } from "../../package/index.js";

export interface Position extends Required<GameRecord> {
  /** From a1 = 0 to h8 = 63. */
  pieces: readonly (Side | null)[];
  side: Side;
  legalMoves: readonly string[];
  /** The moves so far, as people write them. */
  notation: readonly string[];
  verdict: Verdict | null;
}

export const SIDES = ["first", "second"] as const;
const FILES = "abcdefgh";
const OWNERS: Partial<Record<string, Side>> = { X: "first", O: "second" };

export const opposite = (side: Side): Side => (side === "first" ? "second" : "first");

export const nameOf = (square: number) => `${FILES[square % 8]}${(square >> 3) + 1}`;

const squareOf = (name: string) => FILES.indexOf(name[0]) + 8 * (Number(name[1]) - 1);

/** The squares that a move leaves and reaches. A pass has none. */
export const endsOf = (move?: string) => (move && move !== PASS ? [squareOf(move), squareOf(move.slice(2))] : []);

/** Pieces from a row of `X`, `O` and `.`. */
export const piecesOf = (letters: string) => [...letters].map((letter) => OWNERS[letter] ?? null);

/** Reads something off a game, and frees the game. */
export function reading<T>(game: Game, read: (game: Game) => T): T {
  try {
    return read(game);
  } finally {
    game.free();
  }
}

/** Throws if a move is illegal. */
export const positionAfter = (record: GameRecord): Position =>
  reading(replay(record), (game) => ({
    start: game.start,
    rules: game.rules,
    moves: game.moves,
    pieces: piecesOf(game.board),
    side: game.side,
    legalMoves: game.legalMoves(),
    notation: game.notation,
    verdict: game.result,
  }));

/** The position after the first `plies` moves of a game. */
export const positionAt = ({ start, rules, moves }: GameRecord, plies: number) =>
  positionAfter({ start, rules, moves: moves.slice(0, plies) });

export const mustPass = ({ legalMoves }: Position) => legalMoves[0] === PASS;

/** The side that played the move with this index. */
export const moverOf = ({ side, moves }: Position, index: number) =>
  (moves.length - index) % 2 ? opposite(side) : side;

/** A legal move as people write it. */
export const written = (position: Position, move: string) =>
  positionAfter({ ...position, moves: [...position.moves, move] }).notation.at(-1) ?? move;

/** Why a move is illegal, if it is. */
export function objectionTo(position: Position, move: string): string | undefined {
  try {
    reading(replay(position), (game) => game.play(move));
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/^.* is illegal: /, "");
  }
}
