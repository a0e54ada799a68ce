"""Updates of a first-edition workbook.

first_edition.json holds the released chapter 6 without its outputs, a manifest and progress.
"""

import itertools
import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import lessons_lib as ll
from lessons_lib.errors import InputError
from lessons_lib.workbook import MANIFEST, Changes, copy_book
from lessons_lib.workbook.chapter import digest
from lessons_lib.workbook.update import EARLIER
from tests.support.learners import contents

FIRST = json.loads(Path(__file__).with_name("first_edition.json").read_bytes())
SIX, DATA = "chapters/06_map.ipynb", "chapters/data/boxes.json"
BESIDE, KEPT = "chapters/06_map.new-1.ipynb", f"{EARLIER}/06_map.yours-1.ipynb"
PROGRESS = "chapters/.lessons-progress.json"
ENVELOPE = "def envelope(p):\n    return [best(p[i:]) for i in range(len(p))]"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def read(path):
    return nbformat.read(path, as_version=4)


def place_of(notebook, exercise):
    cells = enumerate(notebook.cells)
    return max(i for i, cell in cells if cell.metadata.get("exercise") == exercise)


def answer(path, exercise, code, above=(), below=()):
    notebook = read(path)
    at = place_of(notebook, exercise)
    check = f'll.exercise("{exercise}").check({ll.exercise(exercise).variable})'
    notebook.cells[at].source = f"{code}\n\n{check}"
    notebook.cells[at : at + 1] = [*above, notebook.cells[at], *below]
    write(path, notebook)


def passed(path):
    """Run the imports, and all that was carried. Gives the exercises that pass."""
    notebook, names, solved = read(path), {}, set()
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in [code[0], *(cell for cell in code if cell.id.startswith("yours-"))]:
        exec(cell.source, names)
        if name := cell.metadata.get("exercise"):
            solved |= {name} if eval(cell.source.splitlines()[-1], names).passed else set()
    return solved


def revise(book):
    """Change every cell of chapter 6, starter code too."""
    notebook = read(book / SIX)
    for cell in notebook.cells:
        cell.source = f"# Revised\n{cell.source}"
    write(book / SIX, notebook)


@pytest.fixture
def book(tmp_path):
    write(tmp_path / "book" / SIX, FIRST[SIX])
    revise(tmp_path / "book")
    for name in [DATA, "chapters/.ipynb_checkpoints/a.ipynb", "figures/a.py"]:
        write(tmp_path / "book" / name, b"second")
    return tmp_path / "book"


@pytest.fixture
def mine(tmp_path):
    folder = tmp_path / "我的 [book]"
    files = FIRST[MANIFEST]["files"] | {DATA: [digest(b"first")]}
    for name, content in (
        FIRST | {DATA: b"first", MANIFEST: FIRST[MANIFEST] | {"files": files}}
    ).items():
        write(folder / name, content)
    return folder


def test_a_chapter_that_was_only_run_is_replaced_and_so_is_untouched_data(book, mine):
    notebook = read(mine / SIX)
    notebook.cells[1].outputs = [new_output("stream", text="ran")]
    notebook.cells.append(new_code_cell(""))
    write(mine / SIX, notebook)
    progress = contents(mine)[PROGRESS]
    assert copy_book(mine, book) == Changes(replaced=[SIX, DATA])
    assert read(mine / SIX).cells == read(book / SIX).cells
    assert contents(mine).keys() == {SIX, DATA, MANIFEST, PROGRESS}
    assert (contents(mine)[DATA], contents(mine)[PROGRESS]) == (b"second", progress)


def test_answers_pass_through_two_editions_and_old_starters_stay_behind(book, mine):
    answer(mine / SIX, "envelope", ENVELOPE, above=[new_code_cell("best = max")])
    notebook = read(mine / SIX)
    notebook.cells[place_of(notebook, "ap_by_hand")].source += '\nll.exercise("ap_by_hand").hint()'
    write(mine / SIX, notebook)
    for number in (1, 2):
        before, kept = contents(mine)[SIX], f"{EARLIER}/06_map.yours-{number}.ipynb"
        changes = copy_book(mine, book)
        assert (changes.kept, changes.carried) == ({SIX: kept}, {SIX: ["envelope"]})
        assert contents(mine)[kept] == before and passed(mine / SIX) == {"envelope"}
        sources = [cell.source for cell in read(mine / SIX).cells]
        assert sum(not source.startswith("# Revised\n" * number) for source in sources) == 3
        assert kept in sources[1]

        after = contents(mine)
        assert copy_book(mine, book) == Changes() and contents(mine) == after
        revise(book)


