export { Engine, Game, PuzzleAttempt } from "./generated/loa.js";
export type { HintsProgress, Line, MoveAnalysis, ReviewProgress, Solution } from "./generated/loa.js";
export type { Puzzle, PuzzleStep, Rules, SearchResult, Side, Verdict } from "./generated/loa.js";
/** @deprecated Version 0.1 had this name for `SearchResult`. */
export type { SearchResult as Thought } from "./generated/loa.js";
export { EngineWorker } from "./engine-worker.js";
export { PASS, replay, type GameRecord } from "./record.js";
export { init } from "./wasm.js";
