// Version 0.1 stored a single game.
import type { GameRecord, Side } from "../../package/index.js";
import { firstVersionStore } from "../browser/storage.js";
import { rememberChoices } from "./choices.js";
import { againstAi, passAndPlay, type KeptGame } from "./kept-game.js";
import { isStorageFailing, keep } from "./library.js";
import { positionAfter } from "./position.js";

interface Snapshot extends GameRecord {
  /** `null` for Pass & Play. */
  level: string | null;
  side: Side;
  seed: number;
}

function converted({ level, side, seed, ...record }: Snapshot): KeptGame {
  return level === null ? passAndPlay(record) : { ...againstAi(record, level, side), ai: { level, seed } };
}

/** Moves that game to the recent games, if it is there. */
export function adoptFirstVersionGame(): void {
  const snapshot = firstVersionStore.read<Snapshot>("");
  if (!snapshot) return;
  try {
    keep(converted(snapshot));
  } catch {
    return;
  }
  const { level, side, start } = snapshot;
  const isScrambled = start === positionAfter({ start: "scrambled", moves: [] }).start;
  const opponent = level === null ? "person" : "ai";
  rememberChoices({ opponent, level: level ?? "", side, start: isScrambled ? "scrambled" : "standard" });
  if (!isStorageFailing.value) firstVersionStore.write("", undefined);
}
