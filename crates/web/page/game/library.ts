// The recent games. Each is stored by itself, so that two tabs never overwrite each other's.
import { computed, signal, type ReadonlySignal } from "@preact/signals";
import { gameStore } from "../browser/storage.js";
import { isBegun, isSeated, type KeptGame } from "./kept-game.js";

export const MAX_GAMES = 200;
/** Games with no move yet are not listed, but another tab may be showing one. */
const MAX_UNBEGUN = 10;

function stored(id: string): KeptGame | undefined {
  const game = gameStore.read<KeptGame>(id);
  return game?.id === id && Array.isArray(game.moves) && game.names ? game : undefined;
}

const games = signal(gameStore.names().flatMap((id) => stored(id) ?? []));
const fromOtherTabs = new WeakSet<KeptGame>();

/** The latest first. */
export const recentGames = computed(() => [...games.value].sort((a, b) => b.changed - a.changed));

/** Whether the browser refused the last game that it was given to store. */
export const isStorageFailing = signal(false);

export const gameById = (id: string | undefined) => games.value.find((game) => game.id === id);

/** Whether it was another tab that brought a game to this state. */
export const isFromOtherTab = (game: KeptGame) => fromOtherTabs.has(game);

function replace(id: string, game: KeptGame | undefined): void {
  games.value = [...(game ? [game] : []), ...games.peek().filter((other) => other.id !== id)];
}

export function keep(game: KeptGame): void {
  isStorageFailing.value = !gameStore.write(game.id, game);
  replace(game.id, game);
}

export function forget(id: string): void {
  gameStore.write(id, undefined);
  replace(id, undefined);
}

/** Forgets the oldest games past the limits, but never a seat in a game that is under way. */
export function forgetOldest(): void {
  const others = recentGames.value.filter((game) => !isSeated(game));
  const begun = others.filter(isBegun);
  const unbegun = others.filter((game) => !isBegun(game));
  for (const { id } of [...begun.slice(MAX_GAMES), ...unbegun.slice(MAX_UNBEGUN)]) forget(id);
}

/** A game as it changes. If it is forgotten, it stays as it last was. */
export function following(game: KeptGame): ReadonlySignal<KeptGame> {
  let latest = game;
  return computed(() => (latest = gameById(game.id) ?? latest));
}

gameStore.onChange((id) => {
  const game = stored(id);
  if (game) fromOtherTabs.add(game);
  replace(id, game);
});
