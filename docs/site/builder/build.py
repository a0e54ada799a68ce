"""Gather the sources in a temporary folder, run Sphinx there, and publish the result."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException

from . import ROOT, SITE
from .assets import fetch_assets
from .contents import write_front_page
from .download import offer_download
from .extras import write_sample_report, write_sources
from .glossary import link_glossary
from .notebooks import adapt_notebooks
from .publish import publish, written_before
from .reference import write_reference
from .slides import write_decks
from .static import write_static

# Pages come from the first two. A link to any other of these files offers it as a download.
LINKABLE = ["chapters", "docs", "figures", "lessons_lib", "benchmarks", "tests", "tools"]
UNWANTED = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "_static", "_images")


def build(out: Path) -> None:
    """Build the site into `out`, which is not touched unless the build succeeds."""
    written_before(out)  # if this fails, let it fail before the slow part
    assets = fetch_assets()
    with TemporaryDirectory() as folder:
        source, html = Path(folder, "source"), Path(folder, "html")
        _copy_sources(source)
        offer_download(source)
        link_glossary(source)
        adapt_notebooks(source / "chapters")
        write_reference(source / "reference")
        write_sources(source)
        write_sample_report(source / "_extra/sample-report.html")
        write_front_page(source)
        write_static(source / "_static", assets)
        write_decks(source, assets)

        command = [sys.executable, "-m", "sphinx", str(source), str(html), "--fail-on-warning"]
        command += ["--quiet", "--doctree-dir", str(Path(folder, "doctrees"))]
        command += ["--define", f"katex_js_path={assets / 'katex.min.js'}"]
        if subprocess.run(command).returncode:
            raise ClickException(f"Sphinx reported the problems above. {out} was left as it was.")
        (html / ".nojekyll").touch()  # or GitHub Pages would drop the folders that begin with _
        publish(html, out)


def _copy_sources(source: Path) -> None:
    shutil.copytree(SITE / "pages", source)
    for name in LINKABLE:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=UNWANTED)
    for path in [SITE / "conf.py", ROOT / "LICENSE", *ROOT.glob("*.md"), *ROOT.glob("*.yml")]:
        shutil.copy(path, source)
