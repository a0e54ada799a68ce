// The excerpts under Sphinx's search results, without what a reader does not see on the page.

// KaTeX writes a formula three times: as TeX, as MathML, and as pieces of HTML. MathML reads best.
const UNSEEN = ".katex-html, .katex annotation, .no-search, .onlyprint";

export function tidyExcerpts(search) {
  const { htmlToText } = search;
  search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(UNSEEN).forEach((element) => element.remove());
    for (const part of page.querySelectorAll("mfrac > mrow:has(> mo)")) part.prepend("("), part.append(")");
    for (const top of page.querySelectorAll("mfrac > :first-child")) top.after(" / ");
    const section = page.getElementById(anchor?.slice(1))?.closest("section"); // a term's own anchor is empty
    return htmlToText(page.documentElement.outerHTML, section && `#${CSS.escape(section.id)}`);
  };
}
