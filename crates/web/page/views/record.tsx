import { useLayoutEffect, useRef } from "preact/hooks";
import { attempt } from "../app.js";
import { save } from "../game/files.js";
import { moverOf } from "../game/position.js";
import { flawOf, MARKS } from "../sessions/review.js";
import type { Study } from "../sessions/study.js";
import { Button, FileButton } from "./controls.js";
import { openFile } from "./dialogs/file-games.js";
import { Step } from "./steps.js";

/** The moves in pairs, with the first player's on the left. The list is one tab stop. */
function MoveList({ study }: { study: Study }) {
  const list = useRef<HTMLOListElement>(null);
  const end = study.session.position.value;
  const shownPly = study.ply.value;
  const blanks = end.moves.length > 0 && moverOf(end, 0) === "second" ? 1 : 0;

  useLayoutEffect(() => {
    const move = list.current?.querySelector<HTMLElement>('[tabindex="0"]');
    if (!list.current || !move) return;
    // Unlike `scrollIntoView`, this leaves the page where it is.
    list.current.scrollTop = move.offsetTop - (list.current.clientHeight - move.offsetHeight) / 2;
    if (list.current.contains(document.activeElement)) move.focus({ preventScroll: true });
  }, [end, shownPly]);

  function move(ply: number) {
    if (ply > end.moves.length) return null;
    if (ply < 1) return <span>…</span>;
    const analysis = study.review.value?.moves[ply - 1];
    const flaw = analysis && flawOf(analysis);
    return (
      <button
        aria-current={ply === shownPly}
        tabIndex={ply === Math.max(1, shownPly) ? 0 : -1}
        onClick={() => study.goTo(ply)}
      >
        {end.notation[ply - 1]}
        {flaw && <abbr title={flaw}>{MARKS[flaw]}</abbr>}
      </button>
    );
  }

  const turns = Array.from({ length: Math.ceil((end.moves.length + blanks) / 2) }, (_, turn) => 2 * turn + 1 - blanks);
  return (
    <ol id="moves" ref={list} aria-labelledby="record-title">
      {turns.map((ply) => (
        <li>
          {move(ply)}
          {move(ply + 1)}
        </li>
      ))}
    </ol>
  );
}

export function Record({ study }: { study: Study }) {
  const hasSteps = study.length.value > 0 && !study.isReviewing;
  return (
    <section id="record" aria-labelledby="record-title">
      <div>
        <h2 id="record-title" hidden={hasSteps}>
          Moves
        </h2>
        {hasSteps && (
          <nav aria-label="Steps">
            {(["start", "back", "forward", "end"] as const).map((to) => (
              <Step study={study} to={to} />
            ))}
          </nav>
        )}
        <FileButton id="game-file" onFiles={([file]) => openFile(file)}>
          Open
        </FileButton>
        <Button look="quiet" onPress={() => attempt("Cannot save the game", () => save(study.session.game.value))}>
          Save
        </Button>
      </div>
      <MoveList study={study} />
    </section>
  );
}
