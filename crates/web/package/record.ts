import { Game } from "./generated/loa.js";

/** The move of a side that has no other. */
export const PASS = "0000";

/** All that defines a game, as plain data. A `Game` has these properties too. */
export interface GameRecord {
  start?: string;
  rules?: string;
  moves: readonly string[];
}

/** The game after these moves. Throws if one of them is illegal. */
export function replay({ start, rules, moves }: GameRecord): Game {
  const game = new Game(start, rules);
  for (const move of moves) game.play(move);
  return game;
}
