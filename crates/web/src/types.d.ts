/// <reference lib="esnext.disposable" />

/** The first player has the black pieces. */
export type Side = "first" | "second";

/** A move that connects both sides wins for the mover, or under `olympiad` draws. */
export type Rules = "standard" | "olympiad";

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

/** What to do after a line of UGI input. */
export interface UgiStep {
  /** The text to write. */
  output: string;
  /** The game to choose a move in, if one is wanted. */
  game: Game | null;
  quit: boolean;
}
