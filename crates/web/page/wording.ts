import { PASS, type Side, type Verdict } from "../package/index.js";
import type { Session } from "./session.js";

export const COLOURS = { first: "Black", second: "White" } as const;

export const opposite = (side: Side): Side => (side === "first" ? "second" : "first");

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** An error's message as sentences, one a line. */
export const explained = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).split("\nhint: ").map(capitalised).join("\n");

/** What the panel beside the board says. */
export interface Status {
  headline: string;
  detail: string;
  tone?: "notice" | "error" | "end";
}

export function playerName(session: Session, side: Side): string {
  const { level } = session.players;
  if (level === null) return COLOURS[side];
  return session.isHuman(side) ? "You" : `${capitalised(level)} AI`;
}

/** `mover` made the last move. */
function why({ winner, reason }: Verdict, mover: Side, lastMove: string): string {
  const [own, other] = [COLOURS[mover], COLOURS[opposite(mover)]];
  switch (reason) {
    case "connected":
      return `${own} joined all its pieces with ${lastMove}.`;
    case "opponent_connected":
      return `${own}’s capture ${lastMove} left all of ${other}’s pieces joined.`;
    case "both_connected":
      return `${own}’s ${lastMove} joined both sides at once, which ${winner ? "wins for the mover" : "is a draw"}.`;
    case "repetition":
      return "The same position came up three times.";
    case "ply_limit":
      return "The game reached the limit on its length.";
  }
}

export function statusOf(session: Session): Status {
  const { game, players } = session;
  const { result, side, moves } = game;
  const [previous, lastMove] = [opposite(side), game.notation.at(-1) ?? ""];
  const subject = (side: Side) => playerName(session, side);
  const isYou = (side: Side) => players.level !== null && session.isHuman(side);

  if (result) {
    const { winner } = result;
    const headline = winner ? `${subject(winner)} ${isYou(winner) ? "win!" : "wins"}` : "Draw";
    return { headline, detail: why(result, previous, lastMove), tone: "end" };
  }
  const turn = isYou(side) ? "Your move" : `${COLOURS[side]} to move`;
  const headline = session.isHuman(side) ? turn : `${subject(side)} is thinking…`;
  if (session.mustPass) {
    return { headline: `${subject(side)} must pass`, detail: `${COLOURS[side]} has no legal move.`, tone: "notice" };
  }
  if (moves.at(-1) === PASS) {
    return { headline, detail: `${subject(previous)} had no legal move and passed.`, tone: "notice" };
  }
  if (moves.length === 0) return { headline, detail: "Join all your pieces into one group. Tap one to see its moves." };
  return { headline, detail: `${subject(previous)} played ${lastMove}.` };
}
