import { computed, signal } from "@preact/signals";
import { PASS, type Side } from "../../package/index.js";
import { pause } from "../browser/pause.js";
import { isLive, playerName, type KeptGame } from "../game/kept-game.js";
import { following } from "../game/library.js";
import { mustPass, opposite } from "../game/position.js";
import { request, type ServerGame } from "../online/api.js";
import { amend, noteGone, receive, rematchOf } from "../online/games.js";
import { spelled } from "../online/links.js";
import { listen } from "../online/live.js";
import { COLOURS, duration } from "../wording.js";
import { failure, statusOf, type Status } from "./status.js";
import { PASS_MS, Session } from "./session.js";

const TICK_MS = 200;
/** The user is told if their move takes longer than this to reach the server. */
const SLOW_MS = 1500;

/** The user's move shows at once, while it is on its way to the server. */
function withUnsentMove(game: KeptGame): KeptGame {
  const unsent = game.online?.unsent;
  return unsent ? { ...game, moves: [...game.moves, unsent.move] } : game;
}

/** A game that the server judges, which the user plays or watches. */
export class OnlineSession extends Session {
  /** The server's last word, and when it came. */
  readonly #heard = signal<{ state: ServerGame; at: number } | undefined>(undefined);
  readonly #now = signal(0);
  readonly #isConnected = signal(true);
  readonly #isSlow = signal(false);
  readonly #failure = signal<Status | undefined>(undefined);
  /** The ply at which the user last offered a draw. The server takes one offer a ply. */
  readonly #drawOfferPly = signal<number | undefined>(undefined);
  /** Whether the user has offered a rematch, and has not withdrawn that. */
  readonly #wantsRematch = signal(false);

