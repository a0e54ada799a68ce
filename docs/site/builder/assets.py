"""Pyodide, NumPy, KaTeX and CodeMirror: fetched once by npm and uv, and checked by their hashes."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from click import ClickException

from . import ROOT, SITE, write_text

CACHE = ROOT / ".site_cache"
PINS = [SITE / n for n in ("package.json", "package-lock.json", "wheels.txt", "codemirror.js")]
PYODIDE_PLATFORM = ["--python-version=3.14", "--python-platform=wasm32-pyemscripten_2026_0"]
NOT_FOR_A_BROWSER = {"tests", "f2py", "include", "__pycache__", "cli", "classroom", "report"}


def fetch_assets() -> Path:
    """A folder with `python/`, `katex/`, `licences/`, `katex.min.js` and `codemirror.js`."""
    npm = shutil.which("npm")
    if npm is None or shutil.which("node") is None:
        raise ClickException(
            "Building the web edition needs npm and Node.js, for Pyodide and KaTeX. "
            "Install Node.js 20 or later, which includes npm, and run this again."
        )
    assets = CACHE / fingerprint([*PINS, Path(__file__)])
    if not assets.is_dir():
        CACHE.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=CACHE) as folder:
            _download(npm, Path(folder))
            _arrange(Path(folder), Path(folder, "assets"))
            if not assets.is_dir():  # another build may have been quicker
                Path(folder, "assets").rename(assets)
    return assets


def fingerprint(paths: Iterable[Path]) -> str:
    """A short name that changes when any of these files does."""
    return sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def zip_package(package: Path, archive: Path) -> None:
    """Pack what a browser needs of a Python package."""
    code = (path for path in package.rglob("*") if path.suffix in (".py", ".so"))
    wanted = (path for path in code if not NOT_FOR_A_BROWSER & set(path.relative_to(package).parts))
    zip_files(wanted, package.parent, archive)


def zip_files(paths: Iterable[Path], root: Path, archive: Path) -> None:
    """Pack files under their names within `root`. The same files give the same bytes."""
    with ZipFile(archive, "w") as packed:
        for path in sorted(paths):
            name = path.relative_to(root).as_posix()
            packed.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)


def _download(npm: str, folder: Path) -> None:
    uv = os.environ.get("UV") or shutil.which("uv")
    if uv is None:
        raise ClickException("Building the web edition needs uv, to fetch NumPy for the browser.")
    print("Fetching Pyodide, NumPy, KaTeX and CodeMirror. Later builds reuse them.", flush=True)
    for pin in PINS:
        shutil.copy(pin, folder)
    wheels = ["--requirement=wheels.txt", "--require-hashes", "--only-binary=:all:"]
    wheels += ["--target=wheels", f"--python={sys.executable}", *PYODIDE_PLATFORM]
    bundle = ["node", "node_modules/esbuild-wasm/bin/esbuild", "codemirror.js", "--bundle"]
    bundle += ["--minify", "--format=esm", "--outfile=bundle.js", "--metafile=bundled.json"]
    install = [npm, "ci", "--ignore-scripts", "--no-audit"]
    for command in (install, bundle, [uv, "pip", "install", *wheels]):
        done = subprocess.run(command, cwd=folder, capture_output=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise ClickException(f"{Path(command[0]).stem} could not fetch the assets:\n{said}")


def _arrange(folder: Path, assets: Path) -> None:
    pyodide, katex = folder / "node_modules/pyodide", folder / "node_modules/katex"
    for name in ("python", "katex/fonts", "licences", "reveal"):
        (assets / name).mkdir(parents=True)

    for name in ("pyodide.mjs", "pyodide.asm.mjs", "python_stdlib.zip"):
        # Not every host knows that .mjs is JavaScript, and a browser needs the right type.
        shutil.copy(pyodide / name, assets / "python" / name.replace(".mjs", ".js"))
    # Not every host compresses. Some take a name in .gz as a reason to unpack it on the way.
    wasm = gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes(), mtime=0)
    (assets / "python/pyodide.asm.wasm.bin").write_bytes(wasm)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    write_text(assets / "python/pyodide-lock.json", json.dumps(lock))
    zip_package(folder / "wheels/numpy", assets / "python/numpy.zip")

    shutil.copy(katex / "dist/katex.min.js", assets)
    shutil.copy(katex / "dist/katex.min.css", assets / "katex")
    for font in katex.glob("dist/fonts/*.woff2"):
        shutil.copy(font, assets / "katex/fonts")

    reveal = folder / "node_modules/reveal.js"
    for name in ("reveal.js", "reveal.css", "plugin/notes.js"):
        shutil.copy(reveal / "dist" / name, assets / "reveal")
    shutil.copy(reveal / "LICENSE", assets / "licences/reveal.txt")

    shutil.copy(folder / "bundle.js", assets / "codemirror.js")
    bundled = (folder / "bundled.json").read_text(encoding="utf-8")
    packages = sorted(set(re.findall(r'"node_modules/((?:@[\w-]+/)?[\w-]+)/', bundled)))
    notices = [
        f"==== {name}\n\n".encode() + (folder / "node_modules" / name / "LICENSE").read_bytes()
        for name in packages
    ]
    (assets / "licences/codemirror.txt").write_bytes(b"\n\n".join(notices))

    shutil.copy(katex / "LICENSE", assets / "licences/katex.txt")
    (licences,) = folder.glob("wheels/numpy-*.dist-info/licenses")
    texts = [
        f"==== {path.relative_to(licences).as_posix()}\n\n".encode() + path.read_bytes()
        for path in sorted(licences.rglob("*"))
        if path.is_file()
    ]
    (assets / "licences/numpy.txt").write_bytes(b"\n\n".join(texts))
