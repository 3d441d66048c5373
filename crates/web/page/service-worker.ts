// Keeps a copy of the whole page for when there is no network. While there is one, new weights show at once.

/** From the build: the page's files, and a hash of them all. */
declare const FILES: string[], VERSION: string;

/** The parts of a service worker's scope and events that are used here. The page's types have none of them. */
declare const registration: { scope: string }, clients: { claim(): Promise<void> }, skipWaiting: () => Promise<void>;
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** A network that is slower than this to answer counts as none. */
const PATIENCE_MS = 2000;
const PREFIX = `loa ${registration.scope} `;
const CACHE = PREFIX + VERSION;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await skipWaiting();
}

async function activate(): Promise<void> {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all([...stale.map((name) => caches.delete(name)), clients.claim()]);
}

async function respond(request: Request): Promise<Response> {
  const copy = await caches.match(request, { cacheName: CACHE, ignoreSearch: true });
  if (!copy) return fetch(request);
  const fresh = fetch(request, { cache: "no-cache" }).then(
    (response) => (response.ok ? response : copy),
    () => copy,
  );
  return Promise.race([fresh, new Promise<Response>((resolve) => setTimeout(() => resolve(copy), PATIENCE_MS))]);
}

const on = (type: string, handle: (event: WorkerEvent) => void) => addEventListener(type, handle as EventListener);

on("install", (event) => event.waitUntil(install()));
on("activate", (event) => event.waitUntil(activate()));
on("fetch", (event) => event.respondWith(respond(event.request)));
