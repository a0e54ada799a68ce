"""The form of `ll.practice` in JupyterLab."""

import shutil

from playwright.sync_api import expect

import lessons_lib as ll
from tests.support.live_lab import PANEL, PATIENCE, Notebook
from tests.support.web_edition import ROOT


def test_a_question_is_answered_with_the_keyboard(notebook):
    notebook.run('ll.practice("4", seed=1)')
    question, form = ll.practice("4", seed=1).question, notebook.page.locator(".ll-practice")
    cause, wrong = next(iter(question.wrong_answers.items()))
    for answer, said in (wrong, cause), (question.by_part, "Correct"):
        for part, value in answer.items():
            form.locator(f'[name="{part}"]').fill(f"{2 * value:.3f} / (1 + 1)")
        notebook.page.keyboard.press("Enter")
        form.get_by_text(said).wait_for()
    notebook.page.keyboard.press("Enter")
    form.get_by_text("question 2 · 0 of 1 right at the first try").wait_for()


def test_a_self_test_outlives_its_kernel_and_links_to_what_to_reread(server, browser):
    shutil.copy(ROOT / "chapters/10_comparing_models.ipynb", server.root)
    start = """import lessons_lib as ll, pathlib
from lessons_lib.exercises.practising import history
history.progress_file = lambda: pathlib.Path("in a test")
ll.self_test("10,13")"""
    with Notebook(server, browser) as notebook:
        form = notebook.page.locator(".ll-practice")

        def press(name, then):
            form.get_by_role("button", name=name).click()
            expect(form).to_contain_text(then, timeout=PATIENCE)

        notebook.run(start)
        press("I do not know", then="This is taught in chapter 10")
        press("Next question", then="question 2 of 3")
        asked = []
        notebook.page.once("dialog", lambda box: (asked.append(box.message), box.dismiss()))
        press("Start a new test", then="question 2 of 3")  # by mistake
        assert asked == ["End this test?"]
        notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        notebook.wait_until_idle()
        press("Check", then="run this cell again")
        notebook.run(start)
        press("I do not know", then="Next question")
        press("Next question", then="question 3 of 3")
        press("I do not know", then="See the result")
        notebook.run(start)
        expect(form).to_contain_text("0 of 3 right", timeout=PATIENCE)
        expect(form.get_by_role("link")).to_have_count(2)  # Chapter 13 is not in this folder.
        form.get_by_role("link", name="How many images?").click()
        heading = notebook.page.get_by_role("heading", name="How many images?")
        expect(heading).to_be_in_viewport(timeout=PATIENCE)
