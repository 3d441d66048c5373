export { Engine, Game } from "./generated/loa.js";
export type { MoveAnalysis, Rules, SearchResult, Side, Verdict } from "./generated/loa.js";
/** @deprecated Version 0.1 had this name for `SearchResult`. */
export type { SearchResult as Thought } from "./generated/loa.js";
export { EngineWorker } from "./engine-worker.js";
export { PASS, replay, type GameRecord } from "./record.js";
export { init } from "./wasm.js";
