// The far side of EngineWorker. Every request gets one reply, in order.
import { Engine, initSync, type SearchResult } from "./generated/loa.js";
import { replay, type GameRecord } from "./record.js";

export interface Load {
  module: WebAssembly.Module;
  weights: Uint8Array | ArrayBuffer;
  levels: string | undefined;
}

export interface Search {
  game: GameRecord;
  level: string;
  seed: number;
}

export type Reply = { value: string[] | SearchResult } | { error: string };

let engine: Engine;

function load({ module, weights, levels }: Load): string[] {
  initSync({ module });
  engine = new Engine(weights, levels);
  return engine.levels;
}

function search({ game: record, level, seed }: Search): SearchResult {
  const game = replay(record);
  try {
    return engine.bestMove(game, level, seed);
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
