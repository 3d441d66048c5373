// Makes a function that chooses moves into an engine that speaks UGI, for Node.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { initSync, UgiAdapter } from "./generated/ugi.js";
import { replay, type Game } from "./node.js";

/** Gives one of `legalMoves`. `position` is a copy of the game, to change as you like. A forced pass never asks. */
export type Choose = (position: Game, legalMoves: string[]) => string | PromiseLike<string>;

async function chosenMove(game: Game, choose: Choose): Promise<string> {
  // `choose` may play moves in the game, so these are read first.
  const fen = game.fen;
  const legalMoves = game.legalMoves();
  const move = await choose(game, [...legalMoves]);
  if (legalMoves.includes(move)) return move;
  throw new Error(`choose returned ${inspect(move)}, which is not a legal move in ${fen}`);
}

/**
 * Speaks UGI or UCI on stdin and stdout, and ends the process at `quit` or the end of the input. Meanwhile
 * `console.log` writes to stderr. It rejects if `choose` throws or gives an illegal move. `choose` is not told of any
 * limits, so the engine declares itself untimed.
 */
export async function serve(choose: Choose, { name = "JavaScript player" } = {}): Promise<never> {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  initSync({ module: readFileSync(new URL("./ugi_bg.wasm", import.meta.url)) });
  const adapter = new UgiAdapter(name);
  for await (const line of createInterface({ input: process.stdin })) {
    const { output, game, quit } = adapter.receive(line);
    if (quit) break;
    write(game ? `bestmove ${await chosenMove(replay(game), choose)}\n` : output);
  }
  // A model's threads or timers would otherwise keep the process alive.
  await new Promise((flushed) => write("", flushed));
  process.exit();
}
