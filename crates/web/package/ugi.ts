// Makes a function that chooses moves into an engine that speaks UGI, for Node.
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { Game, PASS, replay } from "./node.js";

/** Gives one of `legalMoves`. `position` is a copy of the game, to change as you like. A forced pass never asks. */
export type Choose = (position: Game, legalMoves: string[]) => string | PromiseLike<string>;

/** `choose` is told of no limits, so the engine asks the arena to keep it off the clock. */
const OPTIONS: string[] = [
  "option name Rules type combo default standard var standard var olympiad",
  "option name Untimed type check default true",
];

/** The words of a `position` command, after the first, as a game. */
function readPosition(words: string[], rules: string): Game {
  const split = words.includes("moves") ? words.indexOf("moves") : words.length;
  if (!["startpos", "fen"].includes(words[0])) throw new Error("write `position startpos` or `position fen FEN`");
  const start = words[0] === "fen" ? words.slice(1, split).join(" ") : "standard";
  return replay({ start, rules, moves: words.slice(split + 1) });
}

function answer({ side, result }: Game, question: string): string {
  if (question === "p1turn") return String(side === "first");
  if (question === "gameover") return String(result !== null);
  if (question !== "result") throw new Error("write `query` and then p1turn, gameover or result");
  return result ? { first: "p1win", second: "p2win", draw: "draw" }[result.winner ?? "draw"] : "none";
}

async function chosenMove(game: Game, choose: Choose): Promise<string> {
  const legalMoves = game.legalMoves();
  if (legalMoves.length === 0 || legalMoves[0] === PASS) return PASS;
  const move = await choose(replay(game), [...legalMoves]);
  if (legalMoves.includes(move)) return move;
  throw new Error(`choose returned ${inspect(move)}, which is not a legal move in ${game.fen}`);
}

/**
 * Speaks UGI on stdin and stdout, and ends the process at `quit` or the end of the input. Meanwhile `console.log`
 * writes to stderr. It rejects if `choose` throws or gives an illegal move. The engine declares itself untimed.
 */
export async function serve(choose: Choose, { name = "JavaScript player" } = {}): Promise<never> {
  const write = process.stdout.write.bind(process.stdout);
  const say = (...lines: string[]) => write(lines.map((line) => `${line.replace(/\s+/g, " ")}\n`).join(""));
  process.stdout.write = process.stderr.write.bind(process.stderr);
  let game = new Game();

  function obey(command: string, words: string[]): void {
    const option = /^name rules value (.*)/i.exec(words.join(" "));
    if (command === "ugi") {
      say(`id name ${name}`, ...OPTIONS, "ugiok");
    } else if (command === "isready") say("readyok");
    else if (command === "uginewgame") game = new Game("standard", game.rules);
    else if (command === "position") game = readPosition(words, game.rules);
    else if (command === "query") say(`response ${answer(game, words[0])}`);
    else if (command === "setoption" && option)
      game = replay({ start: game.start, rules: option[1], moves: game.moves });
    else if (command === "setoption") {
      if (words[1]?.toLowerCase() !== "untimed") throw new Error("the only options are Rules and Untimed");
    } else if (command && command !== "stop") throw new Error(`unknown command ${command}`);
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const [command, ...words] = line.trim().split(/\s+/);
    if (command === "quit") break;
    if (command === "go") {
      say(`bestmove ${await chosenMove(game, choose)}`);
      continue;
    }
    try {
      obey(command, words);
    } catch (error) {
      say(`info string error: ${(error as Error).message}`);
    }
  }
  // A model's threads or timers would otherwise keep the process alive.
  await new Promise((flushed) => write("", flushed));
  process.exit();
}
