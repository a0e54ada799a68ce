"""Answers written as learners write them: right in other ways, wrong, and badly behaved."""

import sys
import warnings
from fractions import Fraction

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.exercises import guard
from lessons_lib.exercises.feedback.known import made_together
from tests.support.learners import answer_from, verdict_on

IOU = ll.exercise("iou")

RIGHT = {
    "iou with slices in float32": """
        def iou(a, b):
            a, b = a.astype(np.float32), b.astype(np.float32)
            shared = np.prod((np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0))
            return shared / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - shared + 1e-9)
    """,
    "iou with fractions, lists and an allowed helper": """
        from fractions import Fraction
        def iou(a, b):
            x1, y1, x2, y2, u1, v1, u2, v2 = map(Fraction, a + b)
            if x2 <= u1 or u2 <= x1 or y2 <= v1 or v2 <= y1:
                return 0
            shared = (min(x2, u2) - max(x1, u1)) * (min(y2, v2) - max(y1, v1))
            return shared / (Fraction(ll.box_area([a, b]).sum()) - shared)
    """,
    "iou_matrix with two loops": IOU.code
    + "\ndef iou_matrix(a, b): return [[iou(p, q) for q in b] for p in a]",
    "match with arrays, the first winning ties": """
        def match(ious, scores, threshold):
            ious, hits = ious.astype(np.float32), np.zeros(len(scores), dtype=int)
            for d in np.argsort(-scores, kind="stable"):
                if ious.shape[1] and ious[d].max() >= threshold:
                    hits[d], ious[:, ious[d].argmax()] = 1, -1
            return hits
    """,
    "match with lists, the last winning ties": """
        def match(ious, scores, threshold):
            owner = {}
            for score in sorted(scores, reverse=True):
                d, best, bar = scores.index(score), None, threshold
                for t, value in enumerate(ious[d]):
                    if t not in owner and value >= bar:
                        best, bar = t, value
                if best is not None:
                    owner[best] = d
            return tuple(d in owner.values() for d in range(len(scores)))
    """,
    "average_precision with lists": """
        def average_precision(hits, n_truth):
            if not hits:
                return 0
            precision = [hits[:k].count(True) / k for k in range(1, len(hits) + 1)]
            return sum(max(precision[k:]) for k, hit in enumerate(hits) if hit) / n_truth
    """,
    "average_precision with sentinels": """
        def average_precision(hits, n_truth):
            tp, fp = np.cumsum(hits), np.cumsum(~hits)
            recall, precision = np.r_[0, tp / n_truth, 1], np.r_[0, tp / (tp + fp), 0]
            for i in range(len(precision) - 1, 0, -1):
                precision[i - 1] = max(precision[i - 1], precision[i])
            return (np.diff(recall) * precision[1:]).sum()
    """,
    "best_threshold with the library's rates": """
        def best_threshold(scores, hits, n_truth):
            def f1(cut):
                tp, kept = hits[scores >= cut].sum(), (scores >= cut).sum()
                return ll.f1(ll.precision(tp, kept - tp), ll.recall(tp, n_truth - tp))
            return max(scores, key=f1)
    """,
}

WRONG = [
    (
        "iou",
        "side of their overlap comes out negative",
        """
        def iou(a, b):
            shared = np.prod(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]))
            return shared / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - shared)
        """,
    ),
    (
        "iou",
        "counts the intersection twice",
        """
        def iou(a, b):
            w, h = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
            return w * h / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]))
        """,
    ),
    (
        "match",
        "matched twice",
        "def match(ious, scores, threshold): return ious.max(axis=1) >= threshold",
    ),
    (
        "match",
        "order of the list",
        """
        def match(ious, scores, threshold):
            ious, hits = ious.copy(), []
            for row in ious:
                hits.append(row.max() >= threshold)
                if hits[-1]:
                    ious[:, row.argmax()] = 0
            return hits
        """,
    ),
    (
        "average_precision",
        "under the zigzag",
        """
        def average_precision(hits, n_truth):
            return sum(np.mean(hits[: k + 1]) for k in np.flatnonzero(hits)) / n_truth
        """,
    ),
    (
        "f_beta",
        "favours precision",
        "def f_beta(p, r, beta): return (1 + beta**2) * p * r / (p + beta**2 * r)",
    ),
]

ENDLESS = [
    "while True: pass",
    "while a[0] < 99:\n        b = np.sort(np.ones(100)) + 1",
    "while True:\n        try:\n            a[0] + 1\n        except Exception:\n            pass",
    "while True:\n        try:\n            a[0] + 1\n        except:\n            continue",
    "while True:\n        try:\n            while True: pass\n"
    "        except BaseException as error: b = error",
    "try:\n        while True: print('again')\n    finally:\n        return 0.5",
    "return sum(1 for _ in iter(int, 1))",
]


