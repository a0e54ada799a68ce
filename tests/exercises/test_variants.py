import re
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.exercises import record
from lessons_lib.exercises.catalogue import all_generators
from tests.support import variant_answers

CHAPTERS = Path(__file__).parents[2] / "chapters"
each_generator = pytest.mark.parametrize("name", all_generators())


def variants(name, count):
    return [ll.exercise(name).variant(seed) for seed in range(count)]


def rounded(variant, answer):
    return [round(value, variant.places or 2) for value in answer.values()]


@each_generator
def test_the_library_gets_the_same_answer_from_the_printed_question(name):
    in_the_book = [ll.exercise(name)] if all_generators()[name].book else []
    for variant in variants(name, 12) + in_the_book:
        expected = list(getattr(variant_answers, name)(variant))
        assert list(variant.by_part.values()) == pytest.approx(expected), variant.prompt
        assert variant.check(expected).passed


@each_generator
def test_each_mistake_fails_and_is_named_even_when_rounded(name):
    for variant in variants(name, 12):
        assert variant.check(rounded(variant, variant.by_part)).passed
        assert len(variant.wrong_answers) >= 2
        for cause, answer in variant.wrong_answers.items():
            verdict = variant.check(rounded(variant, answer))
            assert (verdict.passed, verdict.cause, verdict.mistakes) == (False, cause, (cause,))
        assert not variant.check([12345] * len(variant.by_part)).cause


@each_generator
def test_answers_vary_and_suit_paper(name):
    drawn = variants(name, 60)
    assert len({tuple(rounded(variant, variant.by_part)) for variant in drawn}) >= 25
    for variant in drawn:
        for value in variant.by_part.values():
            assert float(Fraction(value).limit_denominator(50_000)) == pytest.approx(value, 1e-12)
        assert not re.search(r"\d{7}|\$", variant.prompt + variant.explanation)


@each_generator
def test_the_section_to_reread_is_in_the_chapter(name):
    (notebook,) = CHAPTERS.glob(f"{ll.exercise(name).chapter:02}_*.ipynb")
    assert f"## {all_generators()[name].section}" in notebook.read_text(encoding="utf-8")


@each_generator
def test_every_word_of_a_question_stands_in_its_generator(name):
    generator = all_generators()[name]
    texts = [generator.prompt, *generator.hints, *generator.working, *generator.terms.values()]
    known = set(re.findall("[a-z]{2,}", " ".join(texts))) | {"and"}
    for variant in variants(name, 12):
        shown = " ".join([variant.wording, *variant.hints, variant.explanation])
        assert variant.name == name and set(re.findall("[a-z]{2,}", shown)) <= known


@each_generator
def test_the_books_numbers_show_every_mistake_and_its_keys_suit_every_variant(name):
    each, generator = ll.exercise(name), all_generators()[name]
    if generator.book:
        assert [mistake.cause for mistake in each.mistakes] == list(generator.mistakes)
        assert each.variant(1).parts == each.parts and not each.variant(1).generator.remark


def test_a_verdict_lists_its_mistakes_by_their_english_templates():
    rates = ll.exercise("rates_to_counts").check({"tp": 240, "fp": 160, "fn": 60})
    assert rates.summary.startswith("Look again at `fp` and `fn`.")
    assert rates.mistakes == (rates.cause,) == ("Two of your numbers have changed places.",)
    assert ll.exercise("f1_by_hand").check(55.4).mistakes[0].startswith("That looks like a perc")
    assert len(ll.exercise("giou_by_hand").check([40, 1.5]).mistakes) == 2
    box = {"person": [0, 0, 4, 4], "box": [1, 1, 2, 2]}
    for name, answer in [("small_box_shift", "a"), ("inside_but_poor", box)]:
        verdict = ll.exercise(name).check(answer)
        assert verdict.cause and verdict.mistakes == (verdict.cause,)


def test_a_seed_gives_the_same_numbers_everywhere():
    answers = [ll.exercise(name).variant(1).by_part for name in sorted(all_generators())]
    text = " ".join(f"{value:.4f}" for answer in answers for value in answer.values())
    assert sha256(text.encode()).hexdigest()[:12] == "58110e6eb48f"


def test_hints_follow_one_another_and_name_the_variant():
    def again():
        return ll.exercise("f1_by_hand").variant(np.int64(901))

    assert 'll.exercise("f1_by_hand").variant(901).hint()' in again().check(5).note
    assert [again().hint()[:8] for _ in range(2)] == ["**Hint 1", "**Hint 2"]
    assert again().code in again().solution() and again().variant(2).seed == 2


def test_a_variant_does_not_solve_the_exercise(tmp_path, monkeypatch):
    monkeypatch.setattr(record, "progress_file", lambda: tmp_path / record.FILE)
    variant = ll.exercise("f1_by_hand").variant("Ada")
    assert variant.check(variant.answers).passed and not list(tmp_path.iterdir())
    assert ll.exercise("f1_by_hand").check(36 / 65).passed and list(tmp_path.iterdir())


def test_bad_requests_say_what_would_do():
    with pytest.raises(ll.InputError, match=r"has no variants. These have: .*iou_by_hand"):
        ll.exercise("more_sky").variant(1)
    with pytest.raises(ll.InputError, match="whole number or a text"):
        ll.exercise("dice").variant(None)
