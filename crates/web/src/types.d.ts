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
  /** The best move found, which may be the one that was played. */
  best: string;
  bestScore: number;
  /** The expected points that the move gave up, from 0 to 1. */
  loss: number;
  /** A mistake gives up at least 0.15 points, and a blunder twice as much. */
  mistake: boolean;
  blunder: boolean;
  /** The plies in which the best move wins by force, if this one is slower or does not win. */
  missedWin: number | null;
  /** Whether it was a needless capture that left the opponent in fewer groups. */
  helpedOpponent: boolean;
}
