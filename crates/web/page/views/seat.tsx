import type { Side } from "../../package/index.js";
import { isLive, playerName } from "../game/kept-game.js";
import { OnlineSession } from "../sessions/online.js";
import type { Study } from "../sessions/study.js";
import { counted } from "../wording.js";
import { Piece } from "./board/marks.js";
import { classes } from "./classes.js";

const LOW_SECONDS = 20;

function Clock({ session, side }: { session: OnlineSession; side: Side }) {
  const ms = session.timeLeft(side);
  if (ms === undefined) return null;
  const seconds = Math.ceil(ms / 1000);
  const twoDigits = (number: number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`;
  const look = classes({ running: session.state?.clocks?.running === side, low: seconds < LOW_SECONDS });
  return <time role="timer" class={look}>{`${lead}:${twoDigits(seconds)}`}</time>;
}

export function Seat({ id, study, side }: { id: string; study: Study; side: Side }) {
  const { session } = study;
  const game = session.game.value;
  const position = study.position.value;
  const player = session instanceof OnlineSession ? session.state?.players[side] : undefined;
  const isOver = game.outcome !== null && !study.isLookingBack.value;
  const isAway = isLive(game) && side !== game.side && player?.present === false;
  return (
    <div id={id} class={classes({ seat: true, "to-move": !isOver && side === position.side })}>
      <Piece side={side} />
      <b dir="auto">{player === null ? "Empty seat" : playerName(game, side)}</b>
      {isAway && <em>away</em>}
      <span>{counted(position.pieces.filter((owner) => owner === side).length, "piece")}</span>
      {session instanceof OnlineSession && <Clock session={session} side={side} />}
    </div>
  );
}
