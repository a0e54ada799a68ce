"""The decks, shown in Chromium with every other host blocked."""

import re

import pytest
from click import ClickException
from playwright.sync_api import expect

import lessons_lib as ll
from docs.site.builder.editions import folder_of
from docs.site.builder.quotes import find_cell
from docs.site.builder.slides import SOURCES, read_deck
from lessons_lib.language import in_language, languages
from tests.support.live_lab import PATIENCE

DECKS = sorted(path.stem for path in SOURCES.glob("*.md"))
# What sticks out of each slide, or is too small to read from the back.
FAULTS = """async (i) => {
    Reveal.slide(i);
    const section = Reveal.getCurrentSlide(), all = (it) => [...section.querySelectorAll(it)];
    if (section.querySelector(".ll-widget")) // its panels are drawn again once they have a size
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const frame = section.querySelector(".body").getBoundingClientRect();
    const parts = all(".body > *, .body img, .katex-html > *, .ll-panel, .ll-words, .ll-control");
    const outside = parts.map((part) => part.getBoundingClientRect()).some((box) =>
        box.width && Math.max(box.right - frame.right, box.bottom - frame.bottom,
                              frame.left - box.left, frame.top - box.top) > 2);
    const pixels = (it) => parseFloat(getComputedStyle(it).fontSize) * (it.getScreenCTM?.().a ?? 1);
    const size = pixels(section.querySelector(".body"));
    const labels = all(".ll-panel text, .ll-control *, .ll-words *, .ll-tabs *")
        .filter((it) => it.textContent && it.getBoundingClientRect().width);
    const label = Math.min(...labels.map(pixels));
    const still = all(".widget:not(.live)").length > 0;
    const title = section.querySelector("h2").textContent;
    const fine = !outside && !still && size >= 28 && label >= 23.9;
    return fine ? [] : [{ slide: i + 1, title, outside, still, size, label }];
}"""


def open_deck(new_reader, address, language="en"):
    address = f"{folder_of(language)}slides/{address}"
    reader = new_reader(viewport={"width": 1280, "height": 720}).open(address)
    reader.page.wait_for_selector(".reveal.ready", state="attached")
    return reader


def go_to(page, title):
    titles = page.locator(".slide h2").all_text_contents()
    page.evaluate("(i) => Reveal.slide(i)", next(i for i, t in enumerate(titles) if title in t))
    return page.locator("section.present")


def deck_of(tmp_path, text):
    (tmp_path / "deck.md").write_text(text, encoding="utf-8")
    return read_deck(tmp_path / "deck.md")


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_takes_90_minutes_and_every_slide_fits(deck, language, new_reader):
    reader = open_deck(new_reader, f"{deck}.html", language)
    seconds = reader.page.evaluate("Reveal.getSlides().map((slide) => +slide.dataset.timing)")
    assert sum(seconds) == 90 * 60 and min(seconds) >= 30
    reader.context.route(
        "**/worker.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    assert [fault for i in range(len(seconds)) for fault in reader.page.evaluate(FAULTS, i)] == []
    assert [r for r in reader.requests if not r.startswith((reader.url, "data:"))] == []


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_has_notes_and_no_result_is_typed_into_a_deck(deck):
    assert [
        step.title for step in read_deck(SOURCES / f"{deck}.md") if not step.notes.strip()
    ] == []
    text = (SOURCES / f"{deck}.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\b0\.\d+", text)) <= {"0.5"}  # the usual IoU threshold


def test_the_workshops_deck_keeps_to_the_notebooks_timetable():
    planned = re.findall(
        r"^\| (\d)\. .* \| (\d+) \| \d+", find_cell("workshop/timetable").source, re.M
    )
    steps = read_deck(SOURCES / "workshop.md")
    assert [(s.title[0], str(s.start)) for s in steps if s.title[0].isdigit()] == planned


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("@picture workshop/nothing", "No cell has that name.*two-boxes"),
        ("@widget 99/two-boxes", "no chapter '99'"),
        ("@picture workshop/timetable", "no picture"),
        ("@picture figures/nothing.png", "no figures/nothing.png"),
        ("@question workshop/timetable", "no folded answer"),
        ("@question workshop/matching-try 7", "no question and answer 7"),
        ("@table workshop/coco-table mAP, mAP60", "no table with those rows"),
        ("@text workshop unheard of", "0 paragraphs"),
        ("@text workshop box", r"\d\d paragraphs"),
        ("@exercise nothing", "nothing"),
        ("@film workshop/two-boxes", "The kinds are"),
        ("## No minutes", "3 min"),
    ],
)
def test_what_the_book_does_not_have_fails_the_build(tmp_path, line, words):
    with pytest.raises(ClickException, match=f"deck.md.*{words}"):
        deck_of(tmp_path, f"# A deck (1 min)\n{line}\n")


