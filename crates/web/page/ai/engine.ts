// The page's one engine. It loads in the background, since only the AI's moves, hints and reviews need it.
import { signal } from "@preact/signals";
import { EngineWorker } from "../../package/index.js";
import { builtInExport, checkKindsAgree, type Export } from "./exports.js";
import { storedExport, storeExport } from "./stored-export.js";

/** The levels of the page's own export, from the build. */
declare const LEVELS: string[];

/** What the menu shows of the export in use. */
export const exportInUse = signal<{ name?: string; levels: readonly string[] }>({ levels: LEVELS });

let loading: Promise<EngineWorker> | undefined;

const load = ({ weights, levels }: Export) => EngineWorker.load(weights, levels);

/** The export that the user loaded last time, if it still loads, or else the page's own. */
async function firstEngine(): Promise<EngineWorker> {
  const own = await storedExport();
  const engine = own && (await load(own).catch(() => undefined));
  if (!engine) return load(await builtInExport());
  exportInUse.value = { name: own.name, levels: engine.levels };
  return engine;
}

/** The engine, once it has loaded. After a failure, the next call tries again. */
export function loadedEngine(): Promise<EngineWorker> {
  loading ??= firstEngine().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Plays with another export from now on. If its files are unusable, it throws and changes nothing. */
export async function switchExport(files: Export): Promise<{ outdatedLevels: string[]; isStored: boolean }> {
  const engine = await load(files);
  let outdatedLevels: string[];
  try {
    checkKindsAgree(files);
    outdatedLevels = files.name === undefined ? [] : await engine.outdatedLevels();
  } catch (error) {
    engine.close();
    throw error;
  }
  const earlier = await loading?.catch(() => undefined);
  loading = Promise.resolve(engine);
  earlier?.close();
  exportInUse.value = { name: files.name, levels: engine.levels };
  return { outdatedLevels, isStored: await storeExport(files.name === undefined ? undefined : files) };
}

/** Runs a search until `signal` aborts. Cancelling one search stops them all, so the others start again. */
export async function think<T>(signal: AbortSignal, search: (engine: EngineWorker) => Promise<T>): Promise<T> {
  for (;;) {
    const engine = await loadedEngine();
    signal.throwIfAborted();
    const cancel = () => engine.cancel();
    signal.addEventListener("abort", cancel);
    try {
      return await search(engine);
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
    } finally {
      signal.removeEventListener("abort", cancel);
    }
  }
}
