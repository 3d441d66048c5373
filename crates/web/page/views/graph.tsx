import { flawOf } from "../sessions/review.js";
import type { Study } from "../sessions/study.js";
import { COLOURS, percent } from "../wording.js";
import { Step } from "./steps.js";

/** The chances of the side at the bottom of the board, move by move. It is also a slider for stepping. */
export function Graph({ study }: { study: Study }) {
  const side = study.session.game.value.side ?? "first";
  const review = study.review.value;
  const [ply, length] = [study.ply.value, study.length.value];
  const chances = review?.chances(side) ?? [];
  const points = chances.map((chance, ply) => `${ply},${1 - chance}`);
  const dotAt = (ply: number) => ({ left: percent(ply / length), top: percent(1 - chances[ply]) });
  return (
    <div id="graph">
      <Step study={study} to="back" />
      <div class={`plot ${side}`}>
        <svg viewBox={`0 0 ${length} 1`} preserveAspectRatio="none" aria-hidden="true">
          {review && <polygon points={`0,1 ${points.join(" ")} ${length},1`} />}
          <line class="even" x2={length} y1={0.5} y2={0.5} />
          <line class="cursor" x1={ply} x2={ply} y2={1} />
        </svg>
        {review?.moves.map((move, index) => flawOf(move) && <i data-flaw={flawOf(move)} style={dotAt(index + 1)} />)}
        <input
          type="range"
          aria-label={`${COLOURS[side]}’s chances`}
          aria-valuetext={review && `${percent(chances[ply])} at ply ${ply}`}
          max={length}
          value={ply}
          onInput={(event) => study.goTo(event.currentTarget.valueAsNumber)}
        />
      </div>
      <Step study={study} to="forward" />
    </div>
  );
}
