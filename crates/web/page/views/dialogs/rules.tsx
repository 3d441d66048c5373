import { piecesOf, positionAfter } from "../../game/position.js";
import { Diagram } from "../board/diagram.js";
import { Button } from "../controls.js";
import { Dialog } from "./dialog.js";

const EXAMPLES = [
  { row: "X....O.X", caption: "This row has three pieces, so a piece in it moves three squares along it." },
  { row: "XX.O....", caption: "It may jump your own pieces, and it captures by landing on an opposing one." },
  { row: "XO....X.", caption: "It may not jump your opponent’s pieces.", isBlocked: true },
];

function ScrambledEggs() {
  const { pieces } = positionAfter({ start: "scrambled", moves: [] });
  const fromTheTop = pieces.map((_, place) => pieces[place ^ 56]);
  return (
    <figure id="scrambled">
      <Diagram pieces={fromTheTop} description="Black and white pieces take turns round the edge of the board." />
      <figcaption>
        <b>Scrambled Eggs</b> has the same rules and another start. The colours take turns round the edge, so each side
        begins scattered.
      </figcaption>
    </figure>
  );
}

export const Rules = () => (
  <Dialog title="How to play" footer={<Button look="primary">Got it</Button>}>
    <p>
      <b>Join all your pieces into one group.</b> Pieces that touch at a corner are joined too.
    </p>
    <p>
      A piece moves along a row, a column or a diagonal,{" "}
      <b>exactly as many squares as there are pieces on that whole line</b>, of both colours.
    </p>
    {EXAMPLES.map(({ row, caption, isBlocked }) => (
      <figure>
        <Diagram pieces={piecesOf(row)} description="A row with three pieces" move={[0, 3]} isBlocked={isBlocked} />
        <figcaption class="small-print">{caption}</figcaption>
      </figure>
    ))}
    <ul>
      <li>Take care with captures: if one joins up the rest, your opponent wins.</li>
      <li>A move that joins up both sides wins for the player who made it. Under Olympiad rules it is a draw.</li>
      <li>Black starts. A player with no move passes. The same position three times is a draw.</li>
    </ul>
    <ScrambledEggs />
    <p class="small-print">
      Drag a piece, or tap it and then a marked square. On the board, the arrow keys go round, <kbd>Enter</kbd> picks
      and <kbd>Esc</kbd> lets go. <kbd>,</kbd> and <kbd>.</kbd> step through the game, as do the arrow keys off the
      board. <kbd>H</kbd> gives a hint, <kbd>U</kbd> undoes, <kbd>N</kbd> opens the menu and <kbd>G</kbd> your games.
    </p>
  </Dialog>
);
