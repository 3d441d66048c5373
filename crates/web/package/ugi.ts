// Makes a function that chooses moves into an engine that speaks UGI, for Node.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { initSync, UgiAdapter } from "./generated/ugi.js";
import { replay, type Game } from "./node.js";

/** A whole number, which `loa tune` can tune; or true or false; or one of several words. */
export type Option =
  | { default: number; min: number; max: number }
  | { default: boolean }
  | { default: string; choices: readonly string[] };

type Value<Default> = Default extends number ? number : Default extends boolean ? boolean : string;

/** The present value of each option. */
export type Values<Options extends Record<string, Option>> = {
  [Name in keyof Options]: Value<Options[Name]["default"]>;
};

/** A move, with or without its score for the mover. The score is rounded to a whole number within ±10,000. */
export type Choice = string | { move: string; score?: number };

/**
 * Gives one of `legalMoves`. `position` is a copy of the game, to change as you like. A forced pass never asks. The third
 * argument is given only if there are options.
 */
export type Choose<Options extends Record<string, Option> = Record<string, never>> = (
  position: Game,
  legalMoves: string[],
  options: Values<Options>,
) => Choice | PromiseLike<Choice>;

/** What follows the word `type` in UGI. Plain JavaScript may leave out any field, which the adapter then refuses. */
function kindOf(option: Option): string {
  const { min, max, choices = [] } = option as { min?: number; max?: number; choices?: string[] };
  if (typeof option.default === "boolean") return `check default ${option.default}`;
  if (typeof option.default === "string") return [`combo default ${option.default}`, ...choices].join(" var ");
  return `spin default ${option.default} min ${min} max ${max}`;
}

function valuesOf<Options extends Record<string, Option>>(options: Options, texts: string[]): Values<Options> {
  const read = (option: Option, text: string) => {
    if (typeof option.default === "boolean") return text === "true";
    return typeof option.default === "string" ? text : Number(text);
  };
  const values = Object.entries(options).map(([name, option], index) => [name, read(option, texts[index])]);
  return Object.fromEntries(values) as Values<Options>;
}

async function answer(
  adapter: UgiAdapter,
  game: Game,
  choose: (moves: string[]) => ReturnType<Choose>,
): Promise<string> {
  // `choose` may play moves in the game, so these are read first.
  const fen = game.fen;
  const legalMoves = game.legalMoves();
  const choice = await choose([...legalMoves]);
  const { move, score } = typeof choice === "object" && choice !== null ? choice : { move: choice, score: undefined };
  if (!legalMoves.includes(move)) {
    throw new Error(`choose returned ${inspect(choice)}, which is not a legal move in ${fen}`);
  }
  if (score !== undefined && (typeof score !== "number" || Number.isNaN(score))) {
    throw new Error(`choose returned the score ${inspect(score)}, which is not a number, in ${fen}`);
  }
  return adapter.answer(move, score);
}

/**
 * Speaks UGI or UCI on stdin and stdout, and ends the process at `quit` or the end of the input. Meanwhile
 * `console.log` writes to stderr. It rejects if an option is malformed, or if `choose` throws or gives an illegal move.
 * `choose` is not told of any limits, so the engine declares itself untimed.
 */
export async function serve<Options extends Record<string, Option> = Record<string, never>>(
  choose: Choose<Options>,
  { name = "JavaScript player", options }: { name?: string; options?: Options } = {},
): Promise<never> {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  initSync({ module: readFileSync(new URL("./ugi_bg.wasm", import.meta.url)) });
  const adapter = new UgiAdapter(name);
  for (const [key, option] of Object.entries(options ?? {})) adapter.declare(key, kindOf(option));
  // A function that was written without options may have a third parameter of its own, which keeps its default.
  const values = () => (options && valuesOf(options, adapter.values())) as Values<Options>;
  for await (const line of createInterface({ input: process.stdin })) {
    const { output, game, quit } = adapter.receive(line);
    if (quit) break;
    const position = game && replay(game);
    write(position ? await answer(adapter, position, (moves) => choose(position, moves, values())) : output);
  }
  // A model's threads or timers would otherwise keep the process alive.
  await new Promise((flushed) => write("", flushed));
  process.exit();
}
