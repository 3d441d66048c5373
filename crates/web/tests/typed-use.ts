// Type-checked against the installed package, never run.
import { Engine, EngineWorker, Game, init, type Side, type Thought } from "loa-engine";
import { PuzzleAttempt, type Line, type Puzzle } from "loa-engine";
import { serve } from "loa-engine/ugi";

await init();
const [game, weights] = [new Game("scrambled"), new ArrayBuffer(0)];
const worker = await EngineWorker.load(weights);
export const thought: Thought = await worker.bestMove(game, worker.levels[0], 1);
export const winner: Side | null | undefined = game.after(thought.move).result?.winner;
export const hints: Line[] = await worker.hints(game, 3, 1000, (lines) => lines[0].chance);
export const reply = (puzzle: Puzzle): string | null => new PuzzleAttempt(puzzle).play(hints[0].move).reply;
// @ts-expect-error A score is a number.
export const score: string = new Engine(weights).evaluate(game.fen);
await serve((position, moves) => moves[position.moves.length % moves.length], { name: "typed" });
await serve((_, [move], { depth, bold }) => ({ move, score: bold ? depth + 1 : 0 }), {
  options: { depth: { default: 2, min: 1, max: 4 }, bold: { default: true } },
});
