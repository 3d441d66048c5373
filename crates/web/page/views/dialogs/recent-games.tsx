import { useEffect } from "preact/hooks";
import { current, showGame } from "../../app.js";
import { isBegun, isSeated, type KeptGame } from "../../game/kept-game.js";
import { forget, MAX_GAMES, recentGames } from "../../game/library.js";
import { refreshGames } from "../../online/games.js";
import { Button } from "../controls.js";
import { Icon } from "../steps.js";
import { Confirmation } from "./confirmation.js";
import { Dialog, showDialog } from "./dialog.js";
import { GameRow } from "./game-row.js";

const BIN = "M5 7h14M10 7V5h4v2M7 7l1 12h8l1-12";

function when(time: number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], isToday ? { timeStyle: "short" } : { day: "numeric", month: "short" });
}

function askToRemove({ id }: KeptGame): void {
  function remove(): void {
    forget(id);
    showDialog(<RecentGames />);
  }
  const text = "It will be gone from this device for good.";
  showDialog(<Confirmation title="Remove this game?" text={text} verb="Remove" onConfirm={remove} />);
}

/** The online games that the user is playing come first. */
export function RecentGames() {
  useEffect(() => void refreshGames(), []);
  const currentId = current.value?.session.game.value.id;
  const games = recentGames.value.filter(isBegun).sort((a, b) => Number(isSeated(b)) - Number(isSeated(a)));
  return (
    <Dialog title="Your games" footer={<Button>Close</Button>}>
      <ul class="games">
        {games.map((game) => (
          <GameRow
            key={game.id}
            game={game}
            note={when(game.changed)}
            isCurrent={game.id === currentId}
            onChoose={showGame}
          >
            {!isSeated(game) && game.id !== currentId && (
              <Button look="icon" label="Remove" onPress={() => askToRemove(game)}>
                <Icon path={BIN} />
              </Button>
            )}
          </GameRow>
        ))}
      </ul>
      <p class="small-print">
        {games.length === 0 && "There are none yet. "}This browser keeps the last {MAX_GAMES} games that you play or
        open.
      </p>
    </Dialog>
  );
}
