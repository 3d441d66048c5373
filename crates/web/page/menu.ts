import type { EngineWorker, Side } from "../package/index.js";
import { byId, create, onFiles } from "./dom.js";
import { builtInExport, chosenExport, engineOf, type Export } from "./exports.js";
import type { Players } from "./session.js";
import { storeExport } from "./storage.js";
import { capitalised, explained } from "./wording.js";

/** The value of Pass & Play among the levels, whose names are never empty. */
const NO_LEVEL = "";

interface Listener {
  play(players: Players, start: string): void;
  useEngine(engine: EngineWorker): void;
}

/** The dialog that starts a game and loads the user's export. */
export class Menu {
  readonly #dialog = byId("menu", HTMLDialogElement);
  readonly #form = this.#dialog.firstElementChild as HTMLFormElement;
  readonly #message = byId("export-message", HTMLElement);

  constructor(private readonly listener: Listener) {
    this.#form.onchange = () => this.#greyOutSides();
    this.#form.onsubmit = () => {
      const players = { level: this.#chosen("level") || null, side: this.#chosen("side") as Side };
      listener.play(players, this.#chosen("start"));
    };
    byId("cancel", HTMLButtonElement).onclick = () => this.#dialog.close();
    byId("forget-export", HTMLButtonElement).onclick = () => void this.#load(builtInExport());
    onFiles("load-export", "export-files", (files) => this.#load(chosenExport(files)));
  }

  open({ level, side }: Players): void {
    this.#choose("level", level ?? NO_LEVEL);
    this.#choose("side", side);
    this.#say("To play your own weights, choose the files that “loa export” wrote. They stay on this device.");
    this.#dialog.showModal();
    this.#form.querySelector<HTMLElement>(":checked")?.focus();
  }

  /** Offers the levels of an export. */
  offer({ name }: Export, levels: readonly string[]): void {
    const choices = [...levels, NO_LEVEL].map((value) => {
      const radio = create("input", { type: "radio", name: "level", value });
      return create("label", {}, radio, capitalised(value) || "Pass & Play");
    });
    const chosen = this.#chosen("level");
    byId("opponents", HTMLElement).replaceChildren(...choices);
    this.#choose("level", levels.includes(chosen) ? chosen : levels[0]);
    byId("ai-name", HTMLElement).textContent = name ?? "Built-in";
    byId("forget-export", HTMLElement).hidden = name === undefined;
  }

  async #load(reading: Promise<Export>): Promise<void> {
    try {
      const files = await reading;
      const engine = await engineOf(files);
      this.offer(files, engine.levels);
      this.listener.useEngine(engine);
      await storeExport(files.name === undefined ? undefined : files);
      const levels = files.levels === undefined ? "the standard levels" : "its levels";
      this.#say(`Loaded ${files.name ?? "the built-in AI"}, with ${levels}.`);
    } catch (error) {
      this.#say(`The AI is unchanged. ${explained(error)}`, "error");
      this.#message.scrollIntoView({ block: "nearest" });
    }
  }

  #say(text: string, className = ""): void {
    Object.assign(this.#message, { textContent: text, className });
  }

  #chosen(name: string): string {
    return this.#form.querySelector<HTMLInputElement>(`[name=${name}]:checked`)?.value ?? "";
  }

  #choose(name: string, value: string): void {
    for (const radio of this.#form.querySelectorAll<HTMLInputElement>(`[name=${name}]`)) {
      radio.checked = radio.value === value;
    }
    this.#greyOutSides();
  }

  #greyOutSides(): void {
    byId("sides", HTMLFieldSetElement).disabled = this.#chosen("level") === NO_LEVEL;
  }
}
