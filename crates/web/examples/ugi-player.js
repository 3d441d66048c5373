// A player for the arena. Put your own AI in `choose`, and run:
//
//     loa arena "ugi:node ugi-player.js" classic,depth=2 --pairs 50
//     loa tune "ugi:node ugi-player.js" --pairs 500
//     loa relabel games --player "ugi:node ugi-player.js" --out scored
import { serve } from "loa-engine/ugi";

/** How far a side's pieces are from the middle of the board, on average. */
function spread(board, letter) {
  const squares = [...board].flatMap((owner, square) => (owner === letter ? square : []));
  const distances = squares.map((square) => Math.hypot((square % 8) - 3.5, (square >> 3) - 3.5));
  return distances.reduce((sum, distance) => sum + distance) / squares.length;
}

function choose(position, legalMoves, { centre, hindrance }) {
  const [us, them] = position.side === "first" ? "XO" : "OX";
  const score = (move) => {
    const { result, board } = position.after(move);
    if (result?.winner) return result.winner === position.side ? Infinity : -Infinity;
    return hindrance * spread(board, them) - centre * spread(board, us);
  };
  const choices = legalMoves.map((move) => ({ move, score: score(move) }));
  return choices.reduce((best, choice) => (choice.score > best.score ? choice : best));
}

const options = {
  centre: { default: 100, min: 0, max: 300 },
  hindrance: { default: 50, min: 0, max: 300 },
};
await serve(choose, { name: "centre seeker", options });
