import { isLive } from "../game/kept-game.js";
import { PuzzleSession } from "../sessions/puzzle.js";
import type { Study } from "../sessions/study.js";
import { Button } from "./controls.js";
import { showDialog } from "./dialogs/dialog.js";
import { WatchLink } from "./dialogs/share.js";

/** The one thing that suits the moment: a hint, a review, or a link for spectators. */
function offerFor(study: Study): { name: string; run: () => void; shortcut?: string; isReady?: boolean } | undefined {
  const { session } = study;
  const game = session.game.value;
  if (study.isReviewing) return undefined;
  if (session instanceof PuzzleSession) {
    return session.isSolved
      ? undefined
      : { name: "Hint", shortcut: "H", run: () => session.hint(), isReady: study.canMove };
  }
  if (game.online?.status === "playing") return { name: "Share", run: () => showDialog(<WatchLink id={game.id} />) };
  if (isLive(game)) return undefined;
  if (study.isLookingBack.value || !(game.outcome || game.online)) {
    return { name: "Hint", shortcut: "H", run: () => study.askForHint(), isReady: study.canHint };
  }
  return study.canReview ? { name: "Review", run: () => study.openReview() } : undefined;
}

export function StatusPanel({ study }: { study: Study }) {
  const { headline, detail, tone } = study.status;
  const offer = offerFor(study);
  return (
    <div id="status" data-tone={tone}>
      <div role="status">
        <h2>{headline}</h2>
        <p>{detail}</p>
      </div>
      {offer && (
        <Button look="quiet" shortcut={offer.shortcut} isDisabled={offer.isReady === false} onPress={offer.run}>
          {offer.name}
        </Button>
      )}
    </div>
  );
}