  /** The seconds until the user can claim the game, if their opponent is away. */
  readonly #claimSeconds = computed(() => {
    const claim = this.state?.claim;
    if (!claim || claim.by !== this.game.value.side) return undefined;
    return Math.max(0, Math.ceil((claim.in_ms - this.#elapsedMs) / 1000));
  });

  /** `moveOn` puts a rematch on the board. */
  constructor(
    game: KeptGame,
    private readonly moveOn: (game: KeptGame) => void,
  ) {
    const kept = following(game);
    super(computed(() => withUnsentMove(kept.value)));
    const listener = {
      game: (state: ServerGame) => this.#hear(state),
      connection: (isUp: boolean) => (this.#isConnected.value = isUp),
      refused: () => noteGone(kept.value),
    };
    listen(game.id, game.online?.token, listener, this.closing);

    const hasCountdown = computed(() => Boolean(this.state?.clocks?.running ?? this.state?.claim));
    const unsentPly = computed(() => kept.value.online?.unsent?.ply);
    const isForcedToPass = computed(() => this.#isUsersTurn && mustPass(this.position.value));
    this.whenever(hasCountdown, (isRunning, signal) => isRunning && this.#tick(signal));
    this.whenever(unsentPly, () => this.#sendMove());
    this.whenever(unsentPly, (ply, signal) => this.#timeMove(ply, signal));
    this.whenever(isForcedToPass, (isForced, signal) => isForced && pause(PASS_MS, signal).then(() => this.play(PASS)));
  }

  get state(): ServerGame | undefined {
    return this.#heard.value?.state;
  }

  get allowsHelp(): boolean {
    return !isLive(this.game.value);
  }

  get awaitsUser(): boolean {
    return this.#isUsersTurn && super.awaitsUser;
  }

  get canClaim(): boolean {
    return this.#claimSeconds.value === 0;
  }

  get hasOfferedDraw(): boolean {
    return this.#drawOfferPly.value === this.game.value.moves.length;
  }

  get status(): Status {
    const game = this.game.value;
    if (this.#failure.value) return this.#failure.value;
    if (game.online?.status === "dropped") {
      return {
        headline: "The game is off",
        detail: "It was called off, nobody started it, or the server has lost it.",
      };
    }
    if (isLive(game) && (this.#isSlow.value || !this.#isConnected.value)) {
      const detail = game.online?.unsent
        ? "Your move will be sent as soon as it can be."
        : "The game is safe on the server.";
      return { headline: "Reconnecting…", detail, tone: "notice" };
    }
    if (game.online?.status === "waiting") return this.#waitingStatus();
    const status = statusOf(game, this.position.value);
    if (game.outcome) return { ...status, detail: `${status.detail} ${this.#rematchRemark() ?? ""}`.trim() };
    return { ...status, ...this.#remark() };
  }

  /** The milliseconds that a side has left, if the game has a clock. */
  timeLeft(side: Side): number | undefined {
    const clocks = this.state?.clocks;
    return clocks ? Math.max(0, clocks[`${side}_ms`] - (clocks.running === side ? this.#elapsedMs : 0)) : undefined;
  }

  /** The move is stored before it is sent, so that a reload sends it again. */
  play(move: string): void {
    const { id, moves } = this.game.value;
    this.#failure.value = undefined;
    amend(id, { unsent: { ply: moves.length, move } });
  }

  async act(what: "resign" | "claim" | "cancel"): Promise<void> {
    await this.#post(what, {});
  }

  async negotiate(what: "draw" | "rematch", action: "offer" | "accept" | "decline"): Promise<void> {
    const ply = this.state?.moves.length;
    if (what === "rematch") this.#wantsRematch.value = false;
    const isHeard = await this.#post(what, what === "draw" ? { action, ply } : { action });
    if (!isHeard || action !== "offer") return;
    if (what === "draw") this.#drawOfferPly.value = ply;
    else this.#wantsRematch.value = true;
  }

  async goToRematch(id: string): Promise<void> {
    try {
      const next = await rematchOf(this.game.value, id);
      if (!this.closing.aborted) this.moveOn(next);
    } catch (error) {
      this.#failure.value = failure("The rematch cannot be opened", error);
    }
  }

  get #elapsedMs(): number {
    return Math.max(0, this.#now.value - (this.#heard.value?.at ?? 0));
  }

  get #isUsersTurn(): boolean {
    const { online, side } = this.game.value;
    return online?.status === "playing" && side === this.position.value.side;
  }

  #hear(state: ServerGame): void {
    const earlier = this.state;
    if (earlier && state.version < earlier.version) return;
    this.#failure.value = undefined;
    this.#heard.value = { state, at: performance.now() };
    receive(state);
    if (state.rematch && earlier && !earlier.rematch) void this.goToRematch(state.rematch);
  }

  /** Gives whether the server took the request. */
  async #post(path: string, body: object, attempts?: number): Promise<boolean> {
    const { id, online } = this.game.value;
    try {
      this.#hear(await request(`games/${id}/${path}`, { body, token: online?.token, attempts }));
      return true;
    } catch (error) {
      this.#failure.value = failure("That did not work", error);
      return false;
    }
  }

  /** A move names its ply, so the server plays it once however often it arrives. Only a refusal ends the attempts. */
  async #sendMove(): Promise<void> {
    const { id, online } = this.game.value;
    if (!online?.unsent) return;
    await this.#post("moves", online.unsent, Infinity);
    if (this.game.value.online?.unsent?.ply === online.unsent.ply) amend(id, { unsent: undefined });
  }

  async #timeMove(unsentPly: number | undefined, signal: AbortSignal): Promise<void> {
    this.#isSlow.value = false;
    if (unsentPly === undefined) return;
    await pause(SLOW_MS, signal);
    this.#isSlow.value = true;
  }

  async #tick(signal: AbortSignal): Promise<void> {
    for (;;) {
      this.#now.value = performance.now();
      await pause(TICK_MS, signal);
    }
  }

  #waitingStatus(): Status {
    const { online, side } = this.game.value;
    if (online?.invite) {
      return {
        headline: "Waiting for your friend",
        detail: `Send them the link, or the code ${spelled(online.invite)}.`,
      };
    }
    if (!side) return { headline: "Waiting for a second player", detail: "The game will show here once it begins." };
    return {
      headline: "Looking for an opponent…",
      detail: "Keep this page open. The next player to ask will join you.",
    };
  }

  #remark(): Partial<Status> | undefined {
    const game = this.game.value;
    const offerer = this.state?.draw_offer;
    const claimSeconds = this.#claimSeconds.value;
    if (game.side && claimSeconds !== undefined) {
      const when = claimSeconds > 0 ? `in ${duration(claimSeconds)}` : "now";
      const headline = `${playerName(game, opposite(game.side))} is away`;
      return { headline, detail: `You can claim the game ${when}, unless they come back.`, tone: "notice" };
    }
    if (offerer) return { detail: `${playerName(game, offerer)} offered a draw.`, tone: "notice" };
    if (this.hasOfferedDraw) return { detail: "Your offer of a draw was declined.", tone: "notice" };
    if (game.moves.length > 0) return undefined;
    return { detail: game.side ? `The game is on, and you play ${COLOURS[game.side]}.` : "You are watching." };
  }

  #rematchRemark(): string | undefined {
    const offerer = this.state?.rematch_offer;
    if (this.state?.rematch) return undefined;
    if (offerer) return `${playerName(this.game.value, offerer)} offered a rematch.`;
    return this.#wantsRematch.value ? "Your offer of a rematch was declined." : undefined;
  }
}
