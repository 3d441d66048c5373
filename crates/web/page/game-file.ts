// Opening and saving a game, with the readers and the writer of `loa convert` in a wasm module of their own.
import type { Game, GameRecord } from "../package/index.js";
import instantiate, { readGame, writePgn } from "./generated/notation.js";

/** The module refuses more text than this, so a larger file need not be read. */
const MAX_BYTES = 1 << 20;

/** Fetches the module, unless it is loaded already. */
export async function loadNotation(): Promise<void> {
  await instantiate({ module_or_path: new URL("./notation_bg.wasm", import.meta.url) });
}

export async function toPgn({ start, rules, moves }: Game, first: string, second: string): Promise<string> {
  await loadNotation();
  return writePgn(start, rules, moves.join(" "), first, second);
}

export async function fromFile(file: File): Promise<GameRecord> {
  if (file.size > MAX_BYTES) throw new Error("it is too large to be one game");
  const [bytes] = await Promise.all([file.arrayBuffer(), loadNotation()]);
  const opened = readGame(file.name, new Uint8Array(bytes));
  const { start, rules, moves } = opened;
  opened.free();
  return { start, rules, moves };
}
