import { Game, type Side, type Verdict } from "../package/index.js";
import type { Board } from "./board.js";
import { byId, create } from "./dom.js";
import type { Session } from "./session.js";
import { counted, opposite, playerName, statusOf, type Status } from "./wording.js";

const OWNERS: Partial<Record<string, Side>> = { X: "first", O: "second" };

export function showStatus({ headline, detail, tone }: Status): void {
  byId("headline", HTMLElement).textContent = headline;
  byId("detail", HTMLElement).textContent = detail;
  byId("status", HTMLElement).dataset.tone = tone ?? "";
}

function joinedSides(result: Verdict | null): Side[] {
  if (result?.reason === "both_connected") return ["first", "second"];
  return result?.winner ? [result.winner] : [];
}

/** A game's moves in pairs, with the first player's on the left. That one is empty if the second player began. */
function turns({ start, notation }: Game): string[][] {
  const plies = new Game(start).side === "second" && notation.length > 0 ? ["", ...notation] : notation;
  return Array.from({ length: Math.ceil(plies.length / 2) }, (_, turn) => plies.slice(2 * turn, 2 * turn + 2));
}

/** Brings the whole page up to date. With `played`, the last move slides into place. */
export function showSession(session: Session, board: Board, played: boolean): void {
  const { game, players } = session;
  const pieces = [...game.board].map((letter) => OWNERS[letter] ?? null);
  const near = players.level === null ? "first" : players.side;
  const picture = {
    pieces,
    mover: session.awaitsUser ? game.side : undefined,
    legalMoves: game.legalMoves(),
    lastMove: game.moves.at(-1),
    joined: joinedSides(game.result),
    flipped: near === "second",
  };
  board.show(picture, played);

  for (const [id, side] of Object.entries<Side>({ near, far: opposite(near) })) {
    const seat = byId(id, HTMLElement);
    const [piece, name, count] = seat.children;
    seat.classList.toggle("to-move", !game.result && side === game.side);
    piece.className = `piece ${side}`;
    name.textContent = playerName(session, side);
    count.textContent = counted(pieces.filter((owner) => owner === side).length, "piece");
  }

  const list = byId("moves", HTMLElement);
  const row = (turn: string[]) => create("li", {}, ...turn.map((move) => create("span", {}, move || "…")));
  list.replaceChildren(...turns(game).map(row));
  list.scrollTop = list.scrollHeight;
  byId("undo", HTMLButtonElement).disabled = !session.canUndo;
  showStatus(statusOf(session));
}
