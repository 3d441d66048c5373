// The controls that every part of the page is made of.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface ButtonProps {
  children: ComponentChildren;
  onPress?: () => unknown;
  look?: "primary" | "quiet" | "icon";
  /** Its name, if what it shows is not one. */
  label?: string;
  shortcut?: string;
  isDisabled?: boolean;
}

/** Without `onPress` it submits its form. It never loses the keyboard's focus, even if it is disabled or goes away. */
export function Button({ children, onPress, look, label, shortcut, isDisabled }: ButtonProps) {
  const element = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const button = element.current;
    return () => void (button?.matches(":focus-visible") && setTimeout(recoverFocus));
  }, []);

  function press(event: MouseEvent): void {
    if (isDisabled) event.preventDefault();
    else onPress?.();
  }

  return (
    <button
      ref={element}
      type={onPress ? "button" : "submit"}
      class={look}
      aria-label={label}
      title={label}
      aria-keyshortcuts={shortcut}
      aria-disabled={isDisabled}
      onClick={press}
    >
      {children}
    </button>
  );
}

function recoverFocus(): void {
  const scope = document.querySelector("dialog[open] footer") ?? document.getElementById("actions");
  if (document.activeElement === document.body) scope?.querySelector("button")?.focus();
}

interface FileButtonProps {
  id: string;
  children: ComponentChildren;
  multiple?: boolean;
  onFiles(files: File[]): unknown;
}

export function FileButton({ id, children, multiple, onFiles }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);

  function take({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const files = [...(currentTarget.files ?? [])];
    // Otherwise choosing the same file again, once it is mended, would go unnoticed.
    currentTarget.value = "";
    if (files.length > 0) onFiles(files);
  }

  return (
    <>
      <Button look="quiet" onPress={() => input.current?.click()}>
        {children}
      </Button>
      <input ref={input} id={id} type="file" multiple={multiple} hidden onChange={take} />
    </>
  );
}

interface ChoiceProps<Value> {
  legend: string;
  /** In rows. */
  options: (readonly [Value, ComponentChildren])[][];
  value: Value;
  onChoose(value: Value): void;
}

export function Choice<Value extends string>({ legend, options, value, onChoose }: ChoiceProps<Value>) {
  const option = ([own, label]: readonly [Value, ComponentChildren]) => (
    <label key={own}>
      <input type="radio" name={legend} checked={own === value} onChange={() => onChoose(own)} />
      {label}
    </label>
  );
  return (
    <fieldset>
      <legend>{legend}</legend>
      {options.map((row) => row.length > 0 && <div class="choices">{row.map(option)}</div>)}
    </fieldset>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
}

export function TextField({
  label,
  value,
  onInput,
  ...rest
}: FieldProps & { maxLength?: number; placeholder?: string }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        value={value}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => onInput(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}

export function Select({ label, value, onInput, options }: FieldProps & { options: (readonly [string, string])[] }) {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onInput(event.currentTarget.value)}>
        {options.map(([own, text]) => (
          <option value={own}>{text}</option>
        ))}
      </select>
    </label>
  );
}
