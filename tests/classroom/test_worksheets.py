import re
from fractions import Fraction
from html import unescape
from itertools import product

import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.classroom.paper.worksheets import CLAIMS
from lessons_lib.cli import main
from lessons_lib.exercises.street_picture import GRID


def worksheet(folder, *options):
    return CliRunner().invoke(main, ["worksheet", str(folder), *options])


def pages(path):
    return re.findall(r"<section>.*?</section>", path.read_text(encoding="utf-8"), re.S)


def table(page, name):
    rows = re.search(rf'<table class="{name}">(.*?)</table>', page, re.S)[1].split("<tr>")[2:]
    return [[re.sub("<.*?>", "", c) for c in re.findall("<td>(.*?)</td>", row)] for row in rows]


def squares(box):
    left, top, right, bottom = map(int, re.findall(r"\d+", box))
    return set(product(range(left, right), range(top, bottom)))


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    assert worksheet(folder, "--copies", "30", "--seed", "1").exit_code == 0
    return pages(folder / "worksheets-seed-1.html"), pages(folder / "answer-key-seed-1.html")


def test_the_key_agrees_with_counting_squares_on_the_students_sheet(printed):
    for sheet, key in zip(*printed, strict=True):
        people = {n: squares(box) for n, box in re.findall(r"<b>([A-F])</b> (\[.*?\])", sheet)}
        detections = []
        for (number, score, box, *_), row in zip(table(sheet, "overlaps"), table(key, "overlaps")):
            name = max(people, key=lambda name: len(people[name] & squares(box)))
            both, either = len(people[name] & squares(box)), len(people[name] | squares(box))
            assert row[3:5] == [name if both else "none", str(both)]
            assert row[6].split()[0] == (f"{both}/{either}" if both else "0")
            detections.append((float(score), number, name, 2 * both > either))

        taken, precisions, hits = set(), [], []
        ranked = sorted(detections, reverse=True)
        for rank, (_, number, name, fits) in enumerate(ranked, 1):
            hits.append(fits and name not in taken)
            taken |= {name} if fits else set()
            precisions.append(Fraction(len(taken), rank))
            row = table(key, "ranking")[rank - 1]
            assert [row[1], row[2][:2]] == [number, "TP" if hits[-1] else "FP"]
            assert row[3:] == [f"{len(taken)}/{rank}", f"{len(taken)}/{len(people)}"]
        ap = sum(max(precisions[i:]) for i in range(6) if hits[i]) / len(people)
        assert re.search(rf"\) = {ap} [=≈] {float(ap):.2f}", key)

        assert len(table(key, "counts")) == 2
        for (threshold, *_), row in zip(table(sheet, "counts"), table(key, "counts")):
            kept = [hit for hit, (score, *_) in zip(hits, ranked) if score >= float(threshold)]
            _, tp, fp, fn, precision, recall, f1 = row
            found, everybody = sum(kept), len(people)
            assert [int(tp), int(fp), int(fn)] == [found, kept.count(False), everybody - found]
            assert precision.endswith(f"{found / len(kept):.2f}") and len(kept) != everybody
            assert recall.endswith(f"{found / everybody:.2f}")
            assert f"= {Fraction(2 * found, len(kept) + everybody)} " in f1


def test_question_4_has_many_answers(tmp_path):
    worksheet(tmp_path, "--copies", "60")
    rows = [table(key, "counts") for key in pages(tmp_path / "answer-key-seed-1.html")]
    assert len({str([row[1:4] for row in both]) for both in rows}) >= 30


def test_thirty_different_sheets_hold_no_answers(printed):
    sheets, _ = printed
    assert len({str(table(sheet, "overlaps")) for sheet in sheets}) == 30
    for sheet in sheets:
        assert not any(any(row[3:]) for row in table(sheet, "overlaps"))
        assert not any(any(row[1:]) for row in table(sheet, "ranking"))
        assert not any(any(row[1:]) for row in table(sheet, "counts"))
        assert 'class="answer"' not in sheet


def test_no_answer_turns_on_a_tie_or_a_threshold():
    for seed in range(60):
        street = ll.exercise("mean_average_precision").variant(seed).values
        ious = ll.box_iou(street.boxes, street.people)
        assert abs(ious - 0.5).min() > 0.03 and (ious > 0).sum(axis=1).max() == 1
        assert all(len(set(column[column > 0])) == (column > 0).sum() for column in ious.T)
        assert len({*street.scores, *street.thresholds}) == 8
        assert len({tuple(box[:2]) for box in street.boxes}) == 6  # where the numbers go
        assert all(
            min(box) >= 0 and box[2] <= GRID[0] and box[3] <= GRID[1] for box in street.boxes
        )


def test_more_copies_keep_the_first_sheets_and_another_seed_keeps_the_key(tmp_path, printed):
    worksheet(tmp_path, "--copies", "1")
    worksheet(tmp_path, "--copies", "2")
    worksheet(tmp_path, "--copies", "2", "--seed", "2")
    assert pages(tmp_path / "answer-key-seed-1.html") == printed[1][:2]
    other = pages(tmp_path / "answer-key-seed-2.html")[0]
    assert table(other, "overlaps") != table(printed[1][0], "overlaps")


