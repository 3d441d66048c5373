import { Game, PASS, replay, type EngineWorker, type GameRecord, type Side } from "../package/index.js";

/** Who plays. */
export interface Players {
  /** The AI's level, or `null` for Pass & Play. */
  level: string | null;
  /** The user's side against the AI. */
  side: Side;
}

/** All that it takes to carry on with a game. */
export interface Snapshot extends GameRecord, Players {
  seed: number;
}

interface Listener {
  /** `played`: the only change is one more move. */
  changed(played: boolean): void;
  failed(error: unknown): void;
}

/** The AI takes at least this long, so that the eye can follow both moves. */
const REPLY_MS = 400;
/** Long enough to read that a side must pass. */
const PASS_MS = 1200;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** The game on the board. It makes the moves that are not the user's: the AI's, and forced passes. */
export class Session {
  game = new Game();
  players: Players = { level: null, side: "first" };
  #seed = 0;
  /** The game that this one replaced, so that one stray tap on Restart loses nothing. */
  #replaced: Snapshot | undefined;
  /** Counts changes, so that an answer to an earlier position is dropped. */
  #turn = 0;

  constructor(
    private engine: EngineWorker,
    private readonly listener: Listener,
  ) {}

  get snapshot(): Snapshot {
    const { start, rules, moves } = this.game;
    return { start, rules, moves, ...this.players, seed: this.#seed };
  }

  get mustPass(): boolean {
    return this.game.legalMoves()[0] === PASS;
  }

  get awaitsUser(): boolean {
    return this.#isChoice(this.game);
  }

  get canUndo(): boolean {
    return (this.#lastChoice() ?? this.#replaced) !== undefined;
  }

  isHuman(side: Side): boolean {
    return this.players.level === null || this.players.side === side;
  }

  /** Replaces the game. If `next` breaks the rules, it throws and changes nothing. */
  begin(next: GameRecord & Players & { seed?: number }): void {
    const game = replay(next);
    if (this.#lastChoice()) this.#replaced = this.snapshot;
    this.#switchTo(game, next, next.seed ?? crypto.getRandomValues(new Uint32Array(1))[0]);
  }

  restart(): void {
    this.begin({ ...this.snapshot, moves: [], seed: undefined });
  }

  /** Carries on the same game with another AI. */
  useEngine(engine: EngineWorker): void {
    this.engine.close();
    this.engine = engine;
    this.#switchTo(this.game, this.players, this.#seed);
  }

  play(move: string): void {
    this.game.play(move);
    void this.#advance(true);
  }

  /** Goes back to the user's last choice of move or, before the first, to the game that this one replaced. */
  undo(): void {
    const [earlier, replaced] = [this.#lastChoice(), this.#replaced];
    if (earlier) {
      this.#switchTo(earlier, this.players, this.#seed);
    } else if (replaced) {
      this.#replaced = undefined;
      this.#switchTo(replay(replaced), replaced, replaced.seed);
    }
  }

  #isChoice(game: Game): boolean {
    return this.isHuman(game.side) && game.legalMoves().some((move) => move !== PASS);
  }

  /** The game as it stood before the user's last move, if they have made one. */
  #lastChoice(): Game | undefined {
    const game = replay(this.game);
    while (game.undo()) if (this.#isChoice(game)) return game;
    return undefined;
  }

  #switchTo(game: Game, { level, side }: Players, seed: number): void {
    const { levels } = this.engine;
    this.engine.cancel();
    this.game = game;
    this.players = { level: level === null || levels.includes(level) ? level : levels[0], side };
    this.#seed = seed;
    void this.#advance(false);
  }

  async #advance(played: boolean): Promise<void> {
    const turn = ++this.#turn;
    this.listener.changed(played);
    try {
      const move = await this.#automaticMove();
      if (move && turn === this.#turn) this.play(move);
    } catch (error) {
      if (turn === this.#turn) this.listener.failed(error);
    }
  }

  async #automaticMove(): Promise<string | undefined> {
    const { level } = this.players;
    if (this.mustPass) return pause(PASS_MS).then(() => PASS);
    if (level === null || this.game.result || this.awaitsUser) return undefined;
    const [thought] = await Promise.all([this.engine.bestMove(this.game, level, this.#seed), pause(REPLY_MS)]);
    return thought.move;
  }
}
