// Files in and out of the page.

export async function fetched(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response;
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

export function download(name: string, type: string, text: string): void {
  const href = `data:${type};charset=utf-8,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