def test_an_edited_file_is_kept(tmp_path):
    worksheet(tmp_path, "--copies", "1")
    key = tmp_path / "answer-key-seed-1.html"
    key.write_bytes(key.read_bytes().replace(b"Evaluate a", b"in pairs"))
    edited = key.read_bytes()
    assert "is kept as" in worksheet(tmp_path, "--copies", "1").output
    assert (
        (tmp_path / "answer-key-seed-1.earlier-1.html").read_bytes() == edited != key.read_bytes()
    )


@pytest.mark.parametrize(
    "options",
    [
        "--copies 0",
        "--seed -1",
        "--questions 3",
        "--chapters 6-1",
        "--chapters 1 --questions 9",
        "--exercises iou",
        "--chapters 1 --exercises dice,f_beta --questions 1",
    ],
)
def test_bad_options_write_nothing(tmp_path, options):
    assert worksheet(tmp_path / "out", *options.split()).exit_code == 2
    assert not (tmp_path / "out").exists()


def test_a_chapter_without_generators_is_named(tmp_path):
    result = worksheet(tmp_path / "out", "--chapters", "0-2")
    assert result.exit_code == 2 and "no generated questions for chapter 0" in result.output


def test_a_key_that_held_other_sheets_is_kept(tmp_path):
    worksheet(tmp_path, "--copies", "2")
    worksheet(tmp_path, "--copies", "2")
    assert len(list(tmp_path.iterdir())) == 2
    before = (tmp_path / "answer-key-seed-1.html").read_bytes()
    assert "is kept as" in worksheet(tmp_path, "--copies", "1").output
    assert (tmp_path / "answer-key-seed-1.earlier-1.html").read_bytes() == before


def test_an_exam_has_a_secret_seed_with_which_the_key_writes_it_again(tmp_path):
    for folder in "ab":
        worksheet(tmp_path / folder, "--chapters", "1-6", "--copies", "4")
    (key, _, papers), (*_, others) = (sorted((tmp_path / folder).iterdir()) for folder in "ab")
    options = re.search("<code>(--seed .*?)</code>", key.read_text(encoding="utf-8"))[1].split()
    text = papers.read_text(encoding="utf-8")
    assert options[1] not in papers.name + text and pages(papers) != pages(others)
    assert 'class="answer"' not in text and "<li>" not in text
    assert not re.search(r"<script|https?:|\$", text)  # It prints with no network, and no LaTeX.
    assert len(pages(papers)) % (2 * 4) == 0
    worksheet(tmp_path / "again", *options, "--copies", "4")
    assert (tmp_path / "again" / key.name).read_bytes() == key.read_bytes()


def test_every_student_gets_the_same_topics_and_the_key_answers_their_own_numbers(tmp_path):
    worksheet(tmp_path, "--chapters", "4", "--questions", "4", "--copies", "10", "--seed", "5")
    table, key, papers = (path.read_text(encoding="utf-8") for path in sorted(tmp_path.iterdir()))
    titles = re.findall("<h2>(.*?)</h2>", papers)
    assert titles == titles[:4] * 10
    rates = re.findall(
        r"precision ([\d.]+) and recall ([\d.]+), on a test drive past (\d+)", papers
    )
    counts = [
        re.findall(rf'{name} <span class="box">.*?>(\d+)<', key) for name in ("TP", "FP", "FN")
    ]
    rows = re.findall(r"<tr><th>\d+</th>(.*)</tr>", table)
    assert [re.findall(r"\d+", row.split("<td>")[2]) for row in rows] == [*map(list, zip(*counts))]
    assert len(set(rates)) == 10
    for given, answer in zip(rates, zip(*counts), strict=True):
        tp, fp, fn = map(int, answer)
        expected = ll.precision(tp, fp), ll.recall(tp, fn), tp + fn
        assert tuple(map(float, given)) == pytest.approx(expected)


def exam(folder, *options):
    assert worksheet(folder, "--copies", "1", *options).exit_code == 0
    key, _, paper = (unescape(path.read_text("utf-8")) for path in sorted(folder.iterdir()))
    return key, paper, re.findall(r"<h2>\d+\. (.*?) <small>(\d+) points", paper)


@pytest.mark.parametrize("seed", "123")
def test_every_exam_on_the_core_asks_each_main_skill_and_two_claims(tmp_path, seed):
    _, paper, questions = exam(tmp_path, "--chapters", "1-6", "--seed", seed)
    names = [f"{skill}_by_hand" for skill in ["jaccard", "iou", "match", "rates", "f1", "ap"]]
    titles = [ll.exercise(name).variant(1).title for name in [*names, "mean_of_what"]]
    assert [title for title, _ in questions] == [*titles, "Judge a claim", "Judge a claim"]
    assert f"{sum(int(points) for _, points in questions)} points, 45 minutes" in paper


def test_every_chapter_has_a_main_skill(tmp_path):
    exam(tmp_path, "--chapters", "1-15")
    workings = next(tmp_path.glob("workings-*")).read_text("utf-8")
    assert {*map(int, re.findall(r"Taught in chapter (\d+)", workings))} == {*range(1, 16)}


def test_named_exercises_are_the_whole_paper_and_only_the_key_has_the_guides(tmp_path):
    key, paper, questions = exam(tmp_path, "--exercises", ",".join([*CLAIMS, "f_beta"]))
    assert len(questions) == 1 + len(CLAIMS)
    for each in CLAIMS.values():
        assert each["claim"] in paper
        assert all(line in key and line not in paper for line in each["guide"])
