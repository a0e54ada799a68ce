"""The built web edition, in Chromium, with every other host blocked."""

import json
import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

import lessons_lib as ll
from docs.site import bridge
from docs.site.builder.download import LISTING, listed
from tests.support.live_lab import PATIENCE
from tests.support.web_edition import ROOT
from tests.support.widget_states import extremes

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
ONLY_PICTURES = {"rotated_boxes", "image_browser"}  # they need Shapely, and photographs
CUT_OFF = """[...document.querySelectorAll("div.math")].filter((formula) => {
    const edge = formula.getBoundingClientRect().left - 1;
    const parts = [...formula.querySelectorAll(".katex-html > *")];
    return parts.some((part) => part.getBoundingClientRect().left < edge);
}).map((formula) => formula.textContent)"""
NOTEBOOKS = sorted(ROOT.glob("chapters/*.ipynb"))


def pages(site):
    return sorted(p for p in site.rglob("*.html") if not p.is_relative_to(site / "_static"))


@cache
def tags(path):
    """The attributes of every element of a page."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda _, attributes: found.append(dict(attributes))
    parser.feed(path.read_text(encoding="utf-8"))
    return found


def values(path, attribute):
    return [tag[attribute] for tag in tags(path) if tag.get(attribute)]


def test_no_link_is_broken(site):
    broken = []
    for page in pages(site):
        for link in map(urlsplit, values(page, "href") + values(page, "src")):
            if not link.scheme:
                target = (page.parent / unquote(link.path)).resolve() if link.path else page
                inside = target.is_file() and target.is_relative_to(site)
                if not inside or link.fragment and link.fragment not in values(target, "id"):
                    broken.append((page.name, link.geturl()))
    assert broken == []


def test_every_notebook_page_and_public_name_is_there(site):
    navigation = values(site / "index.html", "href")
    for path in [*NOTEBOOKS, *ROOT.glob("docs/*.md")]:
        assert path.relative_to(ROOT).with_suffix(".html").as_posix() in navigation

    packages = ["plots", "project", "scenes", "widgets"]
    names = {f"ll.{name}" for name in dir(ll) if name not in packages}
    names |= {f"ll.{each}.{name}" for each in packages for name in getattr(ll, each).__all__}
    assert names <= {id for page in site.glob("reference/*.html") for id in values(page, "id")}


def test_every_picture_has_its_alt_text_and_every_exercise_its_editor(site):
    for path in NOTEBOOKS:
        page = site / "chapters" / f"{path.stem}.html"
        cells = nbformat.read(path, as_version=4).cells
        if any(cell.source.endswith("ll.self_test()") for cell in cells):
            assert values(page, "data-sitting") == ["ll.self_test()"]
        cells = [cell.metadata for cell in cells if "answer_board" not in cell.source]  # no picture
        assert {cell.alt for cell in cells if "alt" in cell} <= set(values(page, "alt"))
        editors = {tag["data-name"] for tag in tags(page) if tag.get("class") == "web-code"}
        assert editors == {cell.exercise for cell in cells if "exercise" in cell}


def test_every_page_loads_cleanly_and_fits_a_phone(site, new_reader):
    reader, too_wide = new_reader(**PHONE), []
    for page in pages(site):
        reader.open(page.relative_to(site).as_posix())
        if reader.page.evaluate("document.documentElement.scrollWidth") > 360:
            too_wide.append(page.name)
        assert reader.page.locator(".web-widget:not(:has(.ll-widget))").count() == 0
        assert reader.page.evaluate(CUT_OFF) == [], page.name
    assert too_wide == []
    assert [r for r in reader.requests if "pyodide" in r or not r.startswith(reader.url)] == []

    reader.open("index.html").page.locator(".primary-toggle:visible").click()
    reader.page.get_by_role("link", name="6. AP and mAP").first.click()
    reader.page.wait_for_url("**/06_map.html")


def test_search_finds_chapters_and_functions(new_reader):
    page = new_reader().open("index.html").page
    page.keyboard.press("Control+k")
    page.keyboard.type("envelope\n")
    results = page.locator("#search-results")
    expect(results.locator('a[href*="chapters/06_map.html"]').first).to_be_visible(timeout=30_000)
    page.goto(page.url.replace("envelope", "box_iou"))
    expect(results.locator('a[href$="#ll.box_iou"]')).to_be_visible(timeout=30_000)
    page.goto(page.url.replace("box_iou", "召回"))
    expect(results.locator('a[href*="04_precision_recall"]').first).to_be_visible(timeout=30_000)


@pytest.mark.parametrize(
    "folder, term, chapter",
    [
        ("", "IoU", "01"),
        ("", "false positive", "03"),
        ("", "False positives", "03"),
        ("", "召回率", "04"),
        ("zh/", "IoU阈值", "03"),
        ("zh/", "IoU 阈值", "03"),
        ("zh/", "recall", "04"),
    ],
)
def test_a_search_for_a_term_leads_to_where_it_is_taught(chapter_6, folder, term, chapter):
    with chapter_6.context.new_page() as page:
        page.goto(f"{chapter_6.url}{folder}search.html?q={term}")
        first = page.locator("#search-results li a").first
        assert re.match(rf"chapters/{chapter}_\w+\.html#.", first.get_attribute("href"))


def test_an_excerpt_has_each_formula_once_and_no_solution(chapter_6):
    with chapter_6.context.new_page() as page:
        page.goto(f"{chapter_6.url}search.html?q=harmonic")
        expect(page.locator("#search-results .context").first).to_be_visible(timeout=PATIENCE)
        text = page.evaluate(
            "fetch('chapters/05_f1.html').then(r => r.text()).then(t => Search.htmlToText(t))"
        )
    assert "harmonic mean" in text and "\\frac" not in text and "Solution 5." not in text
    assert "\u200b" not in text  # which is in KaTeX's third copy of a fraction


def test_an_excerpt_keeps_a_tables_cells_apart(chapter_6):
    html = '<div role="main"><table><tr><th>Ash</th><td>16</td><td>62</td></tr></table></div>'
    with chapter_6.context.new_page() as page:
        page.goto(f"{chapter_6.url}search.html?q=harmonic")
        expect(page.locator("#search-results .context").first).to_be_visible(timeout=PATIENCE)
        assert page.evaluate("html => Search.htmlToText(html)", html).split() == ["Ash", "16", "62"]


def test_a_slider_that_cannot_move_leaves_only_its_result(new_reader):
    page = new_reader().open("chapters/04_precision_recall.html").page
    shown = page.locator(".cell", has_text="@interact").locator(".cell_output").inner_text()
    assert "0.750" in shown and "<" not in shown


def test_the_book_can_be_downloaded_from_where_the_chapters_send_a_reader(new_reader):
    page = new_reader().open("chapters/04_precision_recall.html").page
    page.get_by_role("link", name="run this notebook in JupyterLab").first.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the book").click()
    with ZipFile(download.value.path()) as archive:
        packed = {name.partition("/")[2] for name in archive.namelist()}
    assert packed - {LISTING} == {name for name in listed(ROOT) if (ROOT / name).is_file()}
    assert {"uv.lock", "chapters/06_map.ipynb"} <= packed


def test_python_starts_when_a_widget_is_near_and_the_first_move_loads_nothing(new_reader):
    reader = new_reader(save_data=False).open("docs/glossary.html")
    assert not reader.page.workers
    with reader.page.expect_worker():
        reader.open("chapters/00_start.html")
    reader.python("prepare", "[]", False)  # this waits for whatever the page has begun
    reader.context.set_offline(True)
    widget = reader.widget("two_boxes")
    widget.handle("b").press("ArrowLeft")
    assert widget.values == ll.widgets.two_boxes().at(b=[12, 8, 20, 26]).values


def test_a_drag_gives_pythons_iou_and_no_stale_number_before_it(new_reader):
    reader = new_reader(**PHONE).open("chapters/00_start.html")
    widget, python = reader.widget("two_boxes"), ll.widgets.two_boxes()
    assert widget.values == python.at().values

    reader.context.route("**/numpy.zip", lambda route: route.abort())
    assert not reader.page.workers  # this reader's browser asks to save data
    widget.handle("b").press("ArrowLeft")
    status = widget.root.locator(".ll-status")
    expect(status).to_contain_text("Python could not be loaded", timeout=30_000)
    expect(widget.root.locator(".ll-words")).to_be_hidden()

    held = []
    reader.context.unroute("**/numpy.zip")
    reader.context.route("**/numpy.zip", lambda route: held.append(route))
    widget.drag(widget.handle("b"), 30, 0, touch=True, at=(0.8, 0.5))
    expect(reader.page.locator(".web-note")).to_contain_text(re.compile(r"Loading Python \(\d+ MB"))
    expect(widget.root.locator(".ll-words")).to_be_hidden()
    while not held:
        reader.page.wait_for_timeout(20)
    held[0].continue_()

    box = json.loads(widget.values["detection B"])
    assert box[0] > python.state["b"][0]
    assert widget.values == python.at(b=box).values
    assert widget.values["IoU"] == f"{ll.box_iou([python.state['a']], [box])[0, 0]:.3f}"
    expect(widget.root.locator(".ll-words")).to_be_visible()
    reader.problems[:] = [problem for problem in reader.problems if "ERR_FAILED" not in problem]


def test_every_live_widget_agrees_with_python(site, chapter_6):
    calls = {call for page in pages(site) for call in values(page, "data-call")}
    cells = [cell for path in NOTEBOOKS for cell in nbformat.read(path, as_version=4).cells]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    in_the_book = set(re.findall(r"ll\.widgets\.(\w+)\(", code))
    widgets = {call: bridge.widget(call) for call in calls}
    assert {widget.name for widget in widgets.values()} >= in_the_book - ONLY_PICTURES
    for call, widget in widgets.items():
        for state in [widget.state, *list(extremes(widget))[-2:]]:
            request = json.dumps({"state": state})
            there, here = chapter_6.python("step", call, request), widget.step(request)
            there, here = json.loads(there)["view"], json.loads(here)["view"]
            assert (there["working"], there["sentence"]) == (here["working"], here["sentence"]), (
                call
            )


def test_other_widgets_are_pictures_that_say_how_to_run_them(new_reader):
    page = new_reader().open("chapters/12_lidar_boxes.html").page
    expect(page.locator(".cell:has(+ .web-still) img").first).to_be_visible()
    expect(page.locator(".web-still").first).to_contain_text("run this notebook in JupyterLab")


def test_every_solution_passes(chapter_6):
    verdicts = {
        each.name: json.loads(chapter_6.python("check", each.name, each.code, "[]", "{}"))
        for each in ll.all_exercises()
    }
    assert {name: v["html"] for name, v in verdicts.items() if v["status"] != "passed"} == {}


def test_wrong_and_right_answers_get_their_verdicts(chapter_6):
    exercise, cell = ll.exercise("envelope"), chapter_6.exercise("envelope")
    assert cell.check(exercise.stub)[0] == "not attempted"

    mistake = exercise.mistakes[0]
    status, words = cell.check(mistake.applied_to(exercise.code))
    assert status == "failed" and mistake.cause.replace("`", "") in words

    status, words = cell.check('print("<b>bold</b>")\n1 / 0')
    assert status == "failed" and "<b>bold</b>" in words and "1 / 0" in words
    assert "SyntaxError" in cell.check("def envelope(:")[1]
    assert cell.check(exercise.code)[0] == "passed"
    assert "must define envelope" in cell.check("x = 1")[1]  # nothing lingers from the last check

    start = chapter_6.context.new_page()
    start.goto(chapter_6.url + "chapters/00_start.html")
    expect(start.locator('.web-solved[data-name="envelope"]')).to_be_visible()
    start.close()


def test_a_repair_works_in_the_browser(chapter_6):
    source = "def envelope(p):\n    out = []\n    for i in range(len(p)):\n"
    source += "        out.append(max(p[i:]))\n        return out"
    words = chapter_6.exercise("envelope").check(source)[1]
    assert "inside your loop" in words and "line 5" in words


def test_an_answer_can_use_an_earlier_one(chapter_6):
    capstone = ll.exercise("mean_average_precision").code
    without = re.sub(r"def average_precision\(.*?(?=^def )", "", capstone, flags=re.S | re.M)
    cell, earlier = (chapter_6.exercise(f"{m}average_precision") for m in ("mean_", ""))
    right, number = (getattr(ll.exercise("average_precision"), key) for key in ("code", "number"))
    earlier.type(right)
    assert cell.check(without)[0] == "passed"
    expect(cell.mark).to_have_text("✓ Solved")

    earlier.type(right.replace("):", ")", 1))
    status, words = cell.check(without)
    assert status == "failed" and f"in your answer to exercise {number}" in words
    assert "SyntaxError" in words and "not defined" not in words
    expect(cell.mark).to_be_empty()
    earlier.press("Reset")
    assert f"exercise {number}, which is not right yet" in cell.check(without)[1]


def test_endless_loops_are_stopped_and_the_next_check_works(chapter_6):
    cell, page = chapter_6.exercise("envelope"), chapter_6.page
    status, words = cell.check("def envelope(precision):\n    while True:\n        pass")
    assert status == "failed" and "endless loop" in words

    page.clock.install()
    cell.type("import itertools\nsum(itertools.repeat(0))")  # it runs no line of Python
    cell.press("Check")
    cell.press("Hint")
    expect(cell.root.get_by_text("Hint 1 of")).to_be_visible()  # so the page is not frozen
    while cell.verdict.get_attribute("data-status") is None:
        page.clock.fast_forward(1000)
    status, words = cell.result()
    assert status == "stopped" and "endless loop" in words

    below = ll.exercise("eleven_point_ap")  # the loop is still in the editor above it
    assert chapter_6.exercise(below.name).check(below.code)[0] == "passed"


def test_the_keyboard_is_enough_and_answers_survive(new_reader):
    reader = new_reader().open("chapters/02_box_iou.html")
    cell, keyboard = reader.exercise("iou"), reader.page.keyboard
    reader.context.route(
        "**/worker.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    check = cell.root.get_by_role("button", name="Check")
    cell.editor.focus()
    keyboard.press("Tab")
    expect(check).to_be_focused()

    keyboard.press("Shift+Tab")
    keyboard.press("Control+a")
    keyboard.type("if a:\nb / 2\n")
    keyboard.press("Tab")
    typed = "if a:\n    b / 2\n        "
    assert cell.source == typed
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(check).to_be_focused()
    for key in ["Tab", "Tab", "Enter"]:
        keyboard.press(key)
    expect(cell.root.locator(".web-solution")).to_contain_text("def iou(a, b):")
    expect(cell.root.locator(".web-solution")).to_be_visible()

    reader.open("chapters/02_box_iou.html")
    assert cell.source == typed
    cell.press("Reset")
    assert cell.source == ll.exercise("iou").stub
    reader.open("chapters/02_box_iou.html")
    cell.press("Bring back my draft")
    assert cell.source == typed


def test_maths_is_set_in_the_text_and_in_solutions(chapter_6):
    page = chapter_6.page
    assert page.locator(".web-solution .katex").count() > 0
    assert page.evaluate("document.fonts.load('1em KaTeX_Main').then(fonts => fonts.length)") > 0
    assert "$" not in "".join(page.locator("article p").all_text_contents())


def test_answers_are_folded_and_a_laptop_has_the_contents(chapter_6):
    page = chapter_6.page
    folds = page.locator("article details")
    assert folds.count() > 0 and page.locator("article details[open]").count() == 0
    assert page.locator("article details :is(h2, h3, .web-exercise)").count() == 0
    answer = folds.first.locator("p").first
    expect(answer).to_be_hidden()
    folds.first.get_by_text("Show the answer").click()
    expect(answer).to_be_visible()
    expect(page.locator(".bd-sidebar-secondary").get_by_text("Exercises")).to_be_visible()


def test_a_glossary_link_lands_on_its_term(new_reader):
    page = new_reader().open("docs/glossary.html").page
    page.get_by_role("row", name=re.compile("^broadcasting")).get_by_role("link").click()
    section = page.locator("section:target, section:has(> span:target)")
    expect(section.locator("strong", has_text="broadcasting")).to_be_attached()
    expect(section.locator("h1")).to_have_count(0)


def test_stored_pictures_can_be_read_on_a_phone(new_reader):
    page = new_reader(**PHONE).open("chapters/04_precision_recall.html").page
    picture = page.locator(".web-picture img").first
    assert picture.evaluate("image => image.width / image.naturalWidth") >= 0.78
    page.get_by_role("button", name="Show it whole").first.click()
    assert picture.bounding_box()["width"] <= 360


@pytest.mark.parametrize("folder", ["", "zh/"])
def test_the_cheat_sheet_prints_on_one_page(new_reader, folder):
    page = new_reader().open(f"{folder}docs/cheat-sheet.html").page
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
