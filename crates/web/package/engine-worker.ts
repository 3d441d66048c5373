import type { HintsProgress, Line, MoveAnalysis, ReviewProgress, SearchResult, Solution } from "./generated/loa.js";
import type { GameRecord } from "./record.js";
import { compiledModule } from "./wasm.js";
import type { Load, Reply, Request } from "./worker.js";

/** worker.ts, bundled into a string by the build. Starting it needs no network and no help from an app's bundler. */
declare const WORKER_SOURCE: string;

type Progress = (...news: never[]) => void;

let workerUrl: string | undefined;

/** A `Game` cannot be sent to a worker, but its record can. */
const recordOf = ({ start, rules, moves }: GameRecord): GameRecord => ({ start, rules, moves });

/** An engine that searches in a Web Worker, so that the page stays responsive. */
export class EngineWorker {
  readonly #load: Load;
  #levels: string[] = [];
  #worker: Worker | undefined;
  /** The requests that have no reply yet, oldest first. */
  #waiting: { resolve: (value: never) => void; reject: (error: Error) => void; onProgress?: Progress }[] = [];

  private constructor(load: Load) {
    this.#load = load;
  }

  /** Takes the same as `new Engine`, and rejects if the weights or the levels are unusable. */
  static async load(weights: Uint8Array | ArrayBuffer, levels?: string): Promise<EngineWorker> {
    const engine = new EngineWorker({ module: compiledModule(), weights, levels });
    try {
      engine.#levels = await engine.#start();
      return engine;
    } catch (error) {
      engine.close();
      throw error;
    }
  }

  /** The names of the levels, in the order for a menu. */
  get levels(): readonly string[] {
    return this.#levels;
  }

  /** The names of the levels that were calibrated with other weights or another search. */
  outdatedLevels(): Promise<string[]> {
    return this.#search({ method: "outdatedLevels" });
  }

  /** A level's move in the game as it stands now, exactly as `Engine.bestMove` gives it. */
  bestMove(game: GameRecord, level: string, seed: number): Promise<SearchResult> {
    return this.#search({ method: "bestMove", game: recordOf(game), level, seed });
  }

  /** The best `count` moves, exactly as `Engine.hints` gives them. */
  hints(game: GameRecord, count: number, nodes: number, onProgress?: HintsProgress): Promise<Line[]> {
    return this.#search({ method: "hints", game: recordOf(game), count, nodes }, onProgress);
  }

  /** Reviews every move of the game as it stands now, exactly as `Engine.analyze` does. */
  analyze(game: GameRecord, nodes: number, onProgress?: ReviewProgress): Promise<MoveAnalysis[]> {
    return this.#search({ method: "analyze", game: recordOf(game), nodes }, onProgress);
  }

  /** Whether the mover can force a win within `plies`, exactly as `Engine.solve` answers. */
  solve(game: GameRecord, plies: number, nodes: number): Promise<Solution> {
    return this.#search({ method: "solve", game: recordOf(game), plies, nodes });
  }

  /** Stops thinking at once. Each unanswered search rejects with an `AbortError`. */
  cancel(): void {
    // A busy worker reads no messages, and sharing a flag with it would need special headers from the server.
    if (this.#waiting.length > 0) this.close();
  }

  /** Cancels, and frees the worker. A later search starts another. */
  close(): void {
    this.#stop(new DOMException("the search was cancelled", "AbortError"));
  }

  #search<T>(request: Request, onProgress?: Progress): Promise<T> {
    // These weights have loaded before, and whatever else stops the worker rejects the search too.
    if (!this.#worker) this.#start().catch(() => {});
    return this.#ask(request, onProgress);
  }

  #start(): Promise<string[]> {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    this.#worker = new Worker(workerUrl);
    this.#worker.onerror = (event) => this.#stop(new Error(event.message || "the engine's worker could not start"));
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return this.#waiting.at(0)?.onProgress?.(...(data.progress as never[]));
      const request = this.#waiting.shift();
      if ("error" in data) request?.reject(new Error(data.error));
      else request?.resolve(data.value as never);
    };
    return this.#ask(this.#load);
  }

  #ask<T>(request: Request, onProgress?: Progress): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#worker?.postMessage(request);
      this.#waiting.push({ resolve, reject, onProgress });
    });
  }

  #stop(reason: Error): void {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }
}
