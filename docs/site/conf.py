"""Sphinx's settings. The build copies this file into the folder where it has gathered the pages."""

import json
import re
import socket
import time
from pathlib import Path
from subprocess import PIPE, Popen

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinx.util import logging
from sphinxcontrib import katex

edition = json.loads(Path(__file__).with_name("edition.json").read_bytes())
project = html_title = edition["title"]
language = edition["locale"]
html_search_language = "en"  # `EnglishWithChinese`, below
extensions = ["myst_nb", "sphinxcontrib.katex"]
include_patterns = ["*.md", "chapters/*.ipynb", "chapters/data/*/*.md", "docs/*.md", "reference/*"]
highlight_language = "none"
smartquotes = False  # it would turn --json into a dash
python_maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"

myst_enable_extensions = ["colon_fence", "dollarmath", "html_image", "strikethrough", "tasklist"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
myst_url_schemes = ["http", "https", "mailto", "site"]  # the last leads to another language
nb_execution_mode = "off"
nb_merge_streams = True

katex_prerender = True
katex_css_path = "katex/katex.min.css"
katex.KATEX_DEFAULT_OPTIONS["throwOnError"] = True
katex.STARTUP_TIMEOUT = katex.RENDER_TIMEOUT = 60  # seconds, for a busy machine

(live,) = Path(__file__).parent.glob("_static/live-*")
html_theme = "sphinx_book_theme"
html_static_path = ["_static"]
html_extra_path = ["_extra"]  # the slides
html_favicon = "_static/icon.svg"
html_css_files = ["widget.css", "form.css", "site.css"]
html_js_files = ["edition.js", (f"{live.name}/page.js", {"type": "module"})]
html_copy_source = html_show_copyright = html_domain_indices = html_use_index = False
html_context = {"default_mode": "auto"}
html_theme_options = {
    "back_to_top_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
    "navigation_with_keys": False,  # the arrow keys belong to the widgets
    "pygments_light_style": "github-light-high-contrast",
    "pygments_dark_style": "github-dark-high-contrast",
    "use_download_button": False,
    "use_fullscreen_button": False,
}


def start_katex(folder: Path, timeout: float) -> tuple[Popen[bytes], socket.socket]:
    """Start KaTeX's server. The extension's own way can connect before the server listens."""
    address, deadline = folder / "katex.sock", time.monotonic() + timeout
    process = Popen(katex.KaTeXServer.build_command(socket=address), stdin=PIPE, stdout=PIPE)
    while process.poll() is None and time.monotonic() < deadline:
        connection = socket.socket(socket.AF_UNIX)
        if connection.connect_ex(str(address)) == 0:
            return process, connection
        connection.close()
        time.sleep(0.01)
    process.kill()
    raise RuntimeError("Node.js did not start KaTeX.")


def allow_breaks(app: Sphinx, doctree: nodes.document) -> None:
    """Formulas that stand side by side may go on separate lines. None is broken inside."""
    for node in doctree.findall(nodes.math_block):
        whole = "\\begin" in node.astext()
        parts = [node.astext()] if whole else re.split(r"(?:\\qquad\s*)+", node.astext())
        node[:] = [nodes.Text(r"\qquad\allowbreak".join(f"{{{part} }}" for part in parts))]


def name_sections(app: Sphinx, doctree: nodes.document) -> None:
    """A section's link is its English title in every language, so one link serves them all."""
    ids = edition["section_ids"].get(app.env.docname, [])
    for section, own in zip(doctree.findall(nodes.section), ids):
        section["ids"] = [own, *(other for other in section["ids"] if other not in ids)]


def check_maths(app: Sphinx, doctree: nodes.document) -> None:
    """Name the page of a formula that KaTeX cannot set, and show it as it was typed."""
    for node in list(doctree.findall(lambda n: isinstance(n, nodes.math | nodes.math_block))):
        try:
            katex.render_latex(node.astext(), {"displayMode": isinstance(node, nodes.math_block)})
        except katex.KaTeXError as error:
            logging.getLogger(__name__).warning("%s", error, location=node)
            node.replace_self(nodes.literal(text=node.astext()))


class EnglishWithChinese(SearchEnglish):
    """Chinese has no spaces between its words, so each character and each pair is indexed."""

    def split(self, input: str) -> list[str]:
        pieces = re.split(r"([\u4e00-\u9fff]+)", input)
        parts = [run[i : i + n] for run in pieces[1::2] for i in range(len(run)) for n in (1, 2)]
        return super().split(" ".join(pieces[::2])) + parts


def setup(app: Sphinx) -> None:
    """Sphinx calls this, as it does for an extension."""
    katex.KaTeXServer.start_server_process = staticmethod(start_katex)  # not used on Windows
    app.add_search_language(EnglishWithChinese)
    app.connect("doctree-read", name_sections, priority=100)  # before the contents are listed
    app.connect("doctree-read", allow_breaks)
    app.connect("doctree-read", check_maths)
