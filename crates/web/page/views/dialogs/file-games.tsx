// Opening a file, and choosing among its games if it has several.
import { attempt, showGame } from "../../app.js";
import { contentsOf, type Contents } from "../../game/files.js";
import type { KeptGame } from "../../game/kept-game.js";
import { recentGames } from "../../game/library.js";
import { counted } from "../../wording.js";
import { Button } from "../controls.js";
import { Dialog, showDialog } from "./dialog.js";
import { GameRow } from "./game-row.js";

const essence = ({ start, rules, moves, names, outcome, side, ai }: KeptGame) =>
  JSON.stringify([start, rules, moves, outcome, side, ai?.level ?? names]);

/** A game that is among the recent ones already is not added a second time. */
function showOpened(game: KeptGame): void {
  const wanted = essence(game);
  showGame(recentGames.value.find((other) => !other.online && essence(other) === wanted) ?? game);
}

function FileGames({ games, faults, hasMore }: Contents) {
  return (
    <Dialog title="Choose a game" footer={<Button>Cancel</Button>}>
      {faults.length > 0 && (
        <p class="small-print error">
          The file has {counted(faults.length, "game")} that cannot be read. The first fault is at {faults[0]}.
        </p>
      )}
      {hasMore && <p class="small-print">These are the first {games.length}. The file has more.</p>}
      <ul class="games">
        {games.map((game, index) => (
          <GameRow game={game} note={`No. ${index + 1}`} onChoose={showOpened} />
        ))}
      </ul>
    </Dialog>
  );
}

export const openFile = (file: File) =>
  attempt(`Cannot open ${file.name}`, async () => {
    const contents = await contentsOf(file);
    if (contents.games.length + contents.faults.length > 1) showDialog(<FileGames {...contents} />);
    else showOpened(contents.games[0]);
  });
