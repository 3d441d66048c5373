// Keeps the page's copies of online games in step with the server.
import type { Side } from "../../package/index.js";
import { isLive, statedOutcome, type KeptGame, type OnlineDetails } from "../game/kept-game.js";
import { gameById, keep, recentGames } from "../game/library.js";
import { opposite, positionAfter } from "../game/position.js";
import { request, type ServerGame } from "./api.js";

/** The most games that one request may ask for. */
const MAX_IDS = 50;

export interface Seat {
  token: string;
  side: Side;
  invite?: string | null;
}

/** Keeps the server's state of a game, unless the page has a later one. With `seat`, the user now plays in it. */
export function receive(state: ServerGame, seat?: Seat): KeptGame {
  const { id, version, status, moves, players } = state;
  const known = gameById(id);
  const earlier = known?.online;
  if (known && earlier && earlier.version >= version) {
    if (!seat) return known;
    return kept({ ...known, side: seat.side, online: { ...earlier, token: seat.token } });
  }
  const side = seat?.side ?? known?.side ?? null;
  const isStillUnsent = status === "playing" && earlier?.unsent?.ply === moves.length;
  const isUnchanged = known?.moves.length === moves.length && earlier?.status === status;
  return kept({
    id,
    start: state.start,
    rules: state.rules,
    moves,
    names: { first: players.first?.name ?? "", second: players.second?.name ?? "" },
    side,
    outcome: statedOutcome(state.result, state.ending),
    changed: isUnchanged ? known.changed : Date.now(),
    online: {
      version,
      status,
      token: seat?.token ?? earlier?.token,
      invite: seat?.invite ?? earlier?.invite,
      awaitsRematch: side !== null && (state.rematch ? earlier?.awaitsRematch : state.rematch_offer === side),
      unsent: isStillUnsent ? earlier.unsent : undefined,
    },
  });
}

function kept(game: KeptGame): KeptGame {
  keep(game);
  return game;
}

/** Changes what only this device knows of an online game. */
export function amend(id: string, details: Partial<OnlineDetails>): void {
  const game = gameById(id);
  if (game?.online) keep({ ...game, online: { ...game.online, ...details } });
}

/** Notes that the server no longer has a game. What the page has of it stays, until any state replaces it. */
export function noteGone(game: KeptGame): void {
  const status = isLive(game) ? "dropped" : game.online?.status;
  amend(game.id, { status, version: -1, awaitsRematch: false, unsent: undefined });
}

/** The game that follows this one, in which a player has the same token and the other side. */
export async function rematchOf({ id, side, online }: KeptGame, nextId: string): Promise<KeptGame> {
  const seat = side && online?.token ? { token: online.token, side: opposite(side) } : undefined;
  const next = receive(await request(`games/${nextId}`), seat);
  amend(id, { awaitsRematch: false });
  return next;
}

export function isUsersTurn(game: KeptGame): boolean {
  return game.online?.status === "playing" && !game.online.unsent && positionAfter(game).side === game.side;
}

async function catchUp(state: ServerGame): Promise<void> {
  const game = receive(state);
  const { awaitsRematch, unsent, token } = game.online ?? {};
  if (awaitsRematch && state.rematch) await rematchOf(game, state.rematch);
  if (unsent) receive(await request(`games/${game.id}/moves`, { body: unsent, token, attempts: 1 }));
}

/** Asks the server about the games in which something may have happened. A failure changes nothing. */
export async function refreshGames(): Promise<void> {
  const open = recentGames.value.filter((game) => isLive(game) || game.online?.awaitsRematch).slice(0, MAX_IDS);
  if (open.length === 0) return;
  try {
    const ids = open.map(({ id }) => id).join(",");
    const { games } = await request<{ games: ServerGame[] }>(`games?ids=${ids}`, { attempts: 1 });
    for (const game of open) {
      const state = games.find(({ id }) => id === game.id);
      if (!state) noteGone(game);
      else await catchUp(state);
    }
  } catch (error) {
    console.warn(error);
  }
}
