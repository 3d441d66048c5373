// Opening and saving games, with the readers and the writer of `loa convert` in a wasm module of their own.
import type { Side } from "../../package/index.js";
import { exportInUse } from "../ai/engine.js";
import { aiName } from "../ai/levels.js";
import { download } from "../browser/files.js";
import { randomId, randomSeed } from "../browser/random.js";
import instantiate, { maxBytes, readGames, writePgn, type Entry } from "../generated/notation.js";
import { playerName, resultOf, statedOutcome, USER, type KeptGame } from "./kept-game.js";
import { opposite, SIDES } from "./position.js";

export interface Contents {
  games: KeptGame[];
  /** What is wrong with each game that cannot be read. */
  faults: string[];
  /** Whether the file has more games than were read. */
  hasMore: boolean;
}

/** Fetches the module, unless it is loaded already. */
export async function loadNotation(): Promise<void> {
  await instantiate({ module_or_path: new URL("./notation_bg.wasm", import.meta.url) });
}

export async function save(game: KeptGame): Promise<void> {
  await loadNotation();
  const { start, rules, moves, names, outcome } = game;
  const [first, second] = SIDES.map((side) => (game.ai ? playerName(game, side) : names[side]));
  const pgn = writePgn(start, rules, moves.join(" "), first, second, outcome && resultOf(outcome), outcome?.ending);
  download("lines-of-action.pgn", "application/x-chess-pgn", pgn);
}

/** The user's side and opponent, if these are the names that the page gives a game against one of its levels. */
function seating(names: Record<Side, string>): Pick<KeptGame, "side" | "ai"> {
  const side = SIDES.find((side) => names[side] === USER);
  const level = side && exportInUse.value.levels.find((level) => aiName(level) === names[opposite(side)]);
  return side && level ? { side, ai: { level, seed: randomSeed() } } : { side: null };
}

function gameOf({ start, rules, moves, first, second, result, ending }: Entry): KeptGame {
  const names = { first, second };
  const outcome = statedOutcome(result, ending);
  return { id: randomId(), start, rules, moves, names, outcome, changed: Date.now(), ...seating(names) };
}

/** The games of a file. It throws if none can be read. */
export async function contentsOf(file: File): Promise<Contents> {
  await loadNotation();
  // One byte past the limit is enough for the module to refuse it.
  const bytes = await file.slice(0, maxBytes() + 1).arrayBuffer();
  const contents = readGames(file.name, new Uint8Array(bytes));
  const { games: entries, faults, hasMore } = contents;
  const games = entries.map(gameOf);
  for (const owned of [contents, ...entries]) owned.free();
  if (games.length === 0) throw new Error(faults[0] ?? "it holds no moves");
  return { games, faults, hasMore };
}
