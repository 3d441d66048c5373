// A player for the arena. Put your own AI in `choose`, and run:
//
//     loa arena "ugi:node ugi-player.js" classic,depth=2 --pairs 50
import { serve } from "loa-engine/ugi";

/** How far a side's pieces are from the middle of the board, on average. */
function spread(board, letter) {
  const squares = [...board].flatMap((owner, square) => (owner === letter ? square : []));
  const distances = squares.map((square) => Math.hypot((square % 8) - 3.5, (square >> 3) - 3.5));
  return distances.reduce((sum, distance) => sum + distance) / squares.length;
}

function choose(position, legalMoves) {
  const worth = (move) => {
    const { result, board } = position.after(move);
    if (result?.winner) return result.winner === position.side ? 100 : -100;
    return -spread(board, position.side === "first" ? "X" : "O");
  };
  const worths = legalMoves.map(worth);
  return legalMoves[worths.indexOf(Math.max(...worths))];
}

await serve(choose, { name: "centre seeker" });
