import { computed, signal } from "@preact/signals";
import { PASS, replay, type EngineWorker, type Game } from "../../package/index.js";
import { think } from "../ai/engine.js";
import { noteWin } from "../ai/levels.js";
import { pause } from "../browser/pause.js";
import { randomId } from "../browser/random.js";
import { againstAi, passAndPlay, played, type KeptGame } from "../game/kept-game.js";
import { following, isFromOtherTab, keep } from "../game/library.js";
import { mustPass, reading, type Position } from "../game/position.js";
import { failure, statusOf, type Status } from "./status.js";
import { PASS_MS, REPLY_MS, Session } from "./session.js";

/** The AI replies in the tab where the user moved. Another tab with the same game waits this long before it does. */
const OTHER_TAB_MS = 3000;
/** How long to wait after the AI fails, as it does while its weights cannot be fetched. */
const RETRY_MS = 3000;

/** A game on this device. It makes the moves that are not the user's: the AI's, and forced passes. */
export class LocalSession extends Session {
  readonly #failure = signal<Status | undefined>(undefined);

  /** How many moves there were before the user's last choice of one, if they have made any. */
  readonly #lastChoice = computed(() => {
    const { side } = this.game.value;
    const isChoice = (game: Game) => (side ?? game.side) === game.side && game.legalMoves()[0] !== PASS;
    return reading(replay(this.position.value), (game) => {
      while (game.undo()) if (isChoice(game)) return game.moves.length;
      return undefined;
    });
  });

  constructor(game: KeptGame) {
    super(following(game));
    this.whenever(this.position, (position, signal) => this.#moveUnasked(position, signal));
  }

  get status(): Status {
    return this.#failure.value ?? statusOf(this.game.value, this.position.value);
  }

  get allowsHelp(): boolean {
    return true;
  }

  get canUndo(): boolean {
    return this.#lastChoice.value !== undefined;
  }

  play(move: string): void {
    const game = this.game.value;
    const next = { ...game, ...played({ ...game, moves: [...game.moves, move] }) };
    if (game.ai?.isUnaided && next.outcome?.winner === game.side) noteWin(game.ai.level);
    keep(next);
  }

  noteHelp(): void {
    const game = this.game.value;
    if (game.ai?.isUnaided && !game.outcome) keep({ ...game, ai: { ...game.ai, isUnaided: false } });
  }

  /** The game before the user's last move. A finished game is copied under a new id, so that its result is kept. */
  undone(): KeptGame {
    const game = this.game.value;
    return {
      ...game,
      ...played({ ...game, moves: game.moves.slice(0, this.#lastChoice.value) }),
      id: game.outcome ? randomId() : game.id,
      ai: game.ai && { ...game.ai, isUnaided: false },
    };
  }

  /** A new game from the same start, against the same opponent. */
  restarted(level = this.game.value.ai?.level): KeptGame {
    const { start, rules, side } = this.game.value;
    const record = { start, rules, moves: [] };
    return level && side ? againstAi(record, level, side, true) : passAndPlay(record);
  }

  async #moveUnasked(position: Position, signal: AbortSignal): Promise<void> {
    this.#failure.value = undefined;
    if (this.game.value.outcome || this.awaitsUser) return;
    if (isFromOtherTab(this.game.value)) await pause(OTHER_TAB_MS, signal);
    for (;;) {
      try {
        const move = await this.#automaticMove(position, signal);
        signal.throwIfAborted();
        return this.play(move);
      } catch (error) {
        signal.throwIfAborted();
        this.#failure.value = failure("The AI cannot move yet", error);
        await pause(RETRY_MS, signal);
      }
    }
  }

  async #automaticMove(position: Position, signal: AbortSignal): Promise<string> {
    if (mustPass(position)) return pause(PASS_MS).then(() => PASS);
    const search = (engine: EngineWorker) => {
      const { level, seed } = this.#opponentAmong(engine.levels);
      return engine.bestMove(position, level, seed);
    };
    const [{ move }] = await Promise.all([think(signal, search), pause(REPLY_MS)]);
    return move;
  }

  /** If the export in use lacks the game's level, its first level takes over the seat. */
  #opponentAmong(levels: readonly string[]): { level: string; seed: number } {
    const game = this.game.value;
    if (game.ai && levels.includes(game.ai.level)) return game.ai;
    const ai = { level: levels[0], seed: game.ai?.seed ?? 0 };
    keep({ ...game, ai });
    return ai;
  }
}
