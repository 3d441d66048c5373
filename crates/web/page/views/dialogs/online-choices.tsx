// The menu's part for online games.
import type { Signal } from "@preact/signals";
import { current, showGame } from "../../app.js";
import type { Choices } from "../../game/choices.js";
import { valueIn } from "../../online/links.js";
import { createGame, quickMatch, watch } from "../../online/seats.js";
import { clockInWords } from "../../online/terms.js";
import { Choice, Select, TextField } from "../controls.js";
import { showDialog } from "./dialog.js";
import { openInvite } from "./join.js";
import { Invitation } from "./share.js";
import { NameField, SIDE_OPTIONS, SmallPrint, StartChoice, type ChoicesProps } from "./shared-choices.js";

export const MEETING_VERBS = { invite: "Invite", quick: "Find a game", code: "Continue" };

const MEETINGS: [Choices["meeting"], string][] = [
  ["invite", "Invite"],
  ["quick", "Quick match"],
  ["code", "Code"],
];
const CLOCKS = ["", "120+1", "180+2", "300+3", "600+5", "900+10", "1800+20"];
const RULES: [string, string][] = [
  ["standard", "Standard: joining both sides wins"],
  ["olympiad", "Olympiad: joining both sides draws"],
];

/** Carries out the choices. `code` is whatever the user typed or pasted: a code or a whole link. */
export async function goOnline(choices: Choices, code: string): Promise<void> {
  if (choices.meeting === "quick") return showGame(await quickMatch(choices));
  if (choices.meeting === "invite") {
    showGame(await createGame(choices));
    return current.value && showDialog(<Invitation session={current.value.session} />);
  }
  if (!code.trim()) throw new Error("type the code that your friend gave you, or paste their link");
  const id = valueIn(code, "watch");
  return id ? showGame(await watch(id)) : openInvite(valueIn(code, "invite") ?? code.trim());
}

function GameTerms(props: ChoicesProps) {
  const { choices, change } = props;
  const clocks = CLOCKS.map((clock) => [clock, clockInWords(clock)] as const);
  return (
    <>
      <Select label="Clock" options={clocks} value={choices.clock} onInput={(clock) => change({ clock })} />
      <Choice<Choices["onlineSide"]>
        legend="Your side"
        options={[[...SIDE_OPTIONS, ["random", "Either"]]]}
        value={choices.onlineSide}
        onChoose={(onlineSide) => change({ onlineSide })}
      />
      <StartChoice {...props} />
      <Select label="Rules" options={RULES} value={choices.rules} onInput={(rules) => change({ rules })} />
    </>
  );
}

export function OnlineChoices({ code, ...props }: ChoicesProps & { code: Signal<string> }) {
  const { choices, change } = props;
  const { meeting, name, clock } = choices;
  return (
    <>
      <Choice legend="Meet by" options={[MEETINGS]} value={meeting} onChoose={(meeting) => change({ meeting })} />
      {meeting === "code" ? (
        <TextField label="Your friend’s code or link" value={code.value} onInput={(text) => (code.value = text)} />
      ) : (
        <NameField name={name} onInput={(name) => change({ name })} />
      )}
      {meeting !== "code" && <SmallPrint isLive={meeting === "quick" || clock !== ""} />}
      {meeting === "invite" && <GameTerms {...props} />}
      {meeting === "quick" && <p class="small-print">You will play whoever is waiting, with a clock.</p>}
    </>
  );
}
