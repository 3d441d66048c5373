import type { ComponentChildren } from "preact";
import { attempt } from "../../app.js";
import { playerName, type KeptGame } from "../../game/kept-game.js";
import { SIDES } from "../../game/position.js";
import { isUsersTurn } from "../../online/games.js";
import { resultInWords } from "../../sessions/status.js";
import { counted } from "../../wording.js";
import { closeDialog } from "./dialog.js";

function standing(game: KeptGame): string {
  if (game.outcome) return resultInWords(game, game.outcome);
  if (game.online?.status === "waiting") return "Waiting for a player";
  if (game.online?.status === "dropped") return "Called off";
  if (!game.online) return "Unfinished";
  return game.side ? "Their move" : "Watching";
}

interface Props {
  game: KeptGame;
  note?: string;
  isCurrent?: boolean;
  onChoose(game: KeptGame): void;
  children?: ComponentChildren;
}

/** One game in a dialog's list. */
export function GameRow({ game, note, isCurrent, onChoose, children }: Props) {
  const [first, second] = SIDES.map((side) => playerName(game, side));
  const facts = [counted(Math.ceil(game.moves.length / 2), "move"), game.online && "Online", note].filter(Boolean);

  function choose(): void {
    closeDialog();
    void attempt("Cannot show the game", () => onChoose(game));
  }

  return (
    <li>
      <button type="button" aria-current={isCurrent} onClick={choose}>
        <strong>
          <bdi>{first}</bdi> – <bdi>{second}</bdi>
        </strong>
        <small>
          {isUsersTurn(game) ? <mark>Your move</mark> : <bdi>{standing(game)}</bdi>} · {facts.join(" · ")}
        </small>
      </button>
      {children}
    </li>
  );
}
