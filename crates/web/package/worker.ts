// The far side of EngineWorker. Every request gets one reply, in order, and may get news of its progress before that.
import { Engine, initSync, type Game } from "./generated/loa.js";
import { replay, type GameRecord } from "./record.js";

export interface Load {
  module: WebAssembly.Module;
  weights: Uint8Array | ArrayBuffer;
  levels: string | undefined;
}

/** The name of one of `Engine`'s searches, and its arguments. */
export type Search = { game: GameRecord } & (
  | { method: "bestMove"; level: string; seed: number }
  | { method: "hints"; count: number; nodes: number }
  | { method: "analyze"; nodes: number }
  | { method: "solve"; plies: number; nodes: number }
);

export type Request = Load | Search | { method: "outdatedLevels" };

export type Reply = { value: unknown } | { error: string } | { progress: unknown[] };

let engine: Engine;

const send = (reply: Reply) => postMessage(reply);
const report = (...progress: unknown[]) => send({ progress });

function load({ module, weights, levels }: Load): string[] {
  initSync({ module });
  engine = new Engine(weights, levels);
  return engine.levels;
}

function search(game: Game, request: Search): unknown {
  switch (request.method) {
    case "bestMove":
      return engine.bestMove(game, request.level, request.seed);
    case "hints":
      return engine.hints(game, request.count, request.nodes, report);
    case "analyze":
      return engine.analyze(game, request.nodes, report);
    case "solve":
      return engine.solve(game, request.plies, request.nodes);
  }
}

function answer(request: Request): unknown {
  if ("module" in request) return load(request);
  if (request.method === "outdatedLevels") return engine.outdatedLevels();
  const game = replay(request.game);
  try {
    return search(game, request);
  } finally {
    game.free();
  }
}

onmessage = ({ data }: MessageEvent<Request>) => {
  try {
    send({ value: answer(data) });
  } catch (error) {
    send({ error: (error as Error).message });
  }
};
