/// <reference lib="esnext.disposable" />

/** The first player has the black pieces. */
export type Side = "first" | "second";

/** A move that connects both sides wins for the mover, or under the other two draws. */
export type Rules = "standard" | "olympiad" | "playstrategy";

/** How a game ended. */
export interface Verdict {
  /** `null` for a draw. */
  winner: Side | null;
  /** `opponent_connected`: the loser's capture connected the winner. */
  reason: "connected" | "opponent_connected" | "both_connected" | "repetition" | "ply_limit";
}

/** What a search found. */
export interface SearchResult {
  move: string;
  /** For the mover: 400 times the natural log-odds of winning, or 30000 - n for a win in n plies. */
  score: number | null;
  depth: number;
  nodes: number;
}

/** One move of an analysed game. Its scores are for the side that played it. */
export interface MoveAnalysis {
  move: string;
  score: number;
  /** The points that the mover can then expect, from 0 to 1. */
  chance: number;
  /** The best move found, which may be the one that was played. */
  best: string;
  bestScore: number;
  /** The best move, and what is expected to follow it. */
  line: string[];
  /** The expected points that the move gave up, from 0 to 1. */
  loss: number;
  /** A mistake gives up at least 0.15 points or is a forced loss. A blunder gives up at least 0.3. */
  mistake: boolean;
  blunder: boolean;
  /** The plies in which the best move wins by force, if this one is slower or does not win. */
  missedWin: number | null;
  /** The plies in which it loses by force, if the game was still open before it. */
  forcedLoss: number | null;
  /** Whether it was a needless capture that left the opponent in fewer groups. */
  helpedOpponent: boolean;
}

/** Hears each verdict of a review, which works from the last move back: `latest` is on move `total - done`, from 0. */
export type ReviewProgress = (done: number, total: number, latest: MoveAnalysis) => void;

/** One of the best moves in a position. Its figures are for the mover. */
export interface Line {
  move: string;
  score: number;
  /** The points that the mover can then expect, from 0 to 1. */
  chance: number;
  /** The plies to a proven end: positive for a win, and negative for a loss. */
  winIn: number | null;
  depth: number;
  /** The move, and what is expected to follow it. */
  pv: string[];
}

/** Hears the best lines after each depth. */
export type HintsProgress = (lines: Line[]) => void;

/** What is proved of the mover's chances to force a win. */
export interface Solution {
  answer: "win" | "no_win" | "unknown";
  /** The length of the win, or else the plies within which there is none. */
  plies: number;
  /** Whether every faster win has been ruled out. */
  shortest: boolean;
  /** The moves of the win, or none. */
  line: string[];
}

/** An item of the JSON that `loa puzzles` writes. */
export interface Puzzle {
  fen: string;
  /** The winner's moves, with the defences between them. */
  solution: string[];
  /** From 3 to 9. */
  plies: number;
  /** From 1 to 10. */
  difficulty: number;
  rules: Rules;
}

/** What a move in a puzzle came to. A wrong one is not played. */
export interface PuzzleStep {
  verdict: "wrong" | "right" | "solved";
  /** The defence that was played after a right move. */
  reply: string | null;
}
