// The menu's part that loads the user's export.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { exportInUse, switchExport } from "../../ai/engine.js";
import { builtInExport, chosenExport, type Export } from "../../ai/exports.js";
import { explained } from "../../wording.js";
import { classes } from "../classes.js";
import { Button, FileButton } from "../controls.js";

const INTRODUCTION = "To play your own weights, choose the files that “loa export” wrote. They stay on this device.";

async function load(reading: Promise<Export>): Promise<{ text: string; isError: boolean }> {
  try {
    const files = await reading;
    const { outdatedLevels, isStored } = await switchExport(files);
    const name = files.name ?? "the built-in AI";
    if (!isStored) {
      const text = `The browser’s storage is full or blocked, so you can play ${name} only until the page closes.`;
      return { text, isError: true };
    }
    if (outdatedLevels.length > 0) {
      const text =
        `Loaded ${name}, but these levels were calibrated for other weights or another version, so their strength is ` +
        `unknown: ${outdatedLevels.join(", ")}.\nChoose both files from one folder, or run “loa export” again.`;
      return { text, isError: true };
    }
    return { text: `Loaded ${name}, with ${files.levels ? "its levels" : "the standard levels"}.`, isError: false };
  } catch (error) {
    return { text: `The AI is unchanged. ${explained(error)}`, isError: true };
  }
}

export function OwnAi() {
  const { name } = exportInUse.value;
  const message = useSignal<{ text: string; isError: boolean } | undefined>(undefined);
  const paragraph = useRef<HTMLParagraphElement>(null);
  const use = async (reading: Promise<Export>) => (message.value = await load(reading));
  useLayoutEffect(
    () => void (message.value && paragraph.current?.scrollIntoView({ block: "nearest" })),
    [message.value],
  );
  return (
    <fieldset>
      <legend>AI</legend>
      <div class="source">
        <span>{name ?? "Built-in"}</span>
        {name !== undefined && (
          <Button look="quiet" onPress={() => use(builtInExport())}>
            Use built-in
          </Button>
        )}
        <FileButton id="export-files" multiple onFiles={(files) => use(chosenExport(files))}>
          Load your own
        </FileButton>
      </div>
      <p
        id="export-message"
        ref={paragraph}
        role="alert"
        class={classes({ "small-print": true, error: message.value?.isError ?? false })}
      >
        {message.value?.text ?? INTRODUCTION}
      </p>
    </fieldset>
  );
}
