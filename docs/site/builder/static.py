"""The site's `_static` folder: the assets, and the code that makes the pages live."""

import json
import shutil
from importlib.metadata import files
from pathlib import Path

from lessons_lib.language import ENGLISH, LOCALES, _, current_language, languages
from lessons_lib.widgets import wire

from . import ROOT, SITE, write_text
from .assets import fingerprint, zip_files, zip_package
from .words import WORDS

PRACTICE = ROOT / "lessons_lib/exercises/practising"
THEMES = ["sphinx", "sphinx-book-theme", "pydata-sphinx-theme", "myst-nb", "sphinxcontrib-katex"]


def write_static(static: Path, assets: Path) -> None:
    """Folders are named after their content, so that no browser mixes two editions."""
    python = shutil.copytree(assets / "python", static / f"python-{assets.name}")
    shutil.copytree(assets / "katex", static / "katex")
    shutil.copy(SITE / "site.css", static)
    shutil.copy(PRACTICE / "form.css", static)
    shutil.copy(SITE / "icon.svg", static)
    write_text(static / "widget.css", wire.stylesheet())
    # The theme's icons are also in its font. Its script for them is 1.5 MB, and watches every drag.
    write_text(static / "scripts/fontawesome.js", "")
    _write_licences(static / "licences", assets)

    live = static / "live"
    live.mkdir()
    for script in (SITE / "live").glob("*.js"):
        shutil.copy(script, live)
    write_text(live / "mount.js", wire.javascript())
    shutil.copy(assets / "codemirror.js", live)
    shutil.copy(PRACTICE / "form.js", live)
    zip_package(SITE / "bridge", live / "bridge.zip")
    zip_package(ROOT / "lessons_lib", live / "lessons_lib.zip")
    size = sum(path.stat().st_size for path in [*python.iterdir(), *live.glob("*.zip")])
    scripts = sum(path.stat().st_size for path in python.glob("*.js"))
    settings = {"python": f"../{python.name}/", "bytes": size, "scripts": scripts}
    for language in set(languages()) - {ENGLISH}:  # only that language's pages fetch it
        zip_files(LOCALES.glob(f"{language}/library/*.mo"), ROOT, live / f"{language}.zip")
    write_text(live / "settings.js", f"export default {json.dumps(settings)};\n")
    live.rename(static / f"live-{fingerprint(sorted(live.iterdir()))}")


def write_edition_script(static: Path) -> None:
    """The current language, its words, and the address of its pages, for the scripts of `live/`."""
    edition = {"language": current_language(), "words": {id: _(WORDS[id]) for id in WORDS}}
    script = f"globalThis.edition = {json.dumps(edition, ensure_ascii=False)};\n"
    script += 'edition.address = new URL("..", document.currentScript.src).href;\n'
    write_text(static / "edition.js", script)


def _write_licences(licences: Path, assets: Path) -> None:
    shutil.copytree(assets / "licences", licences)
    shutil.copytree(SITE / "licences", licences, dirs_exist_ok=True)
    shutil.copy(ROOT / "LICENSE", licences / "book.txt")
    texts = [
        f"==== {name}\n\n{path.read_text(encoding='utf-8')}"
        for name in THEMES
        for path in files(name) or []
        if "LICENSE" in path.name
    ]
    write_text(licences / "theme.txt", "\n\n".join(texts))
