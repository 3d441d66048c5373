// The ways into an online game.
import { randomId } from "../browser/random.js";
import { deviceStore, tabStore } from "../browser/storage.js";
import type { Choices } from "../game/choices.js";
import type { KeptGame } from "../game/kept-game.js";
import { recentGames } from "../game/library.js";
import { Refusal, request, type ServerGame } from "./api.js";
import { receive, refreshGames, type Seat } from "./games.js";

/**
 * Asks for a seat with a key that is stored until the answer comes. If that answer is lost, asking again with the same
 * key gives the same seat.
 */
async function takeSeat(path: string, body: object, store: typeof tabStore, keyName: string): Promise<KeptGame> {
  const key = store.read<string>(keyName) ?? randomId();
  store.write(keyName, key);
  try {
    const reply = await request<ServerGame & Seat>(path, { body: { ...body, key } });
    const game = receive(reply, reply);
    store.write(keyName, undefined);
    return game;
  } catch (error) {
    if (error instanceof Refusal) store.write(keyName, undefined);
    throw error;
  }
}

export function createGame({ name, onlineSide, start, rules, clock }: Choices): Promise<KeptGame> {
  const body = { name, side: onlineSide, start, rules, clock: clock || null };
  return takeSeat("games", body, tabStore, `key ${JSON.stringify(body)}`);
}

/** If the user is waiting already, this gives that game. Asking again would pair them with themselves. */
export async function quickMatch({ name }: Choices): Promise<KeptGame> {
  await refreshGames();
  const waiting = recentGames.value.find(
    ({ online }) => online?.status === "waiting" && online.token && !online.invite,
  );
  return waiting ?? takeSeat("quick-match", { name }, tabStore, "key quick-match");
}

export const invitedGame = (invite: string) => request("invites", { body: { invite } });

export const join = (id: string, invite: string, name: string) =>
  takeSeat(`games/${id}/join`, { invite, name }, deviceStore, `key ${id}`);

/** Whether this device asked to join a game, and never heard the answer. */
export const mayHaveJoined = (id: string) => deviceStore.read(`key ${id}`) !== undefined;

export const watch = async (id: string) => receive(await request(`games/${encodeURIComponent(id)}`));
