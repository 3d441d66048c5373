/** The element of index.html that has this id. */
export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** A new element. Strings among its children stay text. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Makes a button open a file input's picker, and hands over the files that the user chooses. */
export function onFiles(buttonId: string, inputId: string, take: (files: File[]) => Promise<void>): void {
  const input = byId(inputId, HTMLInputElement);
  byId(buttonId, HTMLButtonElement).onclick = () => input.click();
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again, once it is mended, would go unnoticed.
    input.value = "";
    if (files.length > 0) void take(files);
  };
}

/** A file's text, in UTF-8 or whatever its byte order mark names. */
export function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("it cannot be read", { cause: reader.error }));
    reader.readAsText(file);
  });
}
