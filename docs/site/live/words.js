// The words that a page shows. They are in builder/words.py, so that the build can translate them.

import settings from "./settings.js";

/** The sentence with this id, with its {placeholders} filled in. */
export const say = (id, values = {}) => settings.words[id].replace(/\{(\w+)\}/g, (_, name) => values[name]);
