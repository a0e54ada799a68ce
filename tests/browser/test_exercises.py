"""Checking an answer in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

import lessons_lib as ll
from lessons_lib.exercises.cells import exercise_cells
from tests.support.live_lab import Notebook


def test_a_letter_without_quotes_gets_a_word_about_quotes(notebook):
    with pytest.raises(RuntimeError, match="NameError"):
        notebook.run('answer = c\n\nll.exercise("more_sky").check(answer)')
    expect(notebook.page.get_by_text("Put the letter in quotes")).to_be_visible()


def test_a_repair_finds_the_source_of_a_cell(notebook):
    notebook.run(
        "def envelope(p):\n    out = []\n    for i in range(len(p)):\n"
        "        out.append(max(p[i:]))\n        return out\n\n\n"
        'll.exercise("envelope").check(envelope)'
    )
    expect(notebook.page.get_by_text("inside your loop")).to_contain_text("line 5")


def answered(name, code):
    exercise = ll.exercise(name)
    return exercise_cells(exercise)[1].replace(exercise.stub, code)


def test_an_exercises_cell_can_be_the_first_to_run_on_a_new_kernel(server, browser):
    cell = nbformat.v4.new_code_cell("")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), server.root / "a.ipynb")
    with Notebook(server, browser, existing="a.ipynb") as notebook:
        output = notebook.page.locator(".jp-OutputArea")
        notebook.run(answered("envelope", ll.exercise("envelope").code))  # It uses np.
        expect(output).to_contain_text("Correct.")
        notebook.run(answered("iou", "def iou(a, b):\n    return area(a) / area(b)"))
        expect(output).to_contain_text("Run the cell above that holds def area")


def test_the_case_in_a_verdict_fails_in_the_same_way_when_it_is_pasted(notebook):
    code = "def match(ious, scores, threshold):\n    result = []\n    for s in sorted(scores):\n"
    notebook.run(answered("match", code + "        d = scores.index(s)\n        result[d] = True"))
    shown = notebook.page.locator(".jp-OutputArea pre").inner_text()
    assert "IndexError" in shown
    with pytest.raises(RuntimeError, match="IndexError"):
        notebook.run(shown.split("\n\n")[0] + "\nmatch(ious, scores, threshold)")


def test_a_right_answer_that_changes_its_argument_passes_with_a_note(notebook):
    code = ll.exercise("match").code.replace("hits[d] = True", "hits[d], scores[d] = True, -1")
    notebook.run(answered("match", code))
    expect(notebook.page.get_by_text("But it changes its argument")).to_contain_text("Correct.")


@pytest.mark.parametrize(
    ("code", "advice"),
    [("ll.progress（）", "type ("), ("ll.recall？？", "type ?"), ("if 1:\n\u3000x = 1", "U+3000")],
)
def test_a_full_width_character_is_named(notebook, code, advice):
    with pytest.raises(RuntimeError, match="SyntaxError"):
        notebook.run(code)
    expect(notebook.page.locator(".jp-OutputArea .jp-RenderedMarkdown")).to_contain_text(advice)


def test_an_answer_in_numpys_style_follows_a_widgets_boxes(notebook, show):
    code = ll.exercise("iou").code.replace("\n", "\n    a, b = a / 2, b / 2\n", 1)
    widget = show(
        f"{code}\nfrom ipywidgets import Label, VBox\n"
        "pair, label = ll.widgets.two_boxes(), Label()\n"
        "def compare(change):\n"
        "    yours = ll.exercise('iou').call(iou, pair.a, pair.b)\n"
        "    label.value = f'off by {abs(yours - ll.box_iou([pair.a], [pair.b])[0, 0]):.6f}'\n"
        "pair.observe(compare, 'state')\nVBox([label, pair])"
    )
    widget.handle("b").press("ArrowLeft")
    widget.settle()
    expect(notebook.page.locator(".widget-label")).to_have_text("off by 0.000000")
