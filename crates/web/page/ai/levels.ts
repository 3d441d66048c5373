// The names of levels, and the user's progress up the ladder.
import { deviceStore } from "../browser/storage.js";
import { capitalised } from "../wording.js";

/** The ladder's levels are named by their numbers. */
export const isRung = (level: string) => /^\d+$/.test(level);

export const aiName = (level: string) => `${isRung(level) ? `Level ${level}` : capitalised(level)} AI`;

export const beatenRungs = () => deviceStore.read<string[]>("ladder") ?? [];

export function noteWin(level: string): void {
  if (isRung(level)) deviceStore.write("ladder", [...new Set([...beatenRungs(), level])]);
}

/** The rung above this one, if there is one. */
export const rungAbove = (level: string, levels: readonly string[]) =>
  isRung(level) ? levels.find((other) => other === String(Number(level) + 1)) : undefined;

/** The rung above the highest that the user has beaten. */
export function nextRung(rungs: readonly string[]): string {
  const beaten = beatenRungs();
  const highest = rungs.filter((rung) => beaten.includes(rung)).at(-1);
  return highest === undefined ? rungs[0] : (rungAbove(highest, rungs) ?? highest);
}
