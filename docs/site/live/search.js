// Sphinx's search: Chinese queries, and excerpts without what a reader does not see on the page.

// KaTeX writes a formula three times: as TeX, as MathML, and as pieces of HTML. MathML reads best.
const UNSEEN = ".katex-html, .katex annotation, .no-search, .onlyprint";

const CHINESE = /[\u4e00-\u9fff]+/g;

/** The index holds Chinese as single characters and pairs. A page must have all the pairs of a word. */
const pairs = (word) => [...word].slice(0, Math.max(word.length - 1, 1)).map((_, i) => word.slice(i, i + 2));

export function searchChinese(search) {
  const { _parseQuery, performTermsSearch } = search;
  search._parseQuery = (query) => _parseQuery(query.replace(CHINESE, " $& ").replace(/\s+/g, " ").trim());
  search.performTermsSearch = (terms, excluded) => {
    const [chinese, others] = [true, false].map((is) => [...terms].filter((term) => Boolean(term.match(CHINESE)) === is));
    // One at a time, since Sphinx takes a term of two characters to be optional.
    const groups = [others, ...chinese.flatMap(pairs).map((pair) => [pair])].filter((group) => group.length);
    const [first = [], ...rest] = groups.map((group) => performTermsSearch(new Set(group), excluded));
    return first.filter(([page]) => rest.every((results) => results.some(([other]) => other === page)));
  };
}

export function tidyExcerpts(search) {
  const { htmlToText } = search;
  search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(UNSEEN).forEach((element) => element.remove());
    for (const part of page.querySelectorAll("mfrac > mrow:has(> mo)")) part.prepend("("), part.append(")");
    for (const top of page.querySelectorAll("mfrac > :first-child")) top.after(" / ");
    for (const cell of page.querySelectorAll("th, td")) cell.append(" "); // or a row reads as one number
    const section = page.getElementById(anchor?.slice(1))?.closest("section"); // a term's own anchor is empty
    return htmlToText(page.documentElement.outerHTML, section && `#${CSS.escape(section.id)}`);
  };
}
