import { useComputed, useSignalEffect } from "@preact/signals";
import { current } from "../app.js";
import { isOutdated } from "../browser/offline.js";
import { isStorageFailing, recentGames } from "../game/library.js";
import { opposite } from "../game/position.js";
import { isUsersTurn } from "../online/games.js";
import { Actions } from "./actions.js";
import { Board } from "./board/board.js";
import { classes } from "./classes.js";
import { Button } from "./controls.js";
import { openDialog, showDialog } from "./dialogs/dialog.js";
import { RecentGames } from "./dialogs/recent-games.js";
import { Rules } from "./dialogs/rules.js";
import { Graph } from "./graph.js";
import { Record } from "./record.js";
import { Seat } from "./seat.js";
import { StatusPanel } from "./status.js";

const TITLE = "Lines of Action";

function Header() {
  const waiting = useComputed(() => recentGames.value.filter(isUsersTurn));
  useSignalEffect(() => void (document.title = waiting.value.length > 0 ? `Your move · ${TITLE}` : TITLE));
  const elsewhere = waiting.value.filter(({ id }) => id !== current.value?.session.game.value.id).length;
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="32" height="32" />
        <span>{TITLE}</span>
      </h1>
      <Button look="quiet" shortcut="G" onPress={() => showDialog(<RecentGames />)}>
        Games
        {elsewhere > 0 && <mark title="Games in which it is your move">{elsewhere}</mark>}
      </Button>
      <Button look="quiet" shortcut="?" onPress={() => showDialog(<Rules />)}>
        Rules
      </Button>
    </header>
  );
}

function Banners() {
  return (
    <aside aria-live="polite">
      {isStorageFailing.value && (
        <p>This game is not being kept, as the browser’s storage is full or blocked. Use Save before you leave.</p>
      )}
      {isOutdated.value && (
        <p>
          A new version is ready.
          <Button look="quiet" onPress={() => location.reload()}>
            Reload
          </Button>
        </p>
      )}
    </aside>
  );
}

export function Page() {
  const study = current.value;
  if (!study) return null;
  const near = study.session.game.value.side ?? "first";
  return (
    <>
      <Banners />
      <main class={classes({ reviewing: study.isReviewing })}>
        <Header />
        <Seat id="far" study={study} side={opposite(near)} />
        <Board study={study} />
        <Seat id="near" study={study} side={near} />
        <StatusPanel study={study} />
        <div id="controls">
          {study.isReviewing && <Graph study={study} />}
          <Actions study={study} />
        </div>
        <Record study={study} />
      </main>
      {openDialog.value}
    </>
  );
}
