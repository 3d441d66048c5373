import { computed, signal } from "@preact/signals";
import { endsOf, nameOf, objectionTo } from "../../game/position.js";
import type { Study } from "../../sessions/study.js";
import { COLOURS, counted } from "../../wording.js";

/** Turns the squares that the user picks into a move, or says why they make none. */
export class Picking {
  readonly selected = signal<number | undefined>(undefined);

  /** The squares that the selected piece can reach. */
  readonly targets = computed(() => {
    const moves = this.study.position.value.legalMoves.map((move) => endsOf(move));
    return moves.flatMap(([from, to]) => (to !== undefined && from === this.selected.value ? to : []));
  });

  constructor(private readonly study: Study) {
    const pickable = computed(() => study.canMove && study.position.value);
    study.session.whenever(pickable, () => (this.selected.value = undefined));
  }

  tap(square: number): void {
    const { pieces, side } = this.study.position.value;
    const owner = pieces[square];
    if (!this.study.canMove) this.#explainWaiting();
    else if (square === this.selected.value) this.letGo();
    else if (owner === side) this.pickUp(square);
    else if (this.selected.value !== undefined) this.moveTo(square);
    else if (owner) this.#object(`That piece is ${COLOURS[owner]}’s, and it is ${COLOURS[side]}’s move.`);
  }

  pickUp(square: number): void {
    this.selected.value = square;
    const moves = this.targets.value.length;
    const ability = moves > 0 ? `has ${counted(moves, "move")}.` : "cannot move. Pick another.";
    this.study.notice.value = { detail: `The piece on ${nameOf(square)} ${ability}`, tone: undefined };
  }

  letGo(): void {
    this.selected.value = undefined;
    this.study.notice.value = undefined;
  }

  /** Plays the selected piece to a square, if that is legal. */
  moveTo(square: number): void {
    const from = this.selected.value;
    if (from === undefined || from === square) return;
    const move = nameOf(from) + nameOf(square);
    const objection = objectionTo(this.study.position.value, move);
    if (objection) return this.#object(`Not to ${nameOf(square)}: ${objection}.`);
    this.letGo();
    this.study.session.play(move);
  }

  #explainWaiting(): void {
    const { session, isReviewing, isLookingBack } = this.study;
    const { side, outcome } = session.game.value;
    if (isReviewing || outcome) return;
    if (isLookingBack.value) this.#object("This is an earlier position. Press Back to return to the game.");
    else if (side && side !== session.position.value.side) this.#object("It is not your move yet.");
  }

  #object(detail: string): void {
    this.study.notice.value = { detail, tone: "error" };
  }
}
