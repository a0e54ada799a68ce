"""Widgets beside other ipywidgets, and the morning after, in real JupyterLab."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import lessons_lib as ll
from lessons_lib.widgets.framework.asleep import WAKE
from tests.support.live_lab import PANEL, PATIENCE, LiveWidget, Notebook, lab_server

CHAPTERS = Path(__file__).parents[2] / "chapters"
LINKED = """
from ipywidgets import FloatSlider, VBox, link
widget, slider = ll.widgets.score_slider(), FloatSlider(max=1, step=0.05)
link((widget, "min_score"), (slider, "value"))
VBox([slider, widget])
"""


def in_another_cell(notebook, code):
    """Run code in the kernel, and leave the notebook's one cell as it is."""
    status = notebook.page.evaluate(
        f"""async (code) => (await {PANEL}.sessionContext.session.kernel
            .requestExecute({{ code }}).done).content""",
        code,
    )
    assert status["status"] == "ok", status


def test_python_reads_what_was_dragged_and_redraws_what_it_sets(show, notebook):
    widget = show("pair = ll.widgets.two_boxes()\npair")
    widget.handle("b").press("ArrowLeft")
    widget.settle()
    in_another_cell(notebook, "assert pair.b == [12, 8, 20, 26]; pair.a = pair.b")
    expect(widget.root).to_contain_text("One box covers the other")
    expect(widget.handle("a")).to_have_accessible_name("Truth box A: 12, 8, 20, 26")

    show("ll.widgets.f1_point()")  # the first display goes, and its widget is released
    widget = show("pair")
    expect(widget.root).to_contain_text("One box covers the other")
    widget.button("Reset").click()
    assert widget.values["IoU"] == "0.357"
    in_another_cell(notebook, "assert pair.results['IoU'] == 0.357")


def test_a_linked_slider_leads_and_follows(show, notebook):
    widget = show(LINKED)
    for _ in range(7):
        notebook.page.locator(".noUi-handle").press("ArrowRight")
    expect(widget.slider("min_score")).to_have_attribute("aria-valuetext", "0.85")
    assert widget.values["TP"] == "3"
    widget.slider("min_score").press("Home")
    expect(notebook.page.locator(".widget-readout")).to_have_text("0.00")


def test_two_widgets_share_a_row(notebook):
    notebook.run(
        "from ipywidgets import HBox\nHBox([ll.widgets.two_boxes(), ll.widgets.score_slider()])"
    )
    left, right = (notebook.page.locator(".ll-widget").nth(i) for i in range(2))
    right.wait_for()
    left, right = left.bounding_box(), right.bounding_box()
    assert min(left["width"], right["width"]) > 400 and left["x"] + left["width"] <= right["x"] + 1


def test_two_displays_of_one_widget_agree(notebook):
    notebook.run("pair = ll.widgets.two_boxes()\ndisplay(pair, pair)")
    first, second = (notebook.page.locator(".ll-widget").nth(i) for i in range(2))
    first.locator('[data-key="b"]').press("ArrowLeft")
    expect(second).to_contain_text("[12, 8, 20, 26]")
    second.locator('[data-key="b"]').press("ArrowLeft")
    expect(first).to_contain_text("[11, 8, 19, 26]")


def test_an_observers_error_reaches_the_reader(show):
    widget = show("pair = ll.widgets.two_boxes()\npair.observe(lambda _: 1 / 0, 'b')\npair")
    widget.handle("b").press("ArrowLeft")
    expect(widget.root.get_by_role("status")).to_contain_text("ZeroDivisionError")


def test_a_dragged_answer_is_copied_as_code_that_passes(show, notebook):
    notebook.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    widget = show('ll.widgets.answer_board("inside_but_poor")')
    pixel = 10 * widget.zoom()
    widget.drag(widget.handle("box", "se"), -6 * pixel, -6 * pixel)
    widget.drag(widget.handle("box"), -4 * pixel, 0)
    widget.settle()
    widget.button("Copy").click()
    widget.button("Copied").wait_for()
    copied = notebook.page.evaluate("navigator.clipboard.readText()")
    check = 'print(ll.exercise("inside_but_poor").check(answer).status)'
    assert notebook.run(f"{copied}\n{check}") == "passed\n"


