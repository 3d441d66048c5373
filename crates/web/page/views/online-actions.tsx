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

function actionsAfter(table: OnlineTable, { rematch, rematch_offer: offerer }: ServerGame): Action[] {
  const { side } = table.game.value;
  const answer = (action: "offer" | "accept" | "decline") => () => table.negotiate("rematch", action);
  if (rematch) return [{ name: "Next game", run: () => table.goToRematch(rematch), isPrimary: true }];
  if (!side) return [];
  if (!offerer) return [{ name: "Rematch", run: answer("offer"), isPrimary: true }];
  if (offerer === side) return [{ name: "Withdraw offer", run: answer("decline") }];
  return [
    { name: "Decline", run: answer("decline") },
    { name: "Accept", run: answer("accept"), isPrimary: true },
  ];
}

function actionsDuring(table: OnlineTable, { status, moves, draw_offer: offerer }: ServerGame): Action[] {
  const { side, online } = table.game.value;
  const invite = online?.invite;
  const cancel = { name: "Cancel game", run: () => table.act("cancel") };
  const answer = (action: "offer" | "accept" | "decline") => () => table.negotiate("draw", action);
  if (!side || status === "dropped") return [];
  if (status === "waiting" && invite) {
    return [cancel, { name: "Invite", run: () => showDialog(<Invitation table={table} />), isPrimary: true }];
  }
  if (moves.length < 2) return [cancel];
  if (table.canClaim) return [{ name: "Claim the win", run: () => table.act("claim"), isPrimary: true }];
  if (offerer === opposite(side)) {
    return [
      { name: "Decline", run: answer("decline") },
      { name: "Accept", run: answer("accept"), isPrimary: true },
    ];
  }
  const confirming = (name: string, title: string, text: string, run: () => unknown) => ({
    name,
    run: () => showDialog(<Confirmation title={title} text={text} verb={name} onConfirm={run} />),
  });
  const draw = confirming(
    "Offer draw",
    "Offer a draw?",
    "The offer stands until your opponent moves.",
    answer("offer"),
  );
  const resign = confirming("Resign", "Resign this game?", "Your opponent will win.", () => table.act("resign"));
  return offerer ? [resign] : [draw, resign];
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
