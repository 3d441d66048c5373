import { init, type EngineWorker } from "../package/index.js";
import { Board } from "./board.js";
import { byId, create, onFiles } from "./dom.js";
import { builtInExport, engineOf, type Export } from "./exports.js";
import { fromFile, loadNotation, toPgn } from "./game-file.js";
import { Menu } from "./menu.js";
import { Session } from "./session.js";
import { storeGame, storedExport, storedGame } from "./storage.js";
import { showSession, showStatus } from "./view.js";
import { counted, explained, playerName, statusOf } from "./wording.js";

const button = (id: string) => byId(id, HTMLButtonElement);

const showError = (headline: string, error: unknown) =>
  showStatus({ headline, detail: explained(error), tone: "error" });

/** The export that the user loaded last time, if it still loads, or else the page's own. */
async function firstEngine(): Promise<[Export, EngineWorker]> {
  const [own, builtIn] = await Promise.all([storedExport(), builtInExport(), init()]);
  const engine = own && (await engineOf(own).catch(() => undefined));
  return own && engine ? [own, engine] : [builtIn, await engineOf(builtIn)];
}

function resume(session: Session, level: string): void {
  const fresh = { moves: [], level, side: "first" } as const;
  try {
    session.begin(storedGame() ?? fresh);
  } catch {
    session.begin(fresh);
  }
}

async function save(session: Session): Promise<void> {
  try {
    const pgn = await toPgn(session.game, playerName(session, "first"), playerName(session, "second"));
    const href = `data:application/x-chess-pgn;charset=utf-8,${encodeURIComponent(pgn)}`;
    create("a", { href, download: "lines-of-action.pgn" }).click();
  } catch (error) {
    showError("Cannot save the game", error);
  }
}

async function open(session: Session, file: File): Promise<void> {
  try {
    session.begin({ ...(await fromFile(file)), ...session.players });
  } catch (error) {
    showError(`Cannot open ${file.name}`, error);
  }
}

function showSelection(session: Session, square: string | undefined, moves: number): void {
  const status = statusOf(session);
  const detail = moves > 0 ? `has ${counted(moves, "move")}.` : "cannot move. Pick another.";
  showStatus(square ? { headline: status.headline, detail: `The piece on ${square} ${detail}` } : status);
}

function pressShortcut(event: KeyboardEvent): void {
  if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  const shortcuts = document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]");
  [...shortcuts].find((button) => button.ariaKeyShortcuts === event.key.toUpperCase())?.click();
}

async function main(): Promise<void> {
  button("show-rules").onclick = () => byId("rules", HTMLDialogElement).showModal();
  const [files, engine] = await firstEngine();

  const session: Session = new Session(engine, {
    changed(played) {
      showSession(session, board, played);
      storeGame(session.snapshot);
    },
    failed: (error) => showError("The AI could not move", error),
  });
  const board = new Board(
    byId("board", HTMLElement),
    (move) => session.play(move),
    (square, moves) => showSelection(session, square, moves),
  );
  const menu = new Menu({
    play: (players, start) => session.begin({ start, moves: [], ...players }),
    useEngine: (engine) => session.useEngine(engine),
  });
  menu.offer(files, engine.levels);
  resume(session, engine.levels[0]);

  button("show-menu").onclick = () => menu.open(session.players);
  button("undo").onclick = () => session.undo();
  button("restart").onclick = () => session.restart();
  button("save").onclick = () => save(session);
  onFiles("open", "game-file", ([file]) => open(session, file));
  document.onkeydown = pressShortcut;
  for (const part of document.querySelectorAll<HTMLElement>("[inert]")) part.inert = false;

  // Only HTTPS and localhost have service workers. Elsewhere the page works offline for as long as it stays open,
  // provided that it has fetched everything.
  if ("serviceWorker" in navigator) navigator.serviceWorker.register("service-worker.js").catch(console.warn);
  else loadNotation().catch(console.warn);
}

main().catch((error: unknown) => {
  const needs = "this browser is too old: the game needs WebAssembly with SIMD";
  showError("The game could not load", error instanceof WebAssembly.CompileError ? needs : error);
});
