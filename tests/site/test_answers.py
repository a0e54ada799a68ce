"""Answering on the web: fields, boxes, cells that run, saved answers and practice."""

import pytest
from playwright.sync_api import expect

import lessons_lib as ll
from tests.support.web_edition import ROOT, Reader

KEY = "from-jaccard-to-map:v1:"
# As the first edition's text areas left them. The first few are plain enough for the controls.
IN_CONTROLS = {
    "iou_by_hand": (
        'answer = {\n    "intersection": 12,\n    "union": 60,\n    "iou": 12 / 60,\n}',
        ["12", "60", "12 / 60"],
    ),
    "match_by_hand": ('answer = {\n    "tp": 2,\n    "fp": ...,\n    "fn": ...,\n}', ["2", "", ""]),
    "mean_of_what": ('answer = "B"  # a letter in quotes, such as "a"', ["b"]),
    "alike_in_a_chain": ("answer = {'c': {3}, 'a': {1, 2}, 'b': ...}", ["1, 2", "", "3"]),
    "both_rise": ('answer = {"hits": [True, False]}', ["True, False"]),
    "inside_but_poor": (
        'answer = {"person": [0, 0, 100, 200], "box": (20, 40, 80, 160)}',
        ["0", "0", "100", "200", "20", "40", "80", "160"],
    ),
}
AS_CODE = {
    "rates_by_hand": 'tp = 9\nanswer = {"precision": tp / 15, "recall": tp / 12}',
    "small_box_shift": "answer = c",
    "wrong_class": 'answer = "a"  # or is it <b>b</b>?',
    "read_the_matrix": 'answer = {"tp": 1, "fp": 2}',
    "iou": "def iou(a, b):\n    return 0.5",
}
IOU = """def iou(a, b):
    shared = overlap(a[0], a[2], b[0], b[2]) * overlap(a[1], a[3], b[1], b[3])
    union = area(a) + area(b) - shared
    return shared / union if union else 0"""
RUNNING = ".web-output[aria-busy=false]"


def chapter_of(name):
    (path,) = ROOT.glob(f"chapters/{ll.exercise(name).chapter:02}_*.ipynb")
    return f"chapters/{path.stem}.html"


def saved(reader):
    return reader.page.evaluate("({...localStorage})")


def test_answers_of_the_first_edition_are_shown_and_kept(new_reader):
    sources = {name: source for name, (source, _) in IN_CONTROLS.items()} | AS_CODE
    stored = {f"{KEY}answer:{name}": source for name, source in sources.items()}
    stored[f"{KEY}solved:iou"] = "yes"
    reader = new_reader().open("index.html")
    reader.page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    for name in sorted(sources, key=chapter_of):
        if not reader.page.url.endswith(chapter_of(name)):
            reader.open(chapter_of(name))
        cell = reader.exercise(name)
        if name in AS_CODE:
            assert cell.source == AS_CODE[name]
            expect(cell.root.locator(".web-form:visible")).to_have_count(0)
        else:
            assert cell.values == IN_CONTROLS[name][1]
            expect(cell.editor).to_have_count(0)
    assert saved(reader).items() >= stored.items()

    reader.open(chapter_of("iou"))
    cell = reader.exercise("iou")
    assert "Solved" not in cell.mark.inner_text()  # it was once, but not by this answer
    cell.type("x = 1")
    cell.press("Restore my earlier answer")
    assert cell.source == AS_CODE["iou"]
    for name in ("iou_by_hand", "inside_but_poor"):
        reader.exercise(name).press("Check")
        assert reader.exercise(name).result()[0] == "passed"

    cell = reader.exercise("small_box_shift")
    cell.press("Check")
    assert "Put the letter in quotes" in cell.result()[1]
    cell.press("Reset")
    expect(cell.root.get_by_role("radio")).to_have_count(4)


@pytest.fixture(scope="module")
def _chapter_2(browser, url):
    reader = Reader(browser, url).open("chapters/02_box_iou.html")
    yield reader
    reader.context.close()


@pytest.fixture
def chapter_2(_chapter_2):
    yield _chapter_2
    assert _chapter_2.problems == []


def test_numbers_go_in_fields_and_a_choice_is_a_radio_button(chapter_2):
    cell = chapter_2.exercise("iou_by_hand")
    status, words = cell.fill("12", "", "")
    assert status == "failed" and "Fill in these too: union, iou." in words
    assert "Type one number for iou" in cell.fill("12", "60", '<b>"x\\')[1]
    assert cell.fill("12", "36 + 36 - 12", "1/5")[0] == "passed"
    assert cell.fill("3 × 2^2", "６０", "np.pi / (5 * pi)")[0] == "passed"

    cell = chapter_2.exercise("small_box_shift")
    for letter, status in [("a", "failed"), ("c", "passed")]:
        cell.root.locator(f'[value="{letter}"]').check()
        cell.press("Check")
        assert cell.result()[0] == status and "ll." not in cell.result()[1]


