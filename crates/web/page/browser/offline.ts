import { signal } from "@preact/signals";

/** Whether a newer version of the page is waiting for a reload. */
export const isOutdated = signal(false);

/** Has the service worker keep a copy of the page, and takes up a new version as soon as that disturbs nobody. */
export function keepForOffline(): void {
  const { serviceWorker } = navigator;
  let isUsed = false;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (isUsed = true), { capture: true });
  if (serviceWorker.controller) {
    serviceWorker.oncontrollerchange = () => (isUsed ? (isOutdated.value = true) : location.reload());
  }
  const check = () =>
    serviceWorker
      .register("service-worker.js")
      .then((registration) => registration.update())
      .catch(console.warn);
  // An app on a home screen may come back for weeks without being loaded again.
  document.addEventListener("visibilitychange", () => document.hidden || check());
  void check();
}
