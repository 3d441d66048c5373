// The terms of an online game in words.
import { duration } from "../wording.js";
import type { ServerGame, ServerInfo } from "./api.js";

export function clockInWords(clock: string | null): string {
  if (!clock) return "No clock";
  const [base, increment] = clock.split("+").map(Number);
  return `${duration(base)} each${increment ? `, plus ${duration(increment)} a move` : ""}`;
}

export function termsOf({ clock, start, rules }: ServerGame): string[] {
  const starts: Partial<Record<string, string>> = { standard: "Standard start", scrambled: "Scrambled Eggs" };
  const both = rules === "standard" ? "wins for the mover" : "is a draw";
  return [clockInWords(clock), starts[start] ?? "A start of their own", `Joining both sides at once ${both}`];
}

/** Whether the server takes a game with this clock to be played at one sitting. */
export const isLiveClock = (clock: string | null): boolean => !!clock && parseFloat(clock) <= 3600;

/** What a player is told before they take a seat. */
export function smallPrint(info: ServerInfo, isLive: boolean): string {
  const keeping = info.keep_seconds === null ? "with no time limit" : `for ${duration(info.keep_seconds)}`;
  const absence = duration(isLive ? info.claim_after_seconds : info.claim_untimed_after_seconds);
  return (
    `The server keeps games and names ${keeping}, and they may be used to train the AI. ` +
    `If you are away for ${absence} on your move, your opponent can claim the game.`
  );
}
