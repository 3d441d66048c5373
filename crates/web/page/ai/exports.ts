// The files that `loa export` writes: the page's own, or the user's.
import { fetched, readText } from "../browser/files.js";

export interface Export {
  /** The name of the user's weights file. The page's own export has none. */
  name?: string;
  weights: ArrayBuffer;
  levels?: string;
}

/** The name of the page's own weights file, from the build. */
declare const WEIGHTS_FILE: string;

const MAX_MIB = 64;
const CURE = "hint: choose levels.json and weights.safetensors (or weights.json) from a folder that `loa export` wrote";

export async function builtInExport(): Promise<Export> {
  const [weights, levels] = await Promise.all([fetched(WEIGHTS_FILE), fetched("levels.json")]);
  return { weights: await weights.arrayBuffer(), levels: await levels.text() };
}

/** Finds the weights and the levels among the chosen files, which may be all of an export's. */
export async function chosenExport(files: File[]): Promise<Export> {
  // By the start of the name, since a second download or a copy gets another ending: "levels (1).json".
  const named = (pattern: RegExp) => files.filter((file) => pattern.test(file.name));
  const levels = named(/^levels.*\.json$/i).at(0);
  const likely = named(/\.safetensors$|^weights.*\.json$/i);
  const candidates = likely.length > 0 ? likely : files.filter((file) => file !== levels);
  if (candidates.length === 0) throw new Error(`the weights are missing\n${CURE}`);
  if (candidates.length > 1) throw new Error(`it is not clear which file holds the weights\n${CURE}`);

  const [weights] = candidates;
  const large = [weights, levels].find((file) => file && file.size > MAX_MIB << 20);
  if (large) throw new Error(`“${large.name}” is larger than any file of an export (${MAX_MIB} MiB)\n${CURE}`);
  return { name: weights.name, weights: await weights.arrayBuffer(), levels: levels && (await readText(levels)) };
}

/** Refuses levels that were exported with the other kind of weights. The engine has accepted both files. */
export function checkKindsAgree({ name, weights, levels }: Export): void {
  if (levels === undefined) return;
  const named = (JSON.parse(levels) as { weights: string }).weights;
  // A safetensors file starts with a length in eight bytes, whose last four are zeros. No text has those.
  const isNet = new DataView(weights).getUint32(4) === 0;
  if (isNet === named.endsWith(".safetensors")) return;
  throw new Error(`the levels belong to another export: they are for “${named}”, not “${name}”\n${CURE}`);
}
