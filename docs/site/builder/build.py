"""Gather the sources in a temporary folder, run Sphinx there, and publish the result."""

import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException, echo
from nbformat import NotebookNode

from lessons_lib.language import ENGLISH, current_language, in_language, languages

from . import ROOT, SITE, editions
from .assets import fetch_assets
from .contents import write_front_page
from .download import NAME, offer_download, write_zip
from .extras import write_sample_report, write_sources
from .glossary import link_glossary
from .notebooks import adapt_notebooks, english_notebooks, write_notebooks
from .publish import publish, written_before
from .reference import write_reference
from .slides import write_decks
from .static import write_edition_script, write_static

# Pages come from the first two. A link to any other of these files offers it as a download.
LINKABLE = ["chapters", "docs", "figures", "lessons_lib", "benchmarks", "tests", "tools"]
UNWANTED = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "_static", "_images")


def build(out: Path) -> None:
    """Build the site into `out`, which is not touched unless the build succeeds."""
    written_before(out)  # if this fails, let it fail before the slow part
    assets = fetch_assets()
    with TemporaryDirectory() as name, ExitStack() as running:
        folder, notebooks, sphinxes = Path(name), english_notebooks(), []
        write_static(folder / "static", assets)
        if not write_zip(ROOT, folder / f"{NAME}.zip"):
            echo("This is neither a Git clone nor the site's download, so the site offers no zip.")
        built = {language: folder / language / "html" for language in languages()}
        for language, html in built.items():  # Sphinx works on one while the next is gathered
            source = html.with_name("source")
            with in_language(language):
                _gather(source, notebooks, folder, assets)
            command = [sys.executable, "-m", "sphinx", str(source), str(html), "--fail-on-warning"]
            command += ["--quiet", "--doctree-dir", str(html.with_name("doctrees"))]
            command += ["--define", f"katex_js_path={assets / 'katex.min.js'}"]
            sphinxes.append(running.enter_context(subprocess.Popen(command)))
        if any(sphinx.wait() for sphinx in sphinxes):
            raise ClickException(f"Sphinx reported the problems above. {out} was left as it was.")
        site = built.pop(ENGLISH)
        editions.join(site, built)
        (site / ".nojekyll").touch()  # or GitHub Pages would drop the folders that begin with _
        publish(site, out)


def _gather(source: Path, notebooks: dict[str, NotebookNode], shared: Path, assets: Path) -> None:
    """Write the Sphinx project of the current language."""
    _copy_sources(source)
    shutil.copytree(shared / "static", source / "_static")
    write_edition_script(source / "_static")
    write_notebooks(source / "chapters", notebooks)
    if current_language() == ENGLISH:
        write_reference(source / "reference")
        write_sources(source)
        write_sample_report(source / "_extra/sample-report.html")
    else:
        editions.translate_pages(source)
    offer_download(source, shared / f"{NAME}.zip")
    link_glossary(source, notebooks)
    adapt_notebooks(source / "chapters")
    write_front_page(source)
    write_decks(source, assets)
    editions.link_out(source)
    editions.write_settings(source, notebooks)


def _copy_sources(source: Path) -> None:
    shutil.copytree(SITE / "pages", source)
    for name in LINKABLE:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=UNWANTED)
    for path in [SITE / "conf.py", ROOT / "LICENSE", *ROOT.glob("*.md"), *ROOT.glob("*.yml")]:
        if not path.match("README.*.md"):
            shutil.copy(path, source)
