"""The Chinese pages of the built web edition, and the way between them and the English ones."""

import re

import pytest
from playwright.sync_api import expect

import lessons_lib as ll
from lessons_lib.exercises.catalogue import all_generators
from lessons_lib.exercises.overview import NOTEBOOKS
from lessons_lib.exercises.practising.form import _link
from lessons_lib.language import in_language
from tests.support.live_lab import PATIENCE

CHINESE = re.compile(r"[\u4e00-\u9fff]")


def switch(reader, name):
    box = reader.page.get_by_role("link", name=name, exact=True).bounding_box()
    reader.page.mouse.click(box["x"] + 10, box["y"] + 10)  # the link's own click() would scroll
    reader.page.wait_for_selector(f'html.web-awake:not(:has(.web-switch:text-is("{name}")))')


def test_the_switch_keeps_the_place_and_the_work_and_python_follows_it(new_reader):
    reader = new_reader().open("chapters/04_precision_recall.html")
    page, exercise = reader.page, reader.exercise("rates_by_hand")
    assert exercise.fill("9/15", "9/12")[0] == "passed"
    section = page.locator("section", has=exercise.root).last
    section.evaluate("section => section.scrollIntoView()")
    place = section.get_attribute("id")
    assert [r for r in reader.requests if re.search(r"/zh\b", r)] == []

    reader.requests.clear()
    switch(reader, "中文")
    assert page.url == f"{reader.url}zh/chapters/04_precision_recall.html#{place}"
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(page.get_by_role("heading", name="练习 4.1")).to_be_in_viewport()
    assert exercise.values == ["9/15", "9/12"]
    expect(exercise.mark).to_have_text("✓ 已完成")
    assert "写反了" in exercise.fill("9/12", "9/15")[1]
    assert "要填一个数" in exercise.fill("很多", "9/15")[1]  # the bridge's own sentence

    widget = reader.widget("score_slider")
    sentence = widget.root.locator(".ll-sentence")
    before = sentence.inner_text()
    widget.root.get_by_role("slider").first.press("End")
    expect(sentence).not_to_have_text(before, use_inner_text=True, timeout=PATIENCE)
    assert CHINESE.search(before)
    expect(sentence).to_contain_text(CHINESE, timeout=PATIENCE)
    own = {r.split("?")[0].rpartition("/")[2] for r in reader.requests if "/zh/_static/" in r}
    assert own == {"documentation_options.js", "edition.js", "translations.js"}


def test_an_edited_cell_is_kept_though_its_comments_are_translated(new_reader):
    reader = new_reader().open("zh/chapters/02_box_iou.html")
    reader.context.route(
        "**/worker.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    cell = reader.cell(reader.page.locator(".cell:has(+ [data-english])").first)
    cell.press("编辑并运行")
    cell.type("mine = 1")
    switch(reader, "English")
    expect(reader.page.locator(".cell .cm-content")).to_have_text("mine = 1")


def test_a_search_finds_words_inside_a_sentence_and_wants_them_all(chapter_6):
    with chapter_6.context.new_page() as page:
        page.goto(f"{chapter_6.url}zh/search.html?q=校门口")
        expect(page.locator("#search-results li").first).to_contain_text("4. ", timeout=PATIENCE)
        page.goto(f"{chapter_6.url}zh/search.html?q=IoU 饕餮")
        expect(page.locator(".search-summary")).to_contain_text(CHINESE, timeout=PATIENCE)
        expect(page.locator("#search-results li")).to_have_count(0)


def test_the_self_tests_links_reach_their_sections(site):
    for question in map(ll.exercise, all_generators()):
        with in_language("zh"):
            anchor = re.search(r'#([\w-]+)"', _link(question, "zh/"))[1]
        page = site / f"zh/chapters/{NOTEBOOKS[question.chapter]}.html"
        assert f'<section id="{anchor}">' in page.read_text(encoding="utf-8"), question.name


@pytest.mark.parametrize("folder", ["", "zh/"])
def test_an_exercise_has_the_webs_wording(site, folder):
    page = (site / f"{folder}chapters/06_map.html").read_text(encoding="utf-8")
    assert 'href="02_box_iou.html#exercise-iou"' in page


def test_the_manual_is_built_once(site):
    pages = {path.name for path in site.glob("zh/docs/*.html")}
    assert pages == {"cheat-sheet.html", "glossary.html", "slides.html"}
    assert not (site / "zh/reference").exists() and not list(site.glob("zh/**/*.zip"))