@pytest.mark.parametrize("approach", RIGHT)
def test_any_correct_approach_passes(approach):
    for seed in range(5):
        verdict = verdict_on(approach.split()[0], RIGHT[approach], seed=seed)
        assert verdict.passed, verdict.message


@pytest.mark.parametrize(("name", "cause", "source"), WRONG, ids=[row[1] for row in WRONG])
def test_a_mistake_is_known_by_behaviour_even_beside_another(name, cause, source):
    assert cause in verdict_on(name, source).cause


def test_the_case_shown_is_one_that_fails_with_the_form_the_learner_meant():
    # With lists, `-1 * scores` is empty: no error, and a wrong result on nearly every case.
    source = """
        def match(ious, scores, threshold):
            hits, free = [False] * len(scores), np.ones(np.shape(ious)[-1], dtype=bool)
            for d in np.argsort(-1 * scores):
                choices = np.where(free, ious[d], -1)
                if choices.max() >= threshold:
                    hits[d], free[choices.argmax()] = True, False
            return hits
    """
    assert "There are no objects here" in verdict_on("match", source).cause


def test_a_wrong_matching_is_shown_the_right_one_turn_by_turn():
    verdict = verdict_on("match", ll.exercise("match").code.replace("t not in taken and ", ""))
    assert "scores = [0.8, 0.4]" in verdict.message
    assert 0 < verdict.picture.find("TP: t = 0") < verdict.picture.find("FP: none ≥ 0.5")


def test_pixels_may_be_pairs_as_in_the_chapter():
    answer = {"a": {(0, 0)}, "b": {(0, 0), (0, 1)}, "c": {(0, 1)}}
    assert ll.exercise("alike_in_a_chain").check(answer).passed


def test_words_in_place_of_bools_are_named():
    verdict = ll.exercise("match").check(lambda ious, scores, threshold: ["TP"] * len(scores))
    assert "holds text" in verdict.message


def test_a_diagnosis_shows_the_case_and_a_picture():
    verdict = verdict_on("iou", IOU.code.replace(" - intersection", ""))
    lines = [line.strip() for line in verdict.message.splitlines()]
    assert lines[1:5] == [
        "a = [0, 0, 4, 4]",
        "b = [2, 2, 6, 6]",
        "expected = 0.14286",
        "got      = 0.125",
    ]
    assert "<svg" in verdict._repr_html_()


def test_an_unknown_mistake_gets_the_smallest_failing_case_and_no_guess():
    right = answer_from(ll.exercise("average_precision").code, "average_precision")
    verdict = ll.exercise("average_precision").check(lambda h, n: right(h, n) + (len(h) >= 3))
    assert "hits = [False, True, True]\n" in verdict.message
    assert verdict.cause == ""


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("a[0] + 1", "returned None"),
        ("return [0.5, 0.5]", "should be a number, and is a list of 2 values"),
        ("return np.ones((1, 1))", "a list of 1 row of 1 value"),
        ("return '0.5'", "and is text"),
        ("return (x for x in a)", "is a list of 4 values"),
        ("return np.float64(0) / 0", "nan or inf"),
        ("return 10**5000", "nan or inf"),
        ("return a[7]", "At line 2, in iou: return a[7]"),
        ("return np.concatenate(a, b)", "At line 2, in iou: return np.concatenate(a, b)"),
        ("return max(np.array(a), np.array(b))", "`np.maximum`"),
        ("raise SystemExit", "raised `SystemExit`"),
        ("return iou(a, b)", "raised `RecursionError`"),
        ("return [a] * 100_000", "wrong type or shape"),
    ],
)
def test_a_badly_behaved_answer_gets_a_useful_message(body, words):
    with warnings.catch_warnings(action="error"):
        verdict = verdict_on("iou", f"def iou(a, b):\n    {body}")
    assert verdict.status == "failed"
    assert words in verdict.message
    assert len(verdict.message) < 2000


def test_the_wrong_thing_handed_over_is_named():
    assert "could not call your function as `iou(a, b)`" in IOU.check(lambda a: 0).message
    assert "without calling it" in IOU.check(0.25).message
    right = answer_from(IOU.code, "iou")
    assert "rounded" in IOU.check(lambda a, b: round(right(a, b), 2)).message


@pytest.mark.parametrize("body", ENDLESS)
def test_an_endless_loop_is_stopped_and_the_earlier_tracer_restored(body):
    def earlier(frame, event, arg):
        return None

    before = sys.gettrace()
    sys.settrace(earlier)
    try:
        verdict = verdict_on("iou", f"def iou(a, b):\n    {body}")
        after = sys.gettrace()
    finally:
        sys.settrace(before)
    assert "endless loop" in verdict.message
    assert after is earlier


