// What the page keeps between visits. A browser may refuse to store anything, and the game works all the same.

/** The page's folder is part of every key, so that two copies of the page on one site share nothing. */
const FOLDER = new URL(".", location.href).pathname;

/** Values as JSON, under names that start with a prefix. */
class Store {
  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    private readonly prefix: string,
  ) {}

  read<T>(name: string): T | undefined {
    try {
      return (JSON.parse(window[this.area].getItem(this.prefix + name) ?? "null") as T | null) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Stores a value, or removes it if it is undefined. It returns whether the browser allowed that. */
  write(name: string, value: unknown): boolean {
    try {
      if (value === undefined) window[this.area].removeItem(this.prefix + name);
      else window[this.area].setItem(this.prefix + name, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  names(): string[] {
    try {
      return Object.keys(window[this.area]).flatMap((key) => this.#nameOf(key) ?? []);
    } catch {
      return [];
    }
  }

  /** Hears the name of each value that another tab changes. */
  onChange(listener: (name: string) => void): void {
    addEventListener("storage", ({ key }) => {
      const name = this.#nameOf(key ?? "");
      if (name) listener(name);
    });
  }

  #nameOf(key: string): string | undefined {
    return key.startsWith(this.prefix) ? key.slice(this.prefix.length) : undefined;
  }
}

// The number is the version of what is stored.
export const FIRST_VERSION = `loa 1 ${FOLDER}`;
export const firstVersionStore = new Store("localStorage", FIRST_VERSION);
export const gameStore = new Store("localStorage", `loa 2 ${FOLDER} game `);
export const deviceStore = new Store("localStorage", `loa 2 ${FOLDER} `);
export const tabStore = new Store("sessionStorage", `loa 2 ${FOLDER} `);
