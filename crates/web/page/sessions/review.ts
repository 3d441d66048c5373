// What a review says about a game.
import { PASS, type MoveAnalysis, type Side } from "../../package/index.js";
import { playerName, type KeptGame } from "../game/kept-game.js";
import { moverOf, positionAt, SIDES, written, type Position } from "../game/position.js";
import { COLOURS, counted, percent } from "../wording.js";
import type { Status } from "./status.js";

export type Flaw = "blunder" | "mistake" | "missed win";

export const MARKS: Record<Flaw, string> = { blunder: "??", mistake: "?", "missed win": "?!" };

export function flawOf({ blunder, mistake, missedWin }: MoveAnalysis): Flaw | undefined {
  if (blunder) return "blunder";
  if (mistake) return "mistake";
  return missedWin === null ? undefined : "missed win";
}

/** The moves that the winner makes in a win that takes this many plies. */
export const movesIn = (plies: number) => counted(Math.ceil(plies / 2), "move");

/** The engine's verdicts on every move of a game. */
export class Review {
  constructor(
    private readonly game: KeptGame,
    private readonly end: Position,
    readonly moves: readonly MoveAnalysis[],
  ) {}

  /** A side's expected points at the start and after each move. */
  chances(side: Side): number[] {
    const share = (chance: number, index: number) => (moverOf(this.end, index) === side ? chance : 1 - chance);
    const atStart = this.moves.slice(0, 1).map(({ chance, loss }) => share(Math.min(1, chance + loss), 0));
    return [...atStart, ...this.moves.map(({ chance }, index) => share(chance, index))];
  }

  /** The ply of the next flawed move, going round to the start after the last. */
  flawAfter(ply: number): number | undefined {
    const plies = this.moves.flatMap((move, index) => (flawOf(move) ? index + 1 : []));
    return plies.find((later) => later > ply) ?? plies.at(0);
  }

  /** The verdict on the move that led to this ply. At the start it is a summary. */
  statusAt(ply: number): Status {
    if (ply === 0) return { headline: "Review", detail: SIDES.map((side) => this.#tally(side)).join("\n") };
    const analysis = this.moves[ply - 1];
    const { move, best, chance, loss } = analysis;
    const colour = COLOURS[moverOf(this.end, ply - 1)];
    const notation = this.end.notation[ply - 1];
    const better = written(positionAt(this.end, ply - 1), best);
    const flaw = flawOf(analysis);
    const chances = `${colour}’s chances are ${percent(chance)}.`;
    if (move === PASS) return { headline: `${colour} had to pass`, detail: chances };
    if (move === best) return { headline: `${notation} is the best move`, detail: chances };
    if (!flaw) return { headline: `${colour} played ${notation}`, detail: `${chances} The engine prefers ${better}.` };

    const fall = `${colour}’s chances fell from ${percent(Math.min(1, chance + loss))} to ${percent(chance)}.`;
    const detail = `Better was ${better}. ${reasonFor(analysis) ?? fall}`;
    return { headline: `${notation} is a ${flaw}`, detail, tone: "notice", arrow: best };
  }

  #tally(side: Side): string {
    const flaws = this.moves.filter((_, index) => moverOf(this.end, index) === side).map(flawOf);
    const counts = Object.keys(MARKS).flatMap((kind) => {
      const count = flaws.filter((flaw) => flaw === kind).length;
      return count > 0 ? counted(count, kind) : [];
    });
    return `${playerName(this.game, side)}: ${counts.join(", ") || "no mistakes"}`;
  }
}

function reasonFor({ missedWin, forcedLoss, helpedOpponent }: MoveAnalysis): string | undefined {
  if (missedWin !== null) return missedWin === 1 ? "It wins at once." : `It wins in ${movesIn(missedWin)}.`;
  if (forcedLoss !== null) return "Now the opponent can force a win.";
  return helpedOpponent ? "The capture helps the opponent to join up." : undefined;
}
