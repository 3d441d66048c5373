// Serves the page from a copy of one whole version, so that it opens at once on any network, or on none.

/** From the build: the page's files, and a hash of them all. */
declare const FILES: string[], VERSION: string;

/** The parts of a service worker's scope and events that are used here. The page's types have none of them. */
declare const registration: { scope: string }, clients: { claim(): Promise<void> }, skipWaiting: () => Promise<void>;
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const PREFIX = `loa ${registration.scope} `;
const CACHE = PREFIX + VERSION;
const URLS = FILES.map((file) => new URL(file, registration.scope).href);

/** The file that a request is for. The page itself has two addresses. */
const urlOf = (request: Request) => request.url.replace(/(index\.html)?([?#].*)?$/, "");

async function copy(url: string, cache: Cache): Promise<void> {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`cannot copy ${url}: status ${response.status}`);
  // A browser refuses to open a page from a response that remembers being redirected.
  await cache.put(url, new Response(await response.blob(), { headers: response.headers }));
}

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await Promise.all(URLS.map((url) => copy(url, cache)));
  await skipWaiting();
}

async function activate(): Promise<void> {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all([...stale.map((name) => caches.delete(name)), clients.claim()]);
}

async function respond(request: Request): Promise<Response> {
  return (await caches.match(urlOf(request), { cacheName: CACHE })) ?? fetch(request);
}

const on = (type: string, handle: (event: WorkerEvent) => void) => addEventListener(type, handle as EventListener);

on("install", (event) => event.waitUntil(install()));
on("activate", (event) => event.waitUntil(activate()));
on("fetch", (event) => {
  if (URLS.includes(urlOf(event.request))) event.respondWith(respond(event.request));
});
