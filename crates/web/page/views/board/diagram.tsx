import type { Side } from "../../../package/index.js";
import { classes } from "../classes.js";
import { Arrow, Piece } from "./marks.js";

interface Props {
  /** In reading order, eight to a row. */
  pieces: readonly (Side | null)[];
  description: string;
  /** The columns of a move along the first row. The pieces there are then numbered. */
  move?: readonly [number, number];
  isBlocked?: boolean;
}

/** A still picture of a board, or of one row. */
export function Diagram({ pieces, description, move, isBlocked = false }: Props) {
  const countUpTo = (place: number) => pieces.slice(0, place + 1).filter(Boolean).length;
  return (
    <div class={classes({ diagram: true, blocked: isBlocked })} role="img" aria-label={description}>
      {pieces.map((owner, place) => (
        <div class={classes({ square: true, dark: (place + (place >> 3)) % 2 === 1 })}>
          {owner && <Piece side={owner} />}
          {owner && move && <b>{countUpTo(place)}</b>}
          {isBlocked && place === move?.[1] && <em>×</em>}
        </div>
      ))}
      {move && !isBlocked && (
        <svg class="above" viewBox="-0.5 -0.5 8 1">
          <Arrow from={[move[0], 0]} to={[move[1], 0]} />
        </svg>
      )}
    </div>
  );
}
