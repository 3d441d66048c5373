// Following an invite, or a link for watching.
import { useSignal } from "@preact/signals";
import { attempt, showGame } from "../../app.js";
import { lastChoices, rememberChoices } from "../../game/choices.js";
import { gameById } from "../../game/library.js";
import { opposite } from "../../game/position.js";
import { findServer, Refusal, type ServerGame } from "../../online/api.js";
import { receive } from "../../online/games.js";
import { clearLink, valueIn } from "../../online/links.js";
import { invitedGame, join, mayHaveJoined, watch } from "../../online/seats.js";
import { isLiveClock, termsOf } from "../../online/terms.js";
import { COLOURS } from "../../wording.js";
import { CancelOr, Confirmation } from "./confirmation.js";
import { Dialog, showDialog } from "./dialog.js";
import { NameField, SmallPrint } from "./shared-choices.js";

function offerToWatch({ id }: ServerGame): void {
  const text = "Both seats are taken, but you can watch the game.";
  const watchIt = async () => showGame(await watch(id));
  clearLink();
  showDialog(<Confirmation title="This invite has been used" text={text} verb="Watch" onConfirm={watchIt} />);
}

async function takeSeat(game: ServerGame, invite: string, name: string): Promise<void> {
  try {
    showGame(await join(game.id, invite, name));
    clearLink();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "seat_taken")) throw error;
    offerToWatch(game);
  }
}

function Joining({ game, invite }: { game: ServerGame; invite: string }) {
  const name = useSignal(lastChoices().name);
  const side = game.players.first ? "second" : "first";

  function accept(): Promise<void> {
    rememberChoices({ name: name.value });
    return takeSeat(game, invite, name.value);
  }

  return (
    <Dialog title="You are invited" onSubmit={accept} onGone={clearLink} footer={<CancelOr verb="Join" />}>
      <p>
        <b dir="auto">{game.players[opposite(side)]?.name || "A friend"}</b> invites you to play {COLOURS[side]}.
      </p>
      <ul>
        {termsOf(game).map((term) => (
          <li>{term}</li>
        ))}
      </ul>
      <NameField name={name.value} onInput={(text) => (name.value = text)} />
      <SmallPrint isLive={isLiveClock(game.clock)} />
    </Dialog>
  );
}

/** Nothing is joined until the user agrees, so a program that previews the link takes no seat. */
export async function openInvite(invite: string): Promise<void> {
  const [game] = await Promise.all([invitedGame(invite), findServer()]);
  if (gameById(game.id)?.online?.token || game.status === "dropped") {
    clearLink();
    showGame(receive(game));
  } else if (mayHaveJoined(game.id)) {
    await takeSeat(game, invite, lastChoices().name);
  } else if (game.status === "waiting") {
    showDialog(<Joining key={game.id} game={game} invite={invite} />);
  } else {
    offerToWatch(game);
  }
}

/** Follows the link in the page's address, if there is one. It stays there if the network fails, for a reload. */
export function followLink(): void {
  const [invite, id] = [valueIn(location.hash, "invite"), valueIn(location.hash, "watch")];
  void attempt("Cannot open the link", async () => {
    try {
      if (invite) return await openInvite(invite);
      if (!id) return;
      showGame(await watch(id));
      clearLink();
    } catch (error) {
      if (error instanceof Refusal) clearLink();
      throw error;
    }
  });
}
