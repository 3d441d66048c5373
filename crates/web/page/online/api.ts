// Requests to `loa-server`, which docs/server-api.md describes. Every one of them may be sent twice.
import { signal } from "@preact/signals";
import type { Side } from "../../package/index.js";
import { pause } from "../browser/pause.js";

export type GameStatus = "waiting" | "playing" | "finished" | "dropped";

export interface ServerGame {
  id: string;
  version: number;
  status: GameStatus;
  start: string;
  rules: string;
  clock: string | null;
  players: Record<Side, { name: string; present: boolean } | null>;
  moves: string[];
  clocks: { first_ms: number; second_ms: number; running: Side | null } | null;
  claim: { by: Side; in_ms: number } | null;
  draw_offer: Side | null;
  rematch_offer: Side | null;
  rematch: string | null;
  result: number | null;
  ending: string | null;
}

export interface ServerInfo {
  server: string;
  keep_seconds: number | null;
  claim_after_seconds: number;
  claim_untimed_after_seconds: number;
  drop_after_seconds: number;
}

export interface ErrorBody {
  error: string;
  message: string;
}

/** An answer from the server that sending the request again would not change. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ error, message }: ErrorBody) {
    super(message);
    this.code = error;
  }
}

const TIMEOUT_MS = 8000;
const RETRY_MS = 1000;
const PASSING_ERRORS = ["too_slow", "too_fast", "too_many_connections", "unavailable"];
export const MAX_NAME_LENGTH = 30;

/** What the server says of itself, once the page has found one. */
export const server = signal<ServerInfo | undefined>(undefined);

interface Options {
  /** With a body, the request is a POST. */
  body?: object;
  token?: string;
  /** How often to send it while the network or the server fails. */
  attempts?: number;
}

async function sendOnce(path: string, { body, token }: Options): Promise<{ response: Response; json: unknown }> {
  try {
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { response, json: await response.json() };
  } catch (cause) {
    throw new Error("the server cannot be reached\nhint: check your connection, and try again", { cause });
  }
}

export async function request<T = ServerGame>(path: string, options: Options = {}): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    let waitMs = RETRY_MS;
    try {
      const { response, json } = await sendOnce(path, options);
      if (response.ok) return json as T;
      const body = json as ErrorBody;
      waitMs = Math.max(waitMs, 1000 * Number(response.headers.get("retry-after")) || 0);
      const mayPass = response.status >= 500 || PASSING_ERRORS.includes(body.error);
      throw mayPass ? new Error(body.message) : new Refusal(body);
    } catch (error) {
      if (error instanceof Refusal || attempt >= (options.attempts ?? 3)) throw error;
    }
    await pause(waitMs);
  }
}

/** Finds out whether the page came from a server for online play, unless that is known. */
export async function findServer(): Promise<void> {
  if (server.value) return;
  const info = await request<ServerInfo>("info", { attempts: 1 }).catch(() => undefined);
  if (info?.server === "loa") server.value = info;
}
