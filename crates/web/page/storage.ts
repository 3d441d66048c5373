// What the page keeps between visits. A browser may refuse to store anything, and the game works all the same.
import type { Export } from "./exports.js";
import type { Snapshot } from "./session.js";

/** The number is the version of what is stored. Two copies of the page on one site keep apart. */
const NAME = `loa 1 ${new URL(".", location.href).pathname}`;
const STORE = "export";

export function storedGame(): Snapshot | null {
  try {
    return JSON.parse(localStorage.getItem(NAME) ?? "null") as Snapshot | null;
  } catch {
    return null;
  }
}

export function storeGame(game: Snapshot): void {
  try {
    localStorage.setItem(NAME, JSON.stringify(game));
  } catch {
    // The game lasts until the page closes.
  }
}

// Weights can be larger than all of localStorage.
function withStore<T>(use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  return new Promise<T | undefined>((resolve) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => resolve(undefined);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, "readwrite");
      const request = use(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => resolve(undefined);
      opening.result.close();
    };
  }).catch(() => undefined);
}

export const storedExport = () => withStore((store) => store.get(STORE) as IDBRequest<Export | undefined>);

export const storeExport = (own: Export | undefined) => withStore((store) => store.put(own, STORE));
