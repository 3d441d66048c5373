import { current } from "../app.js";
import { showMenu } from "./dialogs/menu.js";

/** The comma and the full stop work on the board too, where the other keys move the focus. */
const STEPS: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ",": -1,
  ".": 1,
  Home: -Infinity,
  End: Infinity,
};

/** Handles the keys that work anywhere on the page. A button names its own key in `aria-keyshortcuts`. */
export function pressShortcut(event: KeyboardEvent): void {
  const { key, altKey, ctrlKey, metaKey, defaultPrevented } = event;
  if (altKey || ctrlKey || metaKey || defaultPrevented || document.querySelector("dialog[open]")) return;
  const plies = STEPS[key];
  const buttons = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")];
  const button = buttons.find((button) => button.getAttribute("aria-keyshortcuts") === key.toUpperCase());
  if (plies) current.value?.step(plies);
  else if (button) button.click();
  else if (key.toUpperCase() === "N") showMenu();
  else return;
  event.preventDefault();
}