def own_cells(path):
    """Each carried cell's text, with the id of the book's cell above it."""
    found, above = [], ""
    for cell in read(path).cells:
        if cell.id.startswith("yours-"):
            found.append((above, cell.source))
        elif cell.id != "new-edition":
            above = cell.id
    return found


def test_added_cells_come_whole_and_in_order_so_an_answer_keeps_its_value(book, mine):
    sources = ["hits = []\ndef record(x): hits.append(x)", "record(1)\nrecord(1)"]
    checks = new_code_cell('ex = ll.exercise("envelope")\nex.check(lambda p: p)')
    answer(mine / SIX, "ap_by_hand", "answer = sum(hits)", map(new_code_cell, sources), [checks])
    changes = copy_book(mine, book)
    assert changes.carried == {SIX: ["ap_by_hand"]}
    carried, names = [source for _, source in own_cells(mine / SIX)], {"ll": ll}
    exec("\n".join(carried), names)
    assert names["answer"] == 2 and carried[:2] + carried[3:] == [*sources, checks.source]


def test_a_cell_above_an_answer_stays_above_it_when_the_book_adds_cells_around(book, mine):
    answer(mine / SIX, "envelope", ENVELOPE, above=[new_code_cell("best = max")])
    notebook = read(book / SIX)
    at = place_of(notebook, "envelope")
    notebook.cells[at : at + 1] = [new_code_cell("1"), notebook.cells[at], new_code_cell("2")]
    write(book / SIX, notebook)
    copy_book(mine, book)
    assert passed(mine / SIX) == {"envelope"}


def with_a_note_after_every_cell(path):
    notebook = read(path)
    notes = [new_markdown_cell(f"## After {cell.id}") for cell in notebook.cells]
    notebook.cells = [cell for pair in zip(notebook.cells, notes) for cell in pair]
    write(path, notebook)


def test_notes_keep_their_places_when_every_heading_and_cell_is_translated(book, mine):
    with_a_note_after_every_cell(mine / SIX)
    expected = [(cell.id, f"## After {cell.id}") for cell in read(book / SIX).cells]
    for language in "甲乙":
        notebook = read(book / SIX)
        for cell in notebook.cells:
            cell.source = cell.source.replace(" ", f" {language}")
        write(book / SIX, notebook)
        copy_book(mine, book)
        assert own_cells(mine / SIX) == expected


def test_notes_stay_under_their_headings_when_sections_come_and_go(book, mine):
    def chapter(*sources):
        cells = [new_markdown_cell(text, id=f"cell-{i}") for i, text in enumerate(sources)]
        write(book / SIX, nbformat.v4.new_notebook(cells=cells))

    (mine / SIX).unlink()
    chapter("# Top", "## A", "a", "## Gone", "## B", "b")
    copy_book(mine, book)
    with_a_note_after_every_cell(mine / SIX)
    chapter("# Top", "## New", "## A", "a", "more", "## B", "b", "## Last")
    copy_book(mine, book)
    assert [above[-1] + source[-1] for above, source in own_cells(mine / SIX)] == [
        *("00", "21", "42", "43", "54", "65")
    ]


def test_any_kind_of_added_cell_is_carried_and_an_edited_one_is_not(book, mine):
    notebook = read(mine / SIX)
    picture = {"a.png": {"image/png": "AAAA"}}
    added = [
        new_markdown_cell("![](attachment:a.png)", attachments=picture),
        nbformat.v4.new_raw_cell("raw"),
        new_code_cell("not Python at all", metadata={"tags": ["mine"]}),
        new_code_cell(notebook.cells[1].source),  # the same text as one of the book's
    ]
    notebook.cells[0].source += " An edit."
    notebook.cells[:0] = added
    write(mine / SIX, notebook)
    copy_book(mine, book)
    new = read(mine / SIX)
    nbformat.validate(new)
    carried = [cell | {"id": ""} for cell in new.cells if cell.id.startswith("yours-")]
    assert carried == [cell | {"id": ""} for cell in added]