def cell_with(chapter, words):
    cells = nbformat.read(CHAPTERS / chapter, as_version=4).cells
    return next(cell.source for cell in cells if cell.cell_type == "code" and words in cell.source)


@pytest.mark.parametrize(
    "overlap",
    [
        "np.prod((np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0))\n"
        "    both = np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2])",
        "np.prod([max(0, min(a[i + 2], b[i + 2]) - max(a[i], b[i])) for i in (0, 1)])\n"
        "    both = sum((box.pop() - box[1]) * (box.pop() - box[0]) for box in (a, b))",
    ],
    ids=["needs arrays", "needs lists, and empties them"],
)
def test_an_iou_that_passed_can_be_tried_on_the_widget(show, notebook, overlap):
    answer = f"""import numpy as np
def iou(a, b):
    shared = {overlap}
    return shared / (both - shared) if both else 0
print(ll.exercise("iou").check(iou).status)"""
    assert notebook.run(answer) == "passed\n"
    widget = show(cell_with("02_box_iou.ipynb", "VBox("))
    widget.handle("b").press("ArrowLeft")
    assert widget.values["IoU"] == "0.462"
    expect(notebook.page.locator(".widget-label", has_text="yours")).to_contain_text("yours: 0.461")


def follow_the_advice(notebook):
    """Choose Run All Cells, and use each widget."""
    page = notebook.page
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    page.locator(".widget-interact:not(.jupyter-widgets-disconnected)").wait_for()
    for _ in range(7):
        page.locator(".noUi-handle").press("ArrowRight")
    table = page.locator(".widget-interact .lessons-table")
    expect(table).to_contain_text("scores from 0.85", timeout=PATIENCE)
    expect(table.locator("td").nth(1)).to_have_text("3")  # the box scored 0.85 exactly is kept
    expect(page.locator(".ll-widget")).to_have_count(2)
    for root in page.locator(".ll-widget").all():
        LiveWidget(root).handle("b").press("ArrowLeft")
        assert LiveWidget(root).values["IoU"] == "0.462"
    expect(page.locator(".widget-label", has_text="yours")).to_contain_text("yours: 0.4615")
    assert advice(page) == 0


def advice(page):
    """How many outputs say how to wake them, in their text or through the style sheet."""
    return page.locator(".jp-OutputArea-output").evaluate_all(
        """(outputs, words) => outputs.filter((it) =>
            (getComputedStyle(it, "::before").content + it.textContent).includes(words)).length""",
        WAKE,
    )


def test_coming_back_after_the_server_and_then_the_kernel_restart(browser, tmp_path):
    sources = [
        "import lessons_lib as ll\n" + ll.exercise("iou").code,
        "ll.widgets.two_boxes()",
        cell_with("02_box_iou.ipynb", "VBox("),
        cell_with("04_precision_recall.ipynb", "@interact"),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    tall = {"existing": "day.ipynb", "viewport": {"width": 1280, "height": 2200}}
    with lab_server(tmp_path) as server:
        new = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(new, server.root / "day.ipynb")
        with Notebook(server, browser, **tall) as notebook:
            follow_the_advice(notebook)
            notebook.page.evaluate(f"{PANEL}.context.save()")

    with lab_server(tmp_path) as server, Notebook(server, browser, **tall) as notebook:
        page = notebook.page
        expect(page.get_by_text(WAKE)).to_have_count(3)
        pictures = page.locator(".jp-OutputArea img")
        assert pictures.evaluate_all("all => all.map(it => it.naturalWidth > 400)") == [True] * 2
        expect(page.locator(".jp-OutputArea table")).to_contain_text("0.750")
        expect(page.get_by_text("model not found")).to_have_count(0)
        page.screenshot(path=tmp_path / "reopened.png")
        follow_the_advice(notebook)

        page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        notebook.wait_until_idle()
        assert advice(page) == 3
        page.screenshot(path=tmp_path / "restarted.png")
        follow_the_advice(notebook)
