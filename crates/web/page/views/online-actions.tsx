// The row of buttons in an online game.
import { opposite } from "../game/position.js";
import type { ServerGame } from "../online/api.js";
import type { OnlineSession } from "../sessions/online.js";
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
const answers = (session: OnlineSession, what: "draw" | "rematch"): Action[] => [
  { name: "Decline", run: () => session.negotiate(what, "decline") },
  { name: "Accept", run: () => session.negotiate(what, "accept"), isPrimary: true },
];

function actionsAfter(session: OnlineSession, { rematch, rematch_offer: offerer }: ServerGame): Action[] {
  const { side } = session.game.value;
  if (rematch) return [{ name: "Next game", run: () => session.goToRematch(rematch), isPrimary: true }];
  if (!side) return [];
  if (!offerer) return [{ name: "Rematch", run: () => session.negotiate("rematch", "offer"), isPrimary: true }];
  if (offerer === side) return [{ name: "Withdraw offer", run: () => session.negotiate("rematch", "decline") }];
  return answers(session, "rematch");
}

function actionsDuring(session: OnlineSession, { status, moves, draw_offer: offerer }: ServerGame): Action[] {
  const { side, online } = session.game.value;
  const invite = online?.invite;
  const cancel = confirming("Call off", "Call off this game?", "Nobody will win or lose.", () => session.act("cancel"));
  if (!side || status === "dropped") return [];
  if (status === "waiting" && invite) {
    return [cancel, { name: "Invite", run: () => showDialog(<Invitation session={session} />), isPrimary: true }];
  }
  if (status === "waiting") return [{ name: "Stop looking", run: () => session.act("cancel") }];
  if (moves.length < 2) return [cancel];
  if (session.canClaim) return [{ name: "Claim the win", run: () => session.act("claim"), isPrimary: true }];
  if (offerer === opposite(side)) return answers(session, "draw");
  const draw = confirming("Offer draw", "Offer a draw?", "The offer stands until your opponent moves.", () =>
    session.negotiate("draw", "offer"),
  );
  const resign = confirming("Resign", "Resign this game?", "Your opponent will win.", () => session.act("resign"));
  return offerer || session.hasOfferedDraw ? [resign] : [draw, resign];
}

export function OnlineActions({ session }: { session: OnlineSession }) {
  const { state } = session;
  const actions = !state
    ? []
    : state.status === "finished"
      ? actionsAfter(session, state)
      : actionsDuring(session, state);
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
