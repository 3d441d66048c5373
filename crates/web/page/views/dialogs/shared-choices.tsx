// The choices that several dialogs or kinds of game have in common.
import type { Choices } from "../../game/choices.js";
import { SIDES } from "../../game/position.js";
import { MAX_NAME_LENGTH, server } from "../../online/api.js";
import { smallPrint } from "../../online/terms.js";
import { COLOURS } from "../../wording.js";
import { Piece } from "../board/marks.js";
import { Choice, TextField } from "../controls.js";

export interface ChoicesProps {
  choices: Choices;
  change(changes: Partial<Choices>): void;
}

export const SIDE_OPTIONS = SIDES.map((side) => {
  const label = (
    <>
      <Piece side={side} />
      {side === "first" ? `${COLOURS[side]}, first` : COLOURS[side]}
    </>
  );
  return [side, label] as const;
});

const STARTS: [string, string][] = [
  ["standard", "Standard"],
  ["scrambled", "Scrambled Eggs"],
];

export const StartChoice = ({ choices, change }: ChoicesProps) => (
  <Choice legend="Start" options={[STARTS]} value={choices.start} onChoose={(start) => change({ start })} />
);

export const NameField = ({ name, onInput }: { name: string; onInput(name: string): void }) => (
  <TextField label="Your name" placeholder="Anonymous" maxLength={MAX_NAME_LENGTH} value={name} onInput={onInput} />
);

export const SmallPrint = ({ isLive }: { isLive: boolean }) => (
  <p class="small-print">{server.value && smallPrint(server.value, isLive)}</p>
);
