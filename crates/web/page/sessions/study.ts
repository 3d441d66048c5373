import { computed, signal } from "@preact/signals";
import type { Line } from "../../package/index.js";
import { think } from "../ai/engine.js";
import { playerName } from "../game/kept-game.js";
import { opposite, positionAt, written, type Position } from "../game/position.js";
import { COLOURS, percent } from "../wording.js";
import { movesIn, Review } from "./review.js";
import { failure, type Status } from "./status.js";
import type { Session } from "./session.js";

const HINT_NODES = 200_000;
/** For each position of the game. */
const REVIEW_NODES = 30_000;

function outlook({ winIn, chance }: Line, { side }: Position): string {
  if (winIn === null) return `It gives ${COLOURS[side]} chances of ${percent(chance)}.`;
  if (winIn < 0) return "It holds out the longest.";
  return winIn === 1 ? "It wins at once." : `It wins in ${movesIn(winIn)}.`;
}

/** How the user looks at a session: at which move, and with what help. Nothing here changes the game. */
export class Study {
  readonly review = signal<Review | undefined>(undefined);
  /** A passing remark, which covers the status until that changes. */
  readonly notice = signal<Partial<Status> | undefined>(undefined);
  /** The ply that the user has stepped back to. */
  readonly #cursor = signal(Infinity);
  readonly #hint = signal<Partial<Status> | undefined>(undefined);
  readonly #wantsHint = signal(false);
  readonly #wantsReview = signal(false);
  readonly #reviewedShare = signal(0);

  readonly length = computed(() => this.session.position.value.moves.length);
  readonly ply = computed(() => Math.min(this.#cursor.value, this.length.value));
  readonly isLookingBack = computed(() => this.ply.value < this.length.value);

  /** The position on the board. */
  readonly position = computed(() => {
    const latest = this.session.position.value;
    return this.isLookingBack.value ? positionAt(latest, this.ply.value) : latest;
  });

  readonly #ownStatus = computed((): Status => {
    if (this.review.value) return this.review.value.statusAt(this.ply.value);
    if (this.#wantsReview.value)
      return { headline: "Reviewing…", detail: `${percent(this.#reviewedShare.value)} done.` };
    return { ...(this.isLookingBack.value ? this.#earlierStatus() : this.session.status), ...this.#hint.value };
  });

  constructor(readonly session: Session) {
    const words = computed(() => JSON.stringify([this.ply.value, this.#ownStatus.value]));
    session.whenever(session.position, () => this.closeReview());
    session.whenever(this.position, () => (this.#wantsHint.value = false));
    session.whenever(words, () => (this.notice.value = undefined));
    session.whenever(this.#wantsHint, (isWanted, signal) => this.#findHint(isWanted, signal));
    session.whenever(this.#wantsReview, (isWanted, signal) => this.#analyse(isWanted, signal));
  }

  get status(): Status {
    return { ...this.#ownStatus.value, ...this.notice.value };
  }

  get isReviewing(): boolean {
    return this.#wantsReview.value;
  }

  get canMove(): boolean {
    return this.session.awaitsUser && !this.isLookingBack.value && !this.isReviewing;
  }

  get canHint(): boolean {
    return this.session.allowsHelp && !this.isReviewing && (this.isLookingBack.value || this.session.awaitsUser);
  }

  get canReview(): boolean {
    return this.session.allowsHelp && this.length.value > 0;
  }

  /** Shows the position after this many moves. From the last one, the board follows the game again. */
  goTo(ply: number): void {
    this.#cursor.value = ply >= this.length.value ? Infinity : Math.max(0, ply);
  }

  step(plies: number): void {
    this.goTo(this.ply.value + plies);
  }

  askForHint(): void {
    this.notice.value = undefined;
    if (this.canHint) this.#wantsHint.value = true;
  }

  openReview(): void {
    if (this.canReview) this.#wantsReview.value = true;
  }

  closeReview(): void {
    if (this.#wantsReview.value) this.goTo(Infinity);
    this.#wantsReview.value = false;
  }

  #earlierStatus(): Status {
    const { side, notation } = this.position.value;
    const mover = playerName(this.session.game.value, opposite(side));
    const headline = notation.length > 0 ? `${mover} played ${notation.at(-1)}` : "The start";
    const turn = this.session.awaitsUser && this.session.game.value.online ? " It is your move in the game." : "";
    return { headline, detail: `You are looking back at an earlier position.${turn}` };
  }

  async #findHint(isWanted: boolean, signal: AbortSignal): Promise<void> {
    this.#hint.value = isWanted ? { detail: "Looking for a good move…" } : undefined;
    if (!isWanted) return;
    const position = this.position.value;
    this.session.noteHelp();
    try {
      const [line] = await think(signal, (engine) => engine.hints(position, 1, HINT_NODES));
      const detail = `Try ${written(position, line.move)}. ${outlook(line, position)}`;
      this.#hint.value = { detail, tone: "notice", arrow: line.move };
    } catch (error) {
      signal.throwIfAborted();
      this.#wantsHint.value = false;
      this.notice.value = failure("There is no hint", error);
    }
  }

  async #analyse(isWanted: boolean, signal: AbortSignal): Promise<void> {
    this.review.value = undefined;
    this.#reviewedShare.value = 0;
    if (!isWanted) return;
    const end = this.session.position.value;
    const onProgress = (done: number, total: number) => (this.#reviewedShare.value = done / total);
    this.session.noteHelp();
    try {
      const moves = await think(signal, (engine) => engine.analyze(end, REVIEW_NODES, onProgress));
      this.review.value = new Review(this.session.game.value, end, moves);
      this.goTo(0);
    } catch (error) {
      signal.throwIfAborted();
      this.closeReview();
      this.notice.value = failure("There is no review", error);
    }
  }
}
