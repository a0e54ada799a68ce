import re

import pytest

from lessons_lib.classroom.paper.worksheets import CLAIMS, write_worksheets
from lessons_lib.exercises.catalogue import all_generators
from lessons_lib.language import languages


@pytest.mark.parametrize("language", languages())
def test_each_page_of_a_paper_prints_on_one_side_and_the_key_fits_across(
    browser, tmp_path, language
):
    names = [*all_generators(), *CLAIMS]
    written = write_worksheets(tmp_path, copies=2, seed=1, exercises=names, language=language)
    with browser.new_page(viewport={"width": 964, "height": 700}) as page:  # Letter, lying down
        for kind in "Worksheets", "Workings":
            page.goto(written.files[kind].as_uri())
            printed = page.pdf(format="Letter")  # which is shorter than A4
            assert len(re.findall(rb"/Type /Page\b", printed)) == 2 * written.pages
        page.goto(written.files["Answer key"].as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 964