def test_cells_beside_an_exercise_follow_it_to_another_chapter(book, mine):
    notebook = read(book / SIX)
    moved = [cell for cell in notebook.cells if cell.metadata.get("exercise") == "envelope"]
    write(book / SIX, notebook | {"cells": [c for c in notebook.cells if c not in moved]})
    write(book / "chapters/07_ap.ipynb", notebook | {"cells": notebook.cells[:2] + moved})
    answer(mine / SIX, "envelope", ENVELOPE, above=[new_code_cell("best = max")])
    copy_book(mine, book)
    assert passed(mine / "chapters/07_ap.ipynb") == {"envelope"}


def test_an_old_answer_is_given_imports_and_an_old_starter_is_no_answer(book, mine):
    notebook, imports = read(mine / SIX), "import numpy as np\n\nimport lessons_lib as ll\n\n"
    for cell in notebook.cells:
        if cell.cell_type == "code" and "exercise" in cell.metadata:
            cell.source = imports + cell.source
    write(book / SIX, notebook)
    answer(mine / SIX, "envelope", ll.exercise("envelope").code)
    assert copy_book(mine, book).carried == {SIX: ["envelope"]}
    revise(book)
    copy_book(mine, book)
    [(_, source)] = own_cells(mine / SIX)
    assert source.count(imports) == 1
    exec(source, {})


def test_copies_beside_a_chapter_are_merged_and_the_last_saved_wins(book, mine):
    for name in (BESIDE, "chapters/06_map.new-2.ipynb", "chapters/my copy.ipynb"):
        shutil.copy(mine / SIX, mine / name)
    answer(mine / SIX, "envelope", f"best = max\n{ENVELOPE}")
    answer(mine / SIX, "mean_of_what", 'answer = "a"')
    answer(mine / BESIDE, "mean_of_what", 'answer = "b"')
    for name in (SIX, BESIDE):
        notebook = read(mine / name)
        notebook.cells += [new_markdown_cell("In both"), new_markdown_cell(name)]
        write(mine / name, notebook)
    os.utime(mine / SIX, (0, 0))
    changes = copy_book(mine, book)
    assert [source for _, source in own_cells(mine / SIX)[-3:]] == ["In both", BESIDE, SIX]
    assert passed(mine / SIX) == {"envelope", "mean_of_what"}
    assert changes.kept.keys() == {SIX, BESIDE} and changes.not_carried == {SIX: ["mean_of_what"]}
    assert {p.name for p in mine.glob("chapters/*.ipynb")} == {"06_map.ipynb", "my copy.ipynb"}


def rename_six_and_drop_an_exercise(book):
    notebook = read(book / SIX)
    notebook.cells = [c for c in notebook.cells if c.metadata.get("exercise") != "envelope"]
    write(book / "chapters/07_ap.ipynb", notebook)
    (book / SIX).unlink()


def test_answers_follow_a_renamed_chapter_with_the_cells_added_anywhere_in_it(book, mine):
    rename_six_and_drop_an_exercise(book)
    answer(mine / SIX, "envelope", "envelope = max")
    answer(mine / SIX, "ap_by_hand", "answer = 0", [new_code_cell(f"best = max\n{ENVELOPE}")])
    body = "sum(e for e, hit in zip(envelope(precision), hits) if hit) / n"
    code = "def average_precision(hits, n):\n"
    code += f"    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)\n    return {body}"
    answer(mine / SIX, "average_precision", code)
    changes = copy_book(mine, book)
    assert passed(mine / "chapters/07_ap.ipynb") == {"average_precision"}
    assert (changes.removed, changes.not_carried) == ([SIX], {SIX: ["envelope"]})

    (mine / "chapters/07_ap.ipynb").unlink()
    assert copy_book(mine, book) == Changes(added=["chapters/07_ap.ipynb"])


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"cells": [3]}'])
def test_unreadable_chapters_and_changed_data_are_kept(book, mine, content):
    write(mine / SIX, content)
    write(mine / DATA, b"mine")
    changes = copy_book(mine, book)
    assert [contents(mine)[changes.kept[name]] for name in (SIX, DATA)] == [content, b"mine"]
    assert changes.unreadable == [SIX] and contents(mine)[DATA] == b"second"


