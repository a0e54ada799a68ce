// The words that a page shows. The build writes them into edition.js, from builder/words.py.

/** The sentence with this id, with its {placeholders} filled in. */
export const say = (id, values = {}) => edition.words[id].replace(/\{(\w+)\}/g, (_, name) => values[name]);
