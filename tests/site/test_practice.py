"""Practice and the self-test in the web edition."""

import json
import re

import pytest
from playwright.sync_api import expect

import lessons_lib as ll
from docs.site.bridge import sittings
from lessons_lib.exercises.catalogue import all_generators
from lessons_lib.exercises.practising.form import form_html
from tests.support.live_lab import PATIENCE

KEY = "from-jaccard-to-map:v1:practice:history"


def press(form, name, then):
    form.get_by_role("button", name=name).press("Enter")
    expect(form).to_contain_text(then, timeout=PATIENCE)


def answers_kept(page):
    return json.loads(page.evaluate("key => localStorage.getItem(key)", KEY))["answers"]


def solved_form(name, seed=0):
    sitting = ll.practice()
    sitting.question, sitting.site = ll.exercise(name).variant(seed), "/"
    sitting.give_up()
    return form_html(sitting)


def test_a_new_python_takes_a_sitting_up_where_it_was():
    actions = ["", "solution", "next", "again", "solution"]
    presses = [json.dumps({"action": action}) for action in actions]
    for call in 'll.practice("1-6")', "ll.self_test()":
        start = call, "a seed", '{"version": 1, "answers": []}'
        sittings._SITTINGS.clear()
        replies = [sittings.practise(*start, json.dumps(presses[:n]), "/") for n in range(1, 6)]
        sittings._SITTINGS.clear()
        assert sittings.practise(*start, json.dumps(presses), "/") == replies[-1] != replies[-2]


def test_every_question_links_to_its_section(site):
    for name, generator in all_generators().items():
        page, anchor = re.search('href="/(.*?)#(.*?)"', solved_form(name)).groups()
        html = (site / page).read_text(encoding="utf-8")
        heading = re.search(rf'id="{anchor}".*?<h\d>(.*?)<', html, re.S)[1]
        assert heading == generator.section


def test_practice_takes_sums_and_remembers_mistakes(new_reader):
    page = new_reader().open("practice.html?chapters=99").page
    page.evaluate(
        'key => localStorage[key] = \'{"version": 1, "answers": [["dice", false]]}\'', KEY
    )
    form = page.locator(".web-practice").first
    press(form, "Start", then="chapter 99")
    page.get_by_label("Chapters").fill("1-4")
    press(form, "Start", then="Two masks")
    for box in form.locator("form input").all():
        box.fill("pi / (40 + 60)")
    press(form, "Check", then="Not yet")
    press(form, "Show the solution", then="This is taught in")
    assert answers_kept(page) == [["dice", False]] * 2
    press(form, "Next question", then="question 2")
    press(form, "Start again", then="Two masks")


def test_the_self_test_outlives_a_reload_and_links_to_what_to_reread(new_reader):
    page = new_reader().open("practice.html").page
    form = page.locator(".web-practice").last
    press(form, "Start", then="question 1 of 12")
    asked = []
    for number in range(2, 13):
        press(form, "I do not know", then="Next question")
        press(form, "Next question", then=f"question {number} of 12")
        if number == 5:
            before = form.locator("form").inner_text()
            page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
            form.get_by_role("button", name="Start a new test").click()  # by mistake
            assert "Give up this test" in asked[0]
            page.reload()
            press(form, "Open my last test", then="question 5 of 12")
            assert form.locator("form").inner_text() == before
    press(form, "I do not know", then="See the result")
    press(form, "See the result", then="0 of 12 right")
    page.reload()
    press(form, "Open my last test", then="0 of 12 right")
    expect(form.locator('a[href$="practice.html?chapters=1,2,3,4,5,6"]')).to_be_visible()
    assert len(answers_kept(page)) == 12

    link = form.locator("li a").last
    with page.expect_popup() as opened:
        link.click()
    section = re.search("“(.*)”", link.inner_text())[1]
    expect(opened.value.get_by_role("heading", name=section)).to_be_in_viewport(timeout=PATIENCE)
    press(form, "Start a new test", then="question 1 of 12")
    press(form, "I do not know", then="Next question")
    press(form, "Next question", then="question 2 of 12")
    page.once("dialog", lambda dialog: dialog.accept())
    press(form, "Start a new test", then="question 1 of 12")


def test_every_table_fits_on_a_small_phone(new_reader):
    page = new_reader(viewport={"width": 320, "height": 640}).open("practice.html").page
    names = [
        name for name, each in all_generators().items() if "|" in each.prompt and not each.long
    ]
    forms = "".join(solved_form(name, seed) for name in names for seed in range(6))
    page.locator(".web-practice").first.evaluate("(it, html) => { it.innerHTML = html; }", forms)
    cut = "tables => tables.map(table => table.scrollWidth - table.previousSibling.offsetWidth)"
    assert page.locator(".ll-practice table").evaluate_all(cut) == pytest.approx(
        [0] * 6 * len(names), abs=1
    )
