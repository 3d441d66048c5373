// The row of buttons beneath the status. Each has a Preact `key`, so a button whose meaning changes is replaced.
import { exportInUse } from "../ai/engine.js";
import { rungAbove } from "../ai/levels.js";
import { attempt, beginGame, playFrom, showGame, showPuzzle } from "../app.js";
import { rememberChoices } from "../game/choices.js";
import { positionAt } from "../game/position.js";
import { LocalSession } from "../sessions/local.js";
import { OnlineSession } from "../sessions/online.js";
import { PuzzleSession } from "../sessions/puzzle.js";
import { flawOf } from "../sessions/review.js";
import type { Study } from "../sessions/study.js";
import { Button } from "./controls.js";
import { NewGameButton } from "./dialogs/menu.js";
import { OnlineActions } from "./online-actions.js";

function LocalActions({ session }: { session: LocalSession }) {
  const { ai, side, outcome } = session.game.value;
  const rung = ai?.isUnaided && outcome?.winner === side && rungAbove(ai.level, exportInUse.value.levels);

  function climb(level: string): void {
    rememberChoices({ level });
    beginGame(session.restarted(level));
  }

  return (
    <>
      <NewGameButton isPrimary={!rung} />
      <Button shortcut="U" isDisabled={!session.canUndo} onPress={() => showGame(session.undone())}>
        Undo
      </Button>
      {rung ? (
        <Button key="climb" look="primary" onPress={() => climb(rung)}>
          Level {rung}
        </Button>
      ) : (
        <Button key="restart" onPress={() => beginGame(session.restarted())}>
          Restart
        </Button>
      )}
    </>
  );
}

function PuzzleActions({ session }: { session: PuzzleSession }) {
  function next(): void {
    session.skip();
    void attempt("There is no puzzle", showPuzzle);
  }

  return (
    <>
      <NewGameButton />
      <Button key={session.game.value.start} look={session.isSolved ? "primary" : undefined} onPress={next}>
        {session.isSolved ? "Next puzzle" : "Skip"}
      </Button>
    </>
  );
}

function PlayFromHere({ study }: { study: Study }) {
  const position = study.position.value;
  const level = study.session.game.value.ai?.level;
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
      {study.session.allowsHelp && <PlayFromHere study={study} />}
      {study.canReview && <Button onPress={() => study.openReview()}>Review</Button>}
    </>
  );
}

function ReviewActions({ study }: { study: Study }) {
  const review = study.review.value;
  const ply = study.ply.value;
  const nextFlaw = review?.flawAfter(ply);
  const isFlawed = review && ply > 0 && flawOf(review.moves[ply - 1]);
  const retry = () => playFrom(positionAt(study.position.value, ply - 1), study.session.game.value.ai?.level);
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
  const { session } = study;
  if (study.isReviewing) return <ReviewActions study={study} />;
  if (study.isLookingBack.value) return <LookingBackActions study={study} />;
  if (session instanceof OnlineSession) return <OnlineActions session={session} />;
  if (session instanceof PuzzleSession) return <PuzzleActions session={session} />;
  return session instanceof LocalSession && <LocalActions session={session} />;
}

export const Actions = ({ study }: { study: Study }) => <div id="actions">{actionsFor(study)}</div>;
