// Pieces of the page's sentences.
import type { Side } from "../package/index.js";

export const COLOURS = { first: "Black", second: "White" } as const satisfies Record<Side, string>;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number) => `${Math.round(100 * share)}%`;

/** An error's message as sentences, one a line. */
export function explained(error: unknown): string {
  const lines = (error instanceof Error ? error.message : String(error)).split("\nhint: ");
  return lines.map((line) => capitalised(line).replace(/\.?$/, ".")).join("\n");
}

const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** A length of time in the largest unit of which it has at least two. */
export function duration(seconds: number): string {
  const [unit, length] = Object.entries(SECONDS_IN).find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return counted(Math.round(seconds / length), unit);
}
