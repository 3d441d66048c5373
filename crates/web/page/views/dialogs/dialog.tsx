import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explained } from "../../wording.js";

export const openDialog = signal<VNode | undefined>(undefined);

export const showDialog = (dialog: VNode) => void (openDialog.value = dialog);

export const closeDialog = () => void (openDialog.value = undefined);

interface Props {
  title: string;
  /** What stands beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
  /** The buttons, which stay in sight while the rest scrolls. */
  footer: ComponentChildren;
  /** The dialog closes when this is done, unless it shows another. If it fails, the dialog says why. */
  onSubmit?: () => unknown;
  /** Hears that the dialog has gone, for whatever reason. */
  onGone?: () => void;
}

export function Dialog({ title, aside, children, footer, onSubmit, onGone }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const isBusy = useSignal(false);
  const complaint = useSignal("");

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input:checked")?.focus();
    return () => {
      // Closing it gives the focus back to whatever opened it.
      dialog?.close();
      onGone?.();
    };
  }, []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isBusy.value) return;
    const own = openDialog.value;
    isBusy.value = true;
    complaint.value = "";
    try {
      await onSubmit?.();
      if (openDialog.value === own) closeDialog();
    } catch (error) {
      complaint.value = explained(error);
    }
    isBusy.value = false;
  }

  return (
    <dialog ref={element} aria-labelledby="dialog-title" onClose={() => element.current?.isConnected && closeDialog()}>
      <form aria-busy={isBusy.value} onSubmit={submit} onInput={() => (complaint.value = "")}>
        <header>
          <h2 id="dialog-title" tabIndex={-1} autofocus>
            {title}
          </h2>
          {aside}
        </header>
        <div class="body">{children}</div>
        <p class="complaint" role="alert">
          {complaint.value}
        </p>
        <footer>{footer}</footer>
      </form>
    </dialog>
  );
}