def test_a_dragged_box_fills_the_fields_and_the_fields_move_the_box(chapter_2):
    cell, board = chapter_2.exercise("inside_but_poor"), chapter_2.widget("answer_board")
    first = cell.values
    board.drag(board.handle("box"), -40, 0, at=(0.8, 0.5))
    assert cell.values[:4] == first[:4] and int(cell.values[4]) < int(first[4])

    assert cell.fill(*map(str, [0, 0, 10, 20, 2, 4, 8, 16]))[0] == "passed"
    python = ll.widgets.answer_board("inside_but_poor")
    assert board.sentence == python.at(person=[0, 0, 10, 20], box=[2, 4, 8, 16]).sentence


def test_a_cell_runs_after_those_above(chapter_2):
    cells = chapter_2.page.locator(".cell.tag_live")
    above, cell = (cells.filter(has_text=text).first for text in ("def area(", "union = area(a)"))
    stored = cell.locator(".cell_output").inner_text().strip()

    def run():
        cell.get_by_role("button", name="Run", exact=True).click()
        return cell.locator(RUNNING).inner_text().strip()

    for each in (above, cell):
        each.get_by_role("button", name="Edit and run").click()
    assert run() == stored
    chapter_2.cell(above).type("def area(box):\n    return 50")
    assert "1/99" in run()
    chapter_2.cell(above).type("def area(box)\n    return 50")
    assert "cell above that begins" in run()
    chapter_2.cell(above).press("Reset")
    assert run() == stored


def test_a_right_answer_is_not_blamed_for_an_edited_cell(chapter_2):
    above = chapter_2.cell(chapter_2.page.locator(".tag_live").filter(has_text="def area(").first)
    if not above.editor.count():
        above.press("Edit and run")
    above.type("def area(box):\n    return 50")
    cell = chapter_2.exercise("iou")
    status, words = cell.check(IOU)
    assert status == "failed" and "right with the book's own" in words and "def area(box):" in words
    assert "Likely cause" not in words
    assert "cell that you have edited" in cell.check(IOU.replace("- shared", ""))[1]
    assert "edited" not in cell.check("def iou(a, b):\n    return 0.5")[1]
    above.press("Reset")


def test_every_unedited_cell_prints_its_stored_output(chapter_6):
    """This chapter sets NumPy's print options in one cell, for all that follow."""
    cells = chapter_6.page.locator(".cell.tag_live:has(.cell_output .stream)").all()
    assert len(cells) >= 10
    for cell in [*cells, cells[1]]:
        stored = cell.locator(".cell_output pre").text_content().strip()
        if not chapter_6.cell(cell).editor.count():
            chapter_6.cell(cell).press("Edit and run")
        chapter_6.cell(cell).press("Run")
        assert cell.locator(RUNNING).text_content().strip() == stored


def test_a_solved_answer_can_use_the_chapter_and_is_never_lost(chapter_2):
    cell = chapter_2.exercise("iou")
    assert cell.check(IOU)[0] == "passed"
    expect(cell.mark).to_have_text("✓ Solved")
    for wrong in ("x = 1", "x = 2"):
        cell.type(wrong)
        expect(cell.mark).to_be_empty()
        cell.press("Reset")
        expect(cell.mark).to_be_empty()
    chapter_2.open("chapters/02_box_iou.html")
    expect(cell.mark).to_be_empty()
    cell.press("Restore my solved answer")
    assert cell.source == IOU
    expect(cell.mark).to_have_text("✓ Solved")


def test_no_button_loses_what_was_typed(new_reader):
    reader = new_reader().open("index.html")
    stored = {f"{KEY}kept:iou": IOU, f"{KEY}confirmed:iou": "yes", f"{KEY}undo:iou": "x = 0"}
    reader.page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    reader.open("chapters/02_box_iou.html")
    answer, form = reader.exercise("iou"), reader.exercise("iou_by_hand")
    cell = reader.cell(reader.page.locator(".tag_live").nth(1))
    cell.press("Edit and run")
    for each, button in [(answer, "Restore my solved answer"), (cell, "Reset")]:
        each.type("x = 1")
        each.press(button)
        each.type("x = 2")
        each.press("Reset")
        each.type("x = 3")
    form.root.locator("[data-kind]").first.fill("12")
    form.press("Reset")
    form.root.locator("[data-kind]").last.fill("5")

    def bring_back(each):
        each.root.get_by_role("button", name="Bring back").click()
        return each

    reader.open("chapters/02_box_iou.html")
    assert [bring_back(answer).source for _ in range(4)] == ["x = 2", "x = 1", "x = 0", "x = 3"]
    assert [bring_back(cell).source for _ in range(3)] == ["x = 2", "x = 1", "x = 3"]
    assert [bring_back(form).values for _ in range(2)] == [["12", "", ""], ["", "", "5"]]
