// The far side of EngineWorker. Every request gets one reply, in order.
import { Engine, initSync, type MoveAnalysis, type SearchResult } from "./generated/loa.js";
import { replay, type GameRecord } from "./record.js";

export interface Load {
  module: WebAssembly.Module;
  weights: Uint8Array | ArrayBuffer;
  levels: string | undefined;
}

/** A level's move, or an analysis. */
export type Search = { game: GameRecord; level: string; seed: number } | { game: GameRecord; nodes: number };

export type Reply = { value: string[] | SearchResult | MoveAnalysis[] } | { error: string };

let engine: Engine;

function load({ module, weights, levels }: Load): string[] {
  initSync({ module });
  engine = new Engine(weights, levels);
  return engine.levels;
}

function search(request: Search): SearchResult | MoveAnalysis[] {
  const game = replay(request.game);
  try {
    if ("nodes" in request) return engine.analyze(game, request.nodes);
    return engine.bestMove(game, request.level, request.seed);
  } finally {
    game.free();
  }
}

onmessage = ({ data }: MessageEvent<Load | Search>) => {
  try {
    postMessage({ value: "module" in data ? load(data) : search(data) } satisfies Reply);
  } catch (error) {
    postMessage({ error: (error as Error).message } satisfies Reply);
  }
};
