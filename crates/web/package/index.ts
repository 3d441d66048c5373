export { Engine, Game } from "./generated/loa.js";
export type { Rules, Side, Thought, Verdict } from "./generated/loa.js";
export { EngineWorker } from "./engine-worker.js";
export { PASS, replay, type GameRecord } from "./record.js";
export { init } from "./wasm.js";
