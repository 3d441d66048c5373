// What this tab has on its board, and the ways to put something else there.
import { signal } from "@preact/signals";
import { exportInUse } from "./ai/engine.js";
import { deviceStore, tabStore } from "./browser/storage.js";
import { lastChoices, withKnownLevel, type Choices } from "./game/choices.js";
import { againstAi, isBegun, passAndPlay, type KeptGame } from "./game/kept-game.js";
import { forgetOldest, gameById, keep, recentGames } from "./game/library.js";
import type { Position } from "./game/position.js";
import { LocalSession } from "./sessions/local.js";
import { OnlineSession } from "./sessions/online.js";
import { PUZZLES, PuzzleSession } from "./sessions/puzzle.js";
import { loadPuzzles, nextPuzzle } from "./sessions/puzzles.js";
import { failure } from "./sessions/status.js";
import { Study } from "./sessions/study.js";
import type { Session } from "./sessions/session.js";

export const current = signal<Study | undefined>(undefined);

function showSession(session: Session): void {
  const { id } = session.game.value;
  current.value?.session.close();
  current.value = new Study(session);
  for (const store of [tabStore, deviceStore]) store.write("showing", id);
}

/** Puts a game on the board, and among the recent ones. If it breaks the rules, this throws. */
export function showGame(game: KeptGame): void {
  if (gameById(game.id) !== game) keep(game);
  showSession(game.online ? new OnlineSession(game, showGame) : new LocalSession(game));
  forgetOldest();
}

/** Shows a game that has just been made, and says where the one before it went. */
export function beginGame(game: KeptGame): void {
  const earlier = gameById(current.value?.session.game.value.id);
  showGame(game);
  if (earlier && isBegun(earlier) && current.value) {
    current.value.notice.value = { detail: "Your last game is kept under Games." };
  }
}

export function gameFrom({ opponent, level, side, start }: Choices): KeptGame {
  return opponent === "person" ? passAndPlay({ start, moves: [] }) : againstAi({ start, moves: [] }, level, side, true);
}

/** Starts a game against the AI from a position, in which the user has the move. */
export function playFrom(position: Position, level = withKnownLevel(lastChoices()).level): void {
  const { levels } = exportInUse.value;
  beginGame(againstAi(position, levels.includes(level) ? level : levels[0], position.side));
}

export async function showPuzzle(): Promise<void> {
  await loadPuzzles();
  showSession(new PuzzleSession(nextPuzzle()));
}

/** Does some work, and says so beside the board if it fails. */
export async function attempt(headline: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (current.value) current.value.notice.value = failure(headline, error);
  }
}

/** Shows what this tab showed before a reload, or else what the user last looked at, or else a new game. */
export async function resume(): Promise<void> {
  const id = tabStore.read<string>("showing") ?? deviceStore.read<string>("showing");
  const game = gameById(id) ?? recentGames.value.at(0);
  try {
    if (id === PUZZLES) await showPuzzle();
    else if (game) showGame(game);
  } catch (error) {
    console.warn(error);
  }
  if (!current.value) showGame(gameFrom(withKnownLevel(lastChoices())));
}
