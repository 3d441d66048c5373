// What the user chose for their last new game.
import type { Side } from "../../package/index.js";
import { exportInUse } from "../ai/engine.js";
import { deviceStore } from "../browser/storage.js";

export interface Choices {
  opponent: "ai" | "person" | "online";
  level: string;
  side: Side;
  start: string;
  /** The rest are for online games. */
  meeting: "invite" | "quick" | "code";
  name: string;
  onlineSide: Side | "random";
  rules: string;
  /** Seconds and increment, as in `300+3`, or empty for no clock. */
  clock: string;
}

const DEFAULTS: Choices = {
  opponent: "ai",
  level: "",
  side: "first",
  start: "standard",
  meeting: "invite",
  name: "",
  onlineSide: "random",
  rules: "standard",
  clock: "",
};

/** The same choices, with a level that the export in use has. */
export function withKnownLevel(choices: Choices): Choices {
  const { levels } = exportInUse.value;
  return levels.includes(choices.level) ? choices : { ...choices, level: levels[0] };
}

export const lastChoices = (): Choices => ({ ...DEFAULTS, ...deviceStore.read<Choices>("choices") });

export const rememberChoices = (choices: Partial<Choices>) =>
  deviceStore.write("choices", { ...lastChoices(), ...choices });
