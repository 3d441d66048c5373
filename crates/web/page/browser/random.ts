export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/** 128 random bits as hex. `crypto.randomUUID` is missing from pages that are served without HTTPS. */
export const randomId = () => Array.from({ length: 4 }, () => randomSeed().toString(16).padStart(8, "0")).join("");