def test_an_exercise_brings_its_answer_and_the_wrong_ones(tmp_path):
    (step,) = deck_of(tmp_path, "## (4 min)\n@exercise iou_by_hand\n")
    assert step.title.startswith("Exercise 2.1") and "60" not in step.shown
    assert "intersection = 12, union = 60, iou = 0.2" in step.answer
    assert "union = 72" in step.notes and ll.exercise("iou_by_hand").mistakes[0].cause in step.notes


def test_a_banner_has_only_the_choices_that_the_answer_names(tmp_path):
    (step,) = deck_of(tmp_path, "## Buy (3 min)\n@question 05/predict-purchase\n")
    banner = step.answer.partition("</blockquote>")[0]
    assert re.findall("Model .", banner) == ["Model B"]


@pytest.mark.parametrize("deck", DECKS)
def test_a_chinese_deck_has_the_same_choices_and_answers(deck):
    def letters(step):
        parts = step.shown, "".join(re.findall("(?s)<blockquote>.*?</blockquote>", step.answer))
        return [re.findall(r"<strong>([a-h])\.</strong>", part) for part in parts]

    english = read_deck(SOURCES / f"{deck}.md")
    with in_language("zh"):
        chinese = read_deck(SOURCES / f"{deck}.md")
    assert list(map(letters, chinese)) == list(map(letters, english))


@pytest.mark.parametrize("deck", DECKS)
def test_a_claim_is_put_to_the_vote_and_gets_a_verdict(deck):
    for step in read_deck(SOURCES / f"{deck}.md"):
        if "<blockquote>" in step.shown:
            assert "True or false?" in step.shown and "False." in step.answer, step.title


def test_a_vote_a_live_widget_and_the_speaker_view(new_reader):
    reader = open_deck(new_reader, "workshop.html")
    page = reader.page
    slide = go_to(page, "Half on, half off")
    expect(slide.locator(".choices li")).to_have_count(3)
    expect(slide).not_to_contain_text("three halves")
    page.keyboard.press("ArrowRight")
    expect(slide.locator("blockquote")).to_have_text("b. 1/3")
    expect(slide).to_contain_text("three halves")

    page.keyboard.press("ArrowRight")
    widget, address = reader.widget("two_boxes"), page.evaluate("Reveal.getIndices().h")
    column = widget.handle("b").bounding_box()["width"] / 12
    widget.drag(widget.handle("b"), 2 * column, 0, at=(0.92, 0.5))
    assert float(widget.values["IoU"]) == 0.5
    for key in ("ArrowRight", "ArrowRight", "Space", "n"):
        page.keyboard.press(key)
    assert float(widget.values["IoU"]) == pytest.approx(1 / 3, abs=0.005)
    widget.drag(widget.handle("b"), -8 * column, 0, touch=True, at=(0.92, 0.5))
    assert page.evaluate("Reveal.getIndices().h") == address
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == address + 1

    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Minute 21 to 22", timeout=PATIENCE)
    for key, slide in [("ArrowRight", address + 2), ("PageUp", address + 1)]:
        popup.value.keyboard.press(key)
        page.wait_for_function("(i) => Reveal.getIndices().h === i", arg=slide)


def test_a_deck_prints_one_page_a_slide_with_pictures_for_widgets(new_reader):
    page = open_deck(new_reader, "workshop.html?print-pdf").page
    page.locator(".pdf-page").first.wait_for()  # reveal.js takes the slides out to lay out pages
    expect(page.locator(".pdf-page")).to_have_count(slides := page.locator("section").count())
    expect(page.locator(".widget img").first).to_be_visible()
    assert page.locator(".ll-widget").count() == 0
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == slides
