"""Format and run notebooks, and store their outputs: `python tools/refresh.py [NOTEBOOK ...]`.

Exercise cells are written afresh from the exercise bank. Timings and widget ids are dropped, so a
notebook that has not changed gives no diff. A widget is stored as its picture. Each other
language's notebook is made from the English one and the catalogues, and run too.
"""

import base64
import html
import io
import os
import subprocess
import sys
from pathlib import Path

import click
import nbformat
from nbclient import NotebookClient
from PIL import Image

from lessons_lib import exercise
from lessons_lib.exercises.cells import IMPORT, exercise_cells
from lessons_lib.files import write_whole
from lessons_lib.language import ENGLISH, in_language, languages
from lessons_lib.widgets.framework.asleep import INSIDE, LIVE
from lessons_lib.widgets.lessons.answers import BOARDS
from tools.translation import pages
from tools.translation.catalogues import translator

LARGE_PICTURE = 80_000  # characters
KEPT_METADATA = {"alt", "exercise", "name", "tags"}
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def write_exercises(notebook: nbformat.NotebookNode) -> None:
    """Give each exercise's two cells the text that the bank has for them."""
    for cell in notebook.cells:
        if "exercise" in cell.metadata:
            prompt, code = exercise_cells(exercise(cell.metadata.exercise))
            cell.source = code if cell.cell_type == "code" else prompt


def add_boards(notebook: nbformat.NotebookNode) -> None:
    """Put boxes to drag above the answer's cell of each exercise that has them."""
    for number, cell in reversed(list(enumerate(notebook.cells))):
        if cell.cell_type == "code" and (name := cell.metadata.get("exercise")) in BOARDS:
            call = f'll.widgets.answer_board("{name}")'
            if call not in notebook.cells[number - 1].source:
                alt = "Boxes to drag on a grid, and the answer that they give, written as code."
                notebook.cells.insert(number, nbformat.v4.new_code_cell(metadata={"alt": alt}))
                number += 1
            notebook.cells[number - 1].source = f"{IMPORT}\n\n{call}"


def in_256_colours(png: str) -> str:
    """A stored photograph at about a third of its size."""
    smaller = io.BytesIO()
    picture = Image.open(io.BytesIO(base64.b64decode(png)))
    picture.convert("RGB").quantize(256).save(smaller, "png", optimize=True)
    return base64.b64encode(smaller.getvalue()).decode()


def drop_what_varies(notebook: nbformat.NotebookNode) -> None:
    """Keep only what is the same from one run to the next."""
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {key: cell.metadata[key] for key in KEPT_METADATA & set(cell.metadata)}
        if "check" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if 'alt="A plot"' in data.get("text/html", ""):  # a plot inside a folded answer
                alt = f'alt="{html.escape(cell.metadata["alt"])}"'
                data["text/html"] = data["text/html"].replace('alt="A plot"', alt)
            data.pop(LIVE, None)
            output.get("metadata", {}).pop(INSIDE, None)
            if len(data.get("image/png", "")) > LARGE_PICTURE:
                data["image/png"] = in_256_colours(data["image/png"])


def run_and_store(notebook: nbformat.NotebookNode, path: Path) -> None:
    """Run a notebook in the folder where it belongs, and write it there."""
    where = {"metadata": {"path": path.parent}}
    client = NotebookClient(notebook, kernel_name="python3", resources=where, coalesce_streams=True)
    client.widget_registry.clear()  # as nbval does, leave what `interact` shows in the cell
    # As under the tests, no output speaks of this folder, since it is read in a workbook.
    client.execute(env=os.environ | {"PYTEST_VERSION": "refresh"})
    drop_what_varies(notebook)
    nbformat.write(notebook, path)


def refresh_english(path: Path) -> None:
    """Bring one of the source notebooks up to date."""
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
    notebook = nbformat.read(path, as_version=4)
    write_exercises(notebook)
    add_boards(notebook)
    run_and_store(notebook, path)


def translated(path: Path, language: str) -> nbformat.NotebookNode:
    """An English notebook in another language, before it is run."""
    notebook = pages.notebook(path, translator(language))
    with in_language(language):
        write_exercises(notebook)
    return notebook


def refresh_edition(paths: list[Path], language: str) -> None:
    """Make a language's notebooks from these English ones, and the files that go with them."""
    folder = pages.edition_folder(language)
    for name, content in pages.beside_the_notebooks(language).items():
        write_whole(folder / name, content)
    for path in paths:
        run_and_store(translated(path, language), folder / "chapters" / path.name)
    write_whole(folder / "docs/glossary.md", pages.edition_glossary(language).encode())


@click.command(help=__doc__)
@click.argument("notebooks", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--lang", type=click.Choice(languages()), help="Only this language.")
def main(notebooks: tuple[Path, ...], lang: str | None) -> None:
    paths = [pages.CHAPTERS / path.name for path in notebooks] or pages.NOTEBOOKS
    for language in [lang] if lang else languages():
        if language == ENGLISH:
            for path in paths:
                refresh_english(path)
        else:
            refresh_edition(paths, language)
        click.echo(f"Refreshed in {language}: {', '.join(path.stem for path in paths)}")


if __name__ == "__main__":
    main()
