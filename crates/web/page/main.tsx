import { render } from "preact";
import { init } from "../package/index.js";
import { loadedEngine } from "./ai/engine.js";
import { resume } from "./app.js";
import { ignoreStrayDoubleTaps } from "./browser/double-tap.js";
import { keepForOffline } from "./browser/offline.js";
import { loadNotation } from "./game/files.js";
import { adoptFirstVersionGame } from "./game/first-version.js";
import { findServer } from "./online/api.js";
import { refreshGames } from "./online/games.js";
import { loadPuzzles } from "./sessions/puzzles.js";
import { followLink } from "./views/dialogs/join.js";
import { pressShortcut } from "./views/keys.js";
import { Page } from "./views/page.js";
import { explained } from "./wording.js";

/** How often the page asks about the online games that are not on the board. */
const REFRESH_MS = 15_000;

async function main(): Promise<void> {
  await init();
  adoptFirstVersionGame();
  await resume();
  document.body.replaceChildren();
  render(<Page />, document.body);

  ignoreStrayDoubleTaps();
  addEventListener("keydown", pressShortcut);
  addEventListener("hashchange", followLink);
  followLink();

  const refresh = () => document.hidden || refreshGames();
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, REFRESH_MS);
  await Promise.allSettled([refresh(), findServer(), loadedEngine()]);

  // Only HTTPS and localhost have service workers. Elsewhere the page works offline for as long as it stays open,
  // provided that it has fetched everything.
  if ("serviceWorker" in navigator) keepForOffline();
  else await Promise.allSettled([loadNotation(), loadPuzzles()]);
}

main().catch((error: unknown) => {
  const needs = "this browser is too old: the game needs WebAssembly with SIMD";
  const cause = explained(error instanceof WebAssembly.CompileError ? needs : error);
  document.getElementById("loading")?.replaceChildren(`The game could not load. ${cause}`);
});