def test_without_a_new_edition_changed_files_stay(book, mine):
    copy_book(mine, book)
    answer(mine / SIX, "mean_of_what", 'answer = "b"')
    write(mine / DATA, b"mine")
    before = contents(mine)
    assert copy_book(mine, book) == Changes() and contents(mine) == before


def test_a_read_only_file_waits_and_holds_back_no_other(book, mine):
    (mine / SIX).chmod(0o444)
    assert copy_book(mine, book) == Changes(replaced=[DATA], failed={SIX: "It is read-only"})
    (mine / SIX).chmod(0o644)
    assert copy_book(mine, book) == Changes(replaced=[SIX])


def test_a_chapter_that_cannot_be_kept_is_not_replaced(book, mine):
    answer(mine / SIX, "mean_of_what", 'answer = "b"')
    write(mine / EARLIER, b"a file in the way")
    before = contents(mine)[SIX]
    assert list(copy_book(mine, book).failed) == [SIX] and contents(mine)[SIX] == before


@pytest.mark.parametrize("manifest", [b"", b"[]", b'{"version": 1, "files": {"a": 3}}'])
def test_a_broken_manifest_loses_nothing(book, mine, manifest):
    answer(mine / SIX, "mean_of_what", 'answer = "b"')
    write(mine / MANIFEST, manifest)
    assert copy_book(mine, book).carried == {SIX: ["mean_of_what"]}
    assert copy_book(mine, book) == Changes()


def test_a_newer_manifest_is_left_alone(book, mine):
    write(mine / MANIFEST, {"version": 2})
    before = contents(mine)
    with pytest.raises(InputError, match="newer edition"):
        copy_book(mine, book)
    assert contents(mine) == before


@pytest.mark.parametrize("renamed", [False, True])
def test_an_update_stopped_at_any_write_ends_the_same(book, mine, tmp_path, monkeypatch, renamed):
    if renamed:
        rename_six_and_drop_an_exercise(book)
    shutil.copy(mine / SIX, mine / BESIDE)
    answer(mine / SIX, "mean_of_what", 'answer = "b"')
    answer(mine / BESIDE, "ap_by_hand", "answer = 0.44")
    write(mine / DATA, b"mine")
    whole = shutil.copytree(mine, tmp_path / "whole")
    [carried] = copy_book(whole, book).carried.values()
    assert carried == ["ap_by_hand", "mean_of_what"]

    def stopping(method, countdown):
        def call(*arguments, **options):
            if next(countdown) == 0:
                raise KeyboardInterrupt
            return method(*arguments, **options)

        return call

    for stop in itertools.count():
        copy, countdown = shutil.copytree(mine, tmp_path / str(stop)), itertools.count(stop, -1)
        try:
            with monkeypatch.context() as patch:
                for name in ("write_bytes", "replace", "unlink"):
                    patch.setattr(Path, name, stopping(getattr(Path, name), countdown))
                copy_book(copy, book)
            break
        except KeyboardInterrupt:
            copy_book(copy, book)
        assert contents(copy) == contents(whole)
    assert stop > 15


def test_the_real_book_reaches_a_first_edition_workbook(mine):
    answer(mine / SIX, "envelope", ENVELOPE, above=[new_code_cell("best = max")])
    changes = copy_book(mine)
    assert not changes.failed and not changes.not_carried
    sources = "\n".join(cell.source for cell in read(mine / SIX).cells)
    assert sources.index("best = max") < sources.index(ENVELOPE)


@pytest.mark.parametrize("inside", [".", "chapters", "chapters/workbook"])
def test_the_books_own_source_is_refused(book, inside):
    before = contents(book)
    with pytest.raises(InputError, match="own source"):
        copy_book(book / inside, book)
    assert contents(book) == before