def test_a_loop_that_waits_is_stopped(monkeypatch):
    monkeypatch.setattr(guard, "MAX_SECONDS", 0.05)
    source = "import time\ndef iou(a, b):\n    while True:\n        time.sleep(0.01)"
    assert "endless loop" in verdict_on("iou", source).message


def test_interrupting_the_kernel_still_works():
    with pytest.raises(KeyboardInterrupt):
        verdict_on("iou", "def iou(a, b): raise KeyboardInterrupt")


@pytest.mark.parametrize(
    "source",
    [
        "iou = ll.box_iou",
        "def iou(a, b): return ll.box_iou([a], [b]).item()",
        "mine = ll.box_iou\ndef helper(*boxes): return mine(*boxes)\n"
        "def iou(a, b): return helper([a], [b])[0, 0]",
        "def iou(a, b):\n    from lessons_lib import box_iou as f\n    return f([a], [b])[0, 0]",
    ],
)
def test_calling_the_library_is_noticed_under_any_name(source):
    verdict = verdict_on("iou", source)
    assert not verdict.passed
    assert "library's own `box_iou`" in verdict.message


def test_library_code_that_the_garbage_collector_runs_is_not_the_answers_call():
    right = answer_from(IOU.code, "iou")
    unfinished = [made_together(IOU.mistakes, 1) for _ in IOU.all_cases()]
    assert all(next(each) for each in unfinished)

    def iou(a, b):
        garbage = [unfinished.pop()]
        garbage.append(garbage)
        del garbage
        [[] for _ in range(1000)]  # enough new objects to start a collection
        return right(a, b)

    assert IOU.check(iou).passed


def test_printing_is_shown_for_the_failing_case_only(capsys):
    verdict = verdict_on("iou", "def iou(a, b):\n    for n in range(50): print(n)\n    return 7")
    assert "(50 lines in all)" in verdict.message
    assert len(verdict.message.splitlines()) < 20
    assert capsys.readouterr() == ("", "")


def test_the_capstone_names_a_function_that_was_not_pasted():
    capstone = ll.exercise("mean_average_precision")
    source = capstone.code + "\ndef iou(a, b): ..."
    assert "`iou`, whose body is still empty" in verdict_on(capstone.name, source).message


def test_the_capstone_gives_the_librarys_map():
    capstone = ll.exercise("mean_average_precision")
    own = answer_from(capstone.code, capstone.variable)
    truth = ll.scenes.streets(20, seed=1)
    detections = ll.scenes.simulate_detector(truth, seed=1)
    streets = (
        list(zip(truth.image_ids, truth.labels, truth.boxes)),
        list(zip(detections.image_ids, detections.labels, detections.boxes, detections.scores)),
    )
    for objects, guesses in [streets, *capstone.all_cases()]:
        images, labels, boxes = zip(*objects)
        truth = ll.Truth(boxes, labels, images, all_image_ids=range(20))
        images, labels, boxes, scores = ([row[i] for row in guesses] for i in range(4))
        result = ll.evaluate(
            truth,
            ll.Detections(np.reshape(boxes, (-1, 4)), scores, labels, images),
            protocol=ll.COCO.replace(interpolation="all-point"),
            iou_threshold=0.5,
        )
        assert own(objects, guesses) == pytest.approx(result.summary["mAP"], abs=1e-12)


def test_a_number_may_be_given_in_any_usual_way():
    exercise = ll.exercise("f1_by_hand")
    for right in 0.55, 0.554, 36 / 65, Fraction(36, 65), "36/65", np.float32(36 / 65):
        assert exercise.check(right).passed
    assert "percentage" in exercise.check(55.4).cause
    assert "very close" in exercise.check(0.56).summary
    assert "0.55" not in exercise.check(0.1).message


def test_a_partly_right_calculation_says_which_part_is_wrong():
    exercise = ll.exercise("match_by_hand")
    message = exercise.check({"TP": 2, "FP": 3, "FN": 9}).message
    assert "Look again at `fn`. You have `tp` and `fp` right." in message
    assert "Fill in `fn`" in exercise.check({"tp": 2, "fp": 3, "fn": ...}).message


def test_hints_come_one_at_a_time():
    IOU._hints_given = 0
    assert [IOU.hint()[:8] for _ in range(4)] == ["**Hint 1", "**Hint 2", "**Hint 3", "**Hint 1"]
    with pytest.raises(ll.InputError, match="hints 1 to 3"):
        IOU.hint(4)


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ll.InputError, match="Did you mean 'iou'"):
        ll.exercise("IoU")
