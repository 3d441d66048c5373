// The row of buttons in an online game.
import { opposite } from "../game/position.js";
import type { ServerGame } from "../online/api.js";
import type { OnlineTable } from "../tables/online.js";
import { Button } from "./controls.js";
import { Confirmation } from "./dialogs/confirmation.js";
import { showDialog } from "./dialogs/dialog.js";
import { NewGameButton } from "./dialogs/menu.js";
import { Invitation } from "./dialogs/share.js";

interface Action {
  name: string;
  run: () => unknown;
  isPrimary?: boolean;
}

const confirming = (name: string, title: string, text: string, run: () => unknown): Action => ({
  name,
  run: () => showDialog(<Confirmation title={title} text={text} verb={name} onConfirm={run} />),
});

/** The two answers to the opponent's offer. */
const answers = (table: OnlineTable, what: "draw" | "rematch"): Action[] => [
  { name: "Decline", run: () => table.negotiate(what, "decline") },
  { name: "Accept", run: () => table.negotiate(what, "accept"), isPrimary: true },
];

function actionsAfter(table: OnlineTable, { rematch, rematch_offer: offerer }: ServerGame): Action[] {
  const { side } = table.game.value;
  if (rematch) return [{ name: "Next game", run: () => table.goToRematch(rematch), isPrimary: true }];
  if (!side) return [];
  if (!offerer) return [{ name: "Rematch", run: () => table.negotiate("rematch", "offer"), isPrimary: true }];
  if (offerer === side) return [{ name: "Withdraw offer", run: () => table.negotiate("rematch", "decline") }];
  return answers(table, "rematch");
}

function actionsDuring(table: OnlineTable, { status, moves, draw_offer: offerer }: ServerGame): Action[] {
  const { side, online } = table.game.value;
  const invite = online?.invite;
  const cancel = confirming("Call off", "Call off this game?", "Nobody will win or lose.", () => table.act("cancel"));
  if (!side || status === "dropped") return [];
  if (status === "waiting" && invite) {
    return [cancel, { name: "Invite", run: () => showDialog(<Invitation table={table} />), isPrimary: true }];
  }
  if (status === "waiting") return [{ name: "Stop looking", run: () => table.act("cancel") }];
  if (moves.length < 2) return [cancel];
  if (table.canClaim) return [{ name: "Claim the win", run: () => table.act("claim"), isPrimary: true }];
  if (offerer === opposite(side)) return answers(table, "draw");
  const draw = confirming("Offer draw", "Offer a draw?", "The offer stands until your opponent moves.", () =>
    table.negotiate("draw", "offer"),
  );
  const resign = confirming("Resign", "Resign this game?", "Your opponent will win.", () => table.act("resign"));
  return offerer || table.hasOfferedDraw ? [resign] : [draw, resign];
}

export function OnlineActions({ table }: { table: OnlineTable }) {
  const { state } = table;
  const actions = !state ? [] : state.status === "finished" ? actionsAfter(table, state) : actionsDuring(table, state);
  return (
    <>
      <NewGameButton isPrimary={actions.length === 0} />
      {actions.map(({ name, run, isPrimary }) => (
        <Button key={name} look={isPrimary ? "primary" : undefined} onPress={run}>
          {name}
        </Button>
      ))}
    </>
  );
}
