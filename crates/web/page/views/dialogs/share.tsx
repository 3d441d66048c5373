// The dialogs that hand out a link.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { server } from "../../online/api.js";
import { linkTo, spelled } from "../../online/links.js";
import type { Session } from "../../sessions/session.js";
import { duration } from "../../wording.js";
import { Button } from "../controls.js";
import { closeDialog, Dialog } from "./dialog.js";

function Sharing({ title, link, children }: { title: string; link: string; children: ComponentChildren }) {
  const isCopied = useSignal(false);
  const copy = () => navigator.clipboard.writeText(link).then(() => (isCopied.value = true), console.warn);
  const send = () => navigator.share({ url: link }).catch(console.warn);
  // Without HTTPS there is no clipboard, and few desktop browsers can share.
  const footer = (
    <>
      <Button>Done</Button>
      {"clipboard" in navigator && (
        <Button look={"share" in navigator ? undefined : "primary"} onPress={copy}>
          {isCopied.value ? "Copied" : "Copy link"}
        </Button>
      )}
      {"share" in navigator && (
        <Button look="primary" onPress={send}>
          Send
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={title} footer={footer}>
      <label class="field">
        <span>Link</span>
        <input id="link" type="text" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
      </label>
      {children}
    </Dialog>
  );
}

/** It closes by itself when the friend arrives. */
export function Invitation({ session }: { session: Session }) {
  const invite = session.game.value.online?.invite ?? "";
  useSignalEffect(() => void (session.game.value.online?.status !== "waiting" && closeDialog()));
  return (
    <Sharing title="Invite a friend" link={linkTo("invite", invite)}>
      <p>Or tell them this code, to type under New game, Online.</p>
      <p id="code">{spelled(invite)}</p>
      <p class="small-print">
        The first to use it takes the seat.
        {server.value && ` A game that nobody starts is dropped after ${duration(server.value.drop_after_seconds)}.`}
      </p>
    </Sharing>
  );
}

export const WatchLink = ({ id }: { id: string }) => (
  <Sharing title="Let others watch" link={linkTo("watch", id)}>
    <p class="small-print">Anyone with this link can follow the game. They cannot move.</p>
  </Sharing>
);
