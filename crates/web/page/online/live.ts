import ReconnectingWebSocket from "partysocket/ws";
import { Refusal, request, type ErrorBody, type ServerGame } from "./api.js";

/** The server writes every 15 seconds, so a socket that is silent for this long is dead. */
const SILENCE_MS = 35_000;
/** The user is not told of a break that is shorter than this. */
const GRACE_MS = 1500;
const FINAL_ERRORS = ["not_found", "wrong_token"];

interface Listener {
  game(state: ServerGame): void;
  connection(isUp: boolean): void;
  /** The server will never show this game. */
  refused(): void;
}

/** Follows a game over a WebSocket until `signal` aborts, and reconnects after every break. */
export function listen(id: string, token: string | undefined, listener: Listener, signal: AbortSignal): void {
  const url = new URL(`api/games/${id}/live`, location.href).href.replace(/^http/, "ws");
  const socket = new ReconnectingWebSocket(url, [], { minReconnectionDelay: 500, maxReconnectionDelay: 3000 });
  let silence: number | undefined;
  let grace: number | undefined;
  let isOver = false;

  function noteBreak(): void {
    if (!isOver) grace ??= window.setTimeout(() => listener.connection(false), GRACE_MS);
  }

  function reconnect(): void {
    if (!isOver && !document.hidden) socket.reconnect();
  }

  function clearTimers(): void {
    clearTimeout(silence);
    clearTimeout(grace);
    grace = undefined;
  }

  function stop(): void {
    isOver = true;
    clearTimers();
    socket.close();
  }

  function hearError(code: string): void {
    if (isOver || !FINAL_ERRORS.includes(code)) return;
    stop();
    listener.refused();
  }

  socket.onopen = () => token && socket.send(JSON.stringify({ token }));
  socket.onclose = noteBreak;
  // A browser does not tell why a socket failed to open, so the page asks for the game itself.
  socket.onerror = () =>
    request(`games/${id}`, { token, attempts: 1 }).then(
      (state) => isOver || listener.game(state),
      (error: unknown) => error instanceof Refusal && hearError(error.code),
    );
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as ServerGame | ErrorBody;
    if ("error" in message) return hearError(message.error);
    clearTimers();
    silence = window.setTimeout(() => socket.reconnect(), SILENCE_MS);
    listener.connection(true);
    listener.game(message);
  };
  noteBreak();
  // A phone that was locked, or that has changed networks, may hold a socket that only looks open.
  document.addEventListener("visibilitychange", reconnect, { signal });
  addEventListener("online", reconnect, { signal });
  signal.addEventListener("abort", stop);
}
