// The puzzles, and which of them comes next.
import type { Puzzle } from "../../package/index.js";
import { fetched } from "../browser/files.js";
import { deviceStore } from "../browser/storage.js";

export const MAX_DIFFICULTY = 10;

interface Progress {
  /** The difficulty that suits the user, which need not be whole. */
  skill: number;
  solved: number;
  /** The positions of the puzzles that the user has finished or skipped, the latest last. */
  seen: string[];
}

let puzzles: Puzzle[] = [];

export const progress = () => deviceStore.read<Progress>("puzzles") ?? { skill: 1, solved: 0, seen: [] };

export async function loadPuzzles(): Promise<void> {
  if (puzzles.length === 0) puzzles = (await (await fetched("puzzles.json")).json()) as Puzzle[];
}

/** The unseen puzzle whose difficulty is nearest to the user's skill. */
export function nextPuzzle(): Puzzle {
  const { skill, seen } = progress();
  const distance = ({ difficulty }: Puzzle) => Math.abs(difficulty - Math.floor(skill));
  const unseen = puzzles.filter(({ fen }) => !seen.includes(fen));
  return unseen.sort((a, b) => distance(a) - distance(b)).at(0) ?? puzzles[0];
}

/** A clean solution leads to harder puzzles, and anything else to easier ones. In the end the oldest come round again. */
export function notePuzzle({ fen }: Puzzle, how: "clean" | "helped" | "skipped"): void {
  const { skill, solved, seen } = progress();
  deviceStore.write("puzzles", {
    skill: Math.min(MAX_DIFFICULTY, Math.max(1, skill + (how === "clean" ? 0.5 : -0.5))),
    solved: solved + (how === "skipped" ? 0 : 1),
    seen: [...seen, fen].slice(1 - puzzles.length),
  } satisfies Progress);
}
