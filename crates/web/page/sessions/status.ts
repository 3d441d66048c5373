// What the panel beside the board says about a game.
import { PASS, type Side, type Verdict } from "../../package/index.js";
import { playerName, type KeptGame, type Outcome } from "../game/kept-game.js";
import { mustPass, opposite, type Position } from "../game/position.js";
import { COLOURS, explained } from "../wording.js";

export interface Status {
  headline: string;
  detail: string;
  tone?: "notice" | "error" | "end";
  /** A move to point out on the board. */
  arrow?: string;
}

export const failure = (headline: string, error: unknown): Status => ({
  headline,
  detail: explained(error),
  tone: "error",
});

function endingOnTheBoard({ winner, reason }: Verdict, { side, notation }: Position): string {
  const [own, other] = [COLOURS[opposite(side)], COLOURS[side]];
  const lastMove = notation.at(-1);
  switch (reason) {
    case "connected":
      return `${own} joined all its pieces with ${lastMove}.`;
    case "opponent_connected":
      return `${own}’s capture ${lastMove} left all of ${other}’s pieces joined.`;
    case "both_connected":
      return `${own}’s ${lastMove} joined both sides at once, which ${winner ? "wins for the mover" : "is a draw"}.`;
    default:
      return statedEnding({ winner, ending: reason });
  }
}

function statedEnding({ winner, ending }: Outcome): string {
  const loser = winner ? COLOURS[opposite(winner)] : "A player";
  const sentences: Partial<Record<string, string>> = {
    repetition: "The same position came up too often.",
    ply_limit: "The game reached the limit on its length.",
    adjudication: "The referee stopped the game.",
    resignation: `${loser} resigned.`,
    agreement: "The players agreed to it.",
    time: `${loser} ran out of time.`,
    hang: `${loser} left the game.`,
    illegal_move: `${loser} played an illegal move.`,
    crash: `${loser}’s program crashed.`,
    flood: `${loser}’s program wrote far too much.`,
  };
  return sentences[ending] ?? "The record does not say how the game ended.";
}

export function resultInWords(game: KeptGame, { winner }: Outcome): string {
  if (!winner) return "Draw";
  return `${playerName(game, winner)} ${winner === game.side ? "win!" : "wins"}`;
}

function turnInWords(game: KeptGame, mover: Side): string {
  if (mover === game.side) return "Your move";
  return game.side ? `${playerName(game, mover)} is thinking…` : `${COLOURS[mover]} to move`;
}

export function statusOf(game: KeptGame, position: Position): Status {
  const { side, moves, notation, verdict } = position;
  const previous = playerName(game, opposite(side));
  if (game.outcome) {
    const detail = verdict ? endingOnTheBoard(verdict, position) : statedEnding(game.outcome);
    return { headline: resultInWords(game, game.outcome), detail, tone: "end" };
  }
  if (mustPass(position)) {
    const headline = `${playerName(game, side)} must pass`;
    return { headline, detail: `${COLOURS[side]} has no legal move.`, tone: "notice" };
  }
  const headline = turnInWords(game, side);
  if (moves.at(-1) === PASS) return { headline, detail: `${previous} had no legal move and passed.`, tone: "notice" };
  if (moves.length === 0) return { headline, detail: "Join all your pieces into one group. Tap one to see its moves." };
  return { headline, detail: `${previous} played ${notation.at(-1)}.` };
}
