// One game as PGN with PlayStrategy's tags, which `loa convert` and `loa analyze` read too.
import { Game } from "../package/index.js";

const MAX_BYTES = 1 << 20;
const TAG = /^[ \t]*\[(\w+)[ \t]+"(.*)"\][ \t]*$/gm;
const RESULT = /^(1-0|0-1|1\/2-1\/2|\*)$/;

export function toPgn(game: Game, first: string, second: string): string {
  const { result, start, rules, moves } = game;
  const score = result ? { first: "1-0", second: "0-1", draw: "1/2-1/2" }[result.winner ?? "draw"] : "*";
  const setUp = start === new Game().start ? {} : { SetUp: "1", FEN: start };
  const tags = { Event: "Lines of Action", P1: first, P2: second, Result: score, ...setUp, Rules: rules };
  const header = Object.entries(tags).map(([name, value]) => `[${name} ${JSON.stringify(value)}]\n`);
  const lines = turns(game, moves).map(
    ([first, second], index) => `${index + 1}${first ? `. ${first}` : "..."}${second ? ` ${second}` : ""}\n`,
  );
  return `${header.join("")}\n${lines.join("")}${score}\n`;
}

/** A game's moves in pairs, the first player's on the left. That is empty if the second player began. */
export function turns(game: Game, moves: string[]): string[][] {
  const plies = new Game(game.start).side === "second" && moves.length > 0 ? ["", ...moves] : moves;
  return Array.from({ length: Math.ceil(plies.length / 2) }, (_, turn) => plies.slice(2 * turn, 2 * turn + 2));
}

/** Refuses a file that is far too large to be one game, before it is read. */
export function checkSize(file: Blob): void {
  if (file.size > MAX_BYTES) throw new Error("it is too large to be one game");
}

/** Reads what `toPgn` writes, or a plain list of moves. */
export function fromPgn(text: string): Game {
  const tags = new Map([...text.matchAll(TAG)].map(([, name, value]) => [name.toLowerCase(), value]));
  const words = text
    .replace(TAG, " ")
    .replace(/\{[^{}]*\}|\b\d+\.+/g, " ")
    .split(/[\s,]+/)
    .filter(Boolean);
  const end = words.findIndex((word) => RESULT.test(word));
  if (end >= 0 && end < words.length - 1) throw new Error("it goes on after the result, and the page opens one game");
  if (words.length === 0 && !tags.has("fen")) throw new Error("it holds no moves");

  const variant = tags.get("variant") ?? "Lines of Action";
  if (!/^(lines|scrambled)/i.test(variant)) throw new Error(`“${variant}” is another game`);
  const start = tags.get("fen") ?? (/^scrambled/i.test(variant) ? "scrambled" : "standard");
  // PlayStrategy names no rule set, and draws a move that connects both sides.
  const game = new Game(start, tags.get("rules") ?? (tags.has("p1") ? "olympiad" : "standard"));
  for (const move of end < 0 ? words : words.slice(0, end)) game.play(move);
  return game;
}
