// A game as the page keeps it, with all that it takes to show it again or carry on.
import type { GameRecord, Side, Verdict } from "../../package/index.js";
import { aiName } from "../ai/levels.js";
import { randomId, randomSeed } from "../browser/random.js";
import type { GameStatus } from "../online/api.js";
import { COLOURS } from "../wording.js";
import { positionAfter, SIDES } from "./position.js";

export interface Outcome {
  /** `null` for a draw. */
  winner: Side | null;
  /** As in the `ending` column of a games file. */
  ending: string;
}

export interface KeptGame extends Required<GameRecord> {
  id: string;
  /** A name is empty if it is not known. */
  names: Record<Side, string>;
  /** The user's side. There is none in Pass & Play, or in a game between others. */
  side: Side | null;
  outcome: Outcome | null;
  /** When it last changed, in milliseconds since 1970. */
  changed: number;
  /** `isUnaided`: the user has played it from the start, with no hint and no Undo. */
  ai?: { level: string; seed: number; isUnaided?: boolean };
  online?: OnlineDetails;
}

export interface OnlineDetails {
  /** A spectator has none. */
  token?: string;
  invite?: string;
  version: number;
  status: GameStatus;
  /** Whether the user has offered a rematch that has no answer yet. */
  awaitsRematch?: boolean;
  /** The user's move, until the server has it. */
  unsent?: { ply: number; move: string };
}

/** The user's name against the AI, on the screen and in a saved file. */
export const USER = "You";

/** The outcome that a number in a games file stands for. */
export function statedOutcome(result: number | null | undefined, ending: string | null): Outcome | null {
  if (result === null || result === undefined) return null;
  return { winner: result === 0 ? null : SIDES[result > 0 ? 0 : 1], ending: ending ?? "unknown" };
}

export const resultOf = ({ winner }: Outcome) => (winner === null ? 0 : winner === "first" ? 1 : -1);

function outcomeOf(verdict: Verdict | null): Outcome | null {
  if (!verdict) return null;
  return { winner: verdict.winner, ending: verdict.reason.endsWith("connected") ? "connection" : verdict.reason };
}

/** The fields that follow from a game's moves. It throws if one of them is illegal. */
export function played(record: GameRecord): Pick<KeptGame, "start" | "rules" | "moves" | "outcome" | "changed"> {
  const { start, rules, moves, verdict } = positionAfter(record);
  return { start, rules, moves, outcome: outcomeOf(verdict), changed: Date.now() };
}

export const passAndPlay = (record: GameRecord): KeptGame => ({
  ...played(record),
  id: randomId(),
  names: { first: "", second: "" },
  side: null,
});

export const againstAi = (record: GameRecord, level: string, side: Side, isUnaided = false): KeptGame => ({
  ...passAndPlay(record),
  side,
  ai: { level, seed: randomSeed(), isUnaided },
});

export function playerName({ names, side, ai, online }: KeptGame, player: Side): string {
  if (player === side) return USER;
  if (ai) return aiName(ai.level);
  // Someone else of this name would make "You offered a draw" untrue.
  if (names[player].toLowerCase() === USER.toLowerCase()) return `“${names[player]}” (${COLOURS[player]})`;
  return names[player] || (online ? "Anonymous" : COLOURS[player]);
}

/** Whether the game has got far enough to be worth listing. */
export const isBegun = ({ moves, side, online, outcome }: KeptGame) =>
  online
    ? online.status !== "dropped" || moves.length > 1
    : outcome !== null || moves.length > (side === "second" ? 1 : 0);

/** Whether it is an online game that has yet to end. */
export const isLive = ({ online }: KeptGame) => online?.status === "waiting" || online?.status === "playing";

/** Whether the user holds a seat in such a game. */
export const isSeated = (game: KeptGame) => isLive(game) && game.side !== null;
