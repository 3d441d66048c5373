// The dialog that starts a game.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { exportInUse } from "../../ai/engine.js";
import { beatenRungs, isRung, nextRung } from "../../ai/levels.js";
import { attempt, beginGame, gameFrom, showPuzzle } from "../../app.js";
import { lastChoices, rememberChoices, withKnownLevel, type Choices } from "../../game/choices.js";
import { findServer, server } from "../../online/api.js";
import { capitalised } from "../../wording.js";
import { Button, Choice } from "../controls.js";
import { CancelOr } from "./confirmation.js";
import { closeDialog, Dialog, showDialog } from "./dialog.js";
import { goOnline, MEETING_VERBS, OnlineChoices } from "./online-choices.js";
import { OwnAi } from "./own-ai.js";
import { SIDE_OPTIONS, StartChoice, type ChoicesProps } from "./shared-choices.js";

// No level's name has a colon.
const LADDER = ":ladder";
const PERSON = ":person";
const ONLINE = ":online";

function OpponentChoice({ choices, change }: ChoicesProps) {
  const { levels } = exportInUse.value;
  const rungs = levels.filter(isRung);
  const named = levels.filter((level) => !isRung(level)).map((level) => [level, capitalised(level)] as const);
  const others: [string, string][] = [[PERSON, "Pass & Play"]];
  if (rungs.length > 0) others.unshift([LADDER, "Ladder"]);
  if (server.value) others.push([ONLINE, "Online"]);
  const value = { ai: isRung(choices.level) ? LADDER : choices.level, person: PERSON, online: ONLINE }[
    choices.opponent
  ];

  function choose(option: string): void {
    if (option === PERSON) change({ opponent: "person" });
    else if (option === ONLINE) change({ opponent: "online" });
    else change({ opponent: "ai", level: option === LADDER ? nextRung(rungs) : option });
  }

  return <Choice legend="Opponent" options={[named, others]} value={value} onChoose={choose} />;
}

function RungChoice({ choices, change }: ChoicesProps) {
  const beaten = beatenRungs();
  const label = (rung: string) => (
    <>
      {rung}
      {beaten.includes(rung) && <sup aria-label="beaten">✓</sup>}
    </>
  );
  const options = exportInUse.value.levels.filter(isRung).map((rung) => [rung, label(rung)] as const);
  return (
    <div id="ladder">
      <Choice legend="Level" options={[options]} value={choices.level} onChoose={(level) => change({ level })} />
      <p class="small-print">Win without a hint or Undo to tick a level off.</p>
    </div>
  );
}

function AiChoices(props: ChoicesProps) {
  const { choices, change } = props;
  return (
    <>
      {isRung(choices.level) && <RungChoice {...props} />}
      <Choice legend="Your side" options={[SIDE_OPTIONS]} value={choices.side} onChoose={(side) => change({ side })} />
      <StartChoice {...props} />
      <OwnAi />
    </>
  );
}

function Menu() {
  const draft = useSignal(lastChoices());
  const code = useSignal("");
  useEffect(() => void findServer(), []);
  const isOffered = draft.value.opponent !== "online" || server.value;
  const choices = withKnownLevel(isOffered ? draft.value : { ...draft.value, opponent: "ai" });
  const props = { choices, change: (changes: Partial<Choices>) => (draft.value = { ...choices, ...changes }) };

  function play(): unknown {
    rememberChoices(choices);
    return choices.opponent === "online" ? goOnline(choices, code.value) : beginGame(gameFrom(choices));
  }

  function solvePuzzles(): void {
    closeDialog();
    void attempt("There is no puzzle", showPuzzle);
  }

  return (
    <Dialog
      title="New game"
      aside={
        <Button look="quiet" onPress={solvePuzzles}>
          Puzzles
        </Button>
      }
      onSubmit={play}
      footer={<CancelOr verb={choices.opponent === "online" ? MEETING_VERBS[choices.meeting] : "Play"} />}
    >
      <OpponentChoice {...props} />
      {choices.opponent === "ai" && <AiChoices {...props} />}
      {choices.opponent === "person" && <StartChoice {...props} />}
      {choices.opponent === "online" && <OnlineChoices {...props} code={code} />}
    </Dialog>
  );
}

export const showMenu = () => showDialog(<Menu />);

export const NewGameButton = ({ isPrimary = false }) => (
  <Button look={isPrimary ? "primary" : undefined} shortcut="N" onPress={showMenu}>
    New game
  </Button>
);
