import { Button } from "../controls.js";
import { closeDialog, Dialog } from "./dialog.js";

/** The footer of a dialog that asks for something to be done. */
export const CancelOr = ({ verb }: { verb: string }) => (
  <>
    <Button onPress={closeDialog}>Cancel</Button>
    <Button look="primary">{verb}</Button>
  </>
);

interface Props {
  title: string;
  text: string;
  verb: string;
  onConfirm(): unknown;
}

export const Confirmation = ({ title, text, verb, onConfirm }: Props) => (
  <Dialog title={title} onSubmit={onConfirm} footer={<CancelOr verb={verb} />}>
    <p>{text}</p>
  </Dialog>
);
