// The user's own export, between visits. Weights can be larger than all of localStorage.
import { FIRST_VERSION } from "../browser/storage.js";
import type { Export } from "./exports.js";

const STORE = "export";

async function withStore<T>(use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open(FIRST_VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => resolve(opening.result);
  });
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite");
    const request = use(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

export const storedExport = () =>
  withStore((store) => store.get(STORE) as IDBRequest<Export | undefined>).catch(() => undefined);

/** It resolves to whether the browser stored it. */
export const storeExport = (own: Export | undefined) =>
  withStore((store) => store.put(own, STORE)).then(
    () => true,
    () => false,
  );
