// The row of buttons beneath the status. Each has a Preact `key`, so a button whose meaning changes is replaced.
import { exportInUse } from "../ai/engine.js";
import { rungAbove } from "../ai/levels.js";
import { attempt, beginGame, playFrom, showGame, showPuzzle } from "../app.js";
import { rememberChoices } from "../game/choices.js";
import { positionAt } from "../game/position.js";
import { LocalTable } from "../tables/local.js";
import { OnlineTable } from "../tables/online.js";
import { PuzzleTable } from "../tables/puzzle.js";
import { flawOf } from "../tables/review.js";
import type { Study } from "../tables/study.js";
import { Button } from "./controls.js";
import { NewGameButton } from "./dialogs/menu.js";
import { OnlineActions } from "./online-actions.js";

function LocalActions({ table }: { table: LocalTable }) {
  const { ai, side, outcome } = table.game.value;
  const rung = ai?.isUnaided && outcome?.winner === side && rungAbove(ai.level, exportInUse.value.levels);

  function climb(level: string): void {
    rememberChoices({ level });
    beginGame(table.restarted(level));
  }

  return (
    <>
      <NewGameButton isPrimary={!rung} />
      <Button shortcut="U" isDisabled={!table.canUndo} onPress={() => showGame(table.undone())}>
        Undo
      </Button>
      {rung ? (
        <Button key="climb" look="primary" onPress={() => climb(rung)}>
          Level {rung}
        </Button>
      ) : (
        <Button key="restart" onPress={() => beginGame(table.restarted())}>
          Restart
        </Button>
      )}
    </>
  );
}

function PuzzleActions({ table }: { table: PuzzleTable }) {
  function next(): void {
    table.skip();
    void attempt("There is no puzzle", showPuzzle);
  }

  return (
    <>
      <NewGameButton />
      <Button key={table.game.value.start} look={table.isSolved ? "primary" : undefined} onPress={next}>
        {table.isSolved ? "Next puzzle" : "Skip"}
      </Button>
    </>
  );
}

function PlayFromHere({ study }: { study: Study }) {
  const position = study.position.value;
  const level = study.table.game.value.ai?.level;
  return (
    <Button isDisabled={position.verdict !== null} onPress={() => playFrom(position, level)}>
      Play on
    </Button>
  );
}

function LookingBackActions({ study }: { study: Study }) {
  return (
    <>
      <Button look="primary" onPress={() => study.goTo(Infinity)}>
        Back
      </Button>
      {study.table.allowsHelp && <PlayFromHere study={study} />}
      {study.canReview && <Button onPress={() => study.openReview()}>Review</Button>}
    </>
  );
}

function ReviewActions({ study }: { study: Study }) {
  const review = study.review.value;
  const ply = study.ply.value;
  const nextFlaw = review?.flawAfter(ply);
  const isFlawed = review && ply > 0 && flawOf(review.moves[ply - 1]);
  const retry = () => playFrom(positionAt(study.position.value, ply - 1), study.table.game.value.ai?.level);
  return (
    <>
      <Button onPress={() => study.closeReview()}>Close</Button>
      {isFlawed ? <Button onPress={retry}>Retry</Button> : <PlayFromHere study={study} />}
      <Button look="primary" isDisabled={!nextFlaw} onPress={() => study.goTo(nextFlaw ?? 0)}>
        Next mistake
      </Button>
    </>
  );
}

function actionsFor(study: Study) {
  const { table } = study;
  if (study.isReviewing) return <ReviewActions study={study} />;
  if (study.isLookingBack.value) return <LookingBackActions study={study} />;
  if (table instanceof OnlineTable) return <OnlineActions table={table} />;
  if (table instanceof PuzzleTable) return <PuzzleActions table={table} />;
  return table instanceof LocalTable && <LocalActions table={table} />;
}

export const Actions = ({ study }: { study: Study }) => <div id="actions">{actionsFor(study)}</div>;
