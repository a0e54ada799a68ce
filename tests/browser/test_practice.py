"""The form of `ll.practice` in JupyterLab, and printed papers."""

import re

import lessons_lib as ll
from lessons_lib.classroom.paper.worksheets import write_worksheets


def test_a_question_is_answered_with_the_keyboard(notebook):
    notebook.run('ll.practice("4", seed=1)')
    question, form = ll.practice("4", seed=1).question, notebook.page.locator(".ll-practice")
    cause, wrong = next(iter(question.wrong_answers.items()))
    for answer, said in (wrong, cause), (question.by_part, "Correct"):
        for part, value in answer.items():
            form.locator(f'[name="{part}"]').fill(f"{value:.2f}")
        notebook.page.keyboard.press("Enter")
        form.get_by_text(said).wait_for()
    notebook.page.keyboard.press("Enter")
    form.get_by_text("question 2 · 0 of 1 right at the first try").wait_for()


def test_each_page_of_a_paper_and_its_key_prints_on_one_side(browser, tmp_path):
    written = write_worksheets(tmp_path, copies=2, seed=1, chapters="1-15", questions=34)
    with browser.new_page() as page:
        for path in written.papers, written.key:
            page.goto(path.as_uri())
            printed = page.pdf(format="Letter")  # which is shorter than A4
            assert len(re.findall(rb"/Type /Page\b", printed)) == 2 * written.pages
