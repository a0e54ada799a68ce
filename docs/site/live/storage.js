// What this browser remembers for the reader. A change of format needs a new version in the key.

export const key = (kind, name) => `from-jaccard-to-map:v1:${kind}:${name}`;

/** The stored text, or null. A browser may forbid storage altogether. */
export function recall(kind, name) {
  try {
    return localStorage.getItem(key(kind, name));
  } catch {
    return null;
  }
}

/** Returns whether the text was stored. Storing null forgets it. */
export function remember(kind, name, text) {
  try {
    if (text === null) localStorage.removeItem(key(kind, name));
    else localStorage.setItem(key(kind, name), text);
    return true;
  } catch {
    return false;
  }
}
