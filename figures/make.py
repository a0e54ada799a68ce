"""Draw the concept map. Run `python figures/make.py` to regenerate it in every language."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import lessons_lib as ll
from lessons_lib.drawing.boxes import Mark, mark_shapes
from lessons_lib.drawing.shapes import Point, Shape, ellipse, line, polygon, rectangle, text
from lessons_lib.drawing.sprites import lamp_post, pedestrian, sprite
from lessons_lib.language import ENGLISH, _, in_language, languages
from tools.translation.pages import edition_folder

SIZE = (760, 430)
WIDTH, HEIGHT = 160, 182  # of a card
SMALL = (140, 88)  # the picture on a card
MATCHES = ll.match(*ll.pedestrian_scene())


def overlap() -> list[Shape]:
    return [
        rectangle((52, 24, 94, 62), fill="green", opacity=0.4),
        rectangle((24, 6, 94, 62), stroke="blue", width=2),
        rectangle((52, 24, 118, 82), stroke="vermilion", width=2, dash="dashed"),
    ]


def matching() -> list[Shape]:
    found, lamp, missed = (8, 20, 36, 84), (58, 20, 80, 84), (108, 44, 124, 82)
    marks = [Mark((5, 18, 39, 86), "TP", "TP"), Mark((54, 18, 84, 86), "FP", "FP")]
    marks.append(Mark((105, 41, 127, 84), "FN", "FN"))
    figures = pedestrian(found) + lamp_post(lamp) + pedestrian(missed, 2)
    return figures + mark_shapes(marks, SMALL, scale=0.85)


def confusion() -> list[Shape]:
    shapes = []
    for name, x, y in [("TP", 20, 4), ("FN", 71, 4), ("FP", 20, 45), ("–", 71, 45)]:
        fill = "grid" if name == "–" else name.lower()
        shapes.append(rectangle((x, y, x + 49, y + 39), fill=fill, opacity=0.4))
        shapes.append(text((x + 24.5, y + 19.5), name, anchor="middle", bold=True))
    return shapes


def rates() -> list[Shape]:
    shapes = []
    for y, name, wrong in [(12, _("precision"), "fp"), (54, _("recall"), "fn")]:
        total = MATCHES.tp + getattr(MATCHES, wrong)
        shapes.append(text((2, y), f"{name} {MATCHES.tp}/{total}", size=12))
        for i in range(total):
            look = {"fill": "tp"} if i < MATCHES.tp else {"stroke": wrong, "width": 1.8}
            shapes.append(ellipse((3 + 13.6 * i, y + 12, 13 + 13.6 * i, y + 22), **look))
    return shapes


def f1() -> list[Shape]:
    return bars({"P": MATCHES.precision, "R": MATCHES.recall, "F1": MATCHES.f1}, last="green")


def bars(values: dict[str, float], last: str) -> list[Shape]:
    shapes, step = [], SMALL[1] / len(values)
    for i, (name, value) in enumerate(values.items()):
        y, fill = step * (i + 0.5), last if i == len(values) - 1 else "slate"
        shapes.append(rectangle((38, y - 7, 38 + 120 * value, y + 7), fill=fill))
        if name in ("car", "cyclist", "pedestrian"):
            half = {"car": 15, "cyclist": 9, "pedestrian": 4}[name]
            shapes += sprite(name, (17 - half, y - 9, 17 + half, y + 9), i)
        else:
            shapes.append(text((17, y), name, size=12, anchor="middle"))
    return shapes


def area() -> list[Shape]:
    curve = ll.match(*ll.pedestrian_scene(hesitant=True)).curve()
    xs = np.repeat(np.append(0, curve.recall), 2)
    ys = np.concatenate([[0], np.repeat(curve.envelope, 2), [0]])
    steps = np.column_stack([14 + 116 * xs, 82 - 74 * ys])
    return [
        polygon(steps, fill="green", opacity=0.25),
        line(steps[1:], stroke="green", width=2),
        line([(14, 2), (14, 82), (132, 82)], stroke="muted"),
    ]


def mean() -> list[Shape]:
    truth = ll.scenes.streets()
    result = ll.evaluate(truth, ll.scenes.simulate_detector(truth), iou_threshold=0.5)
    values = {name: figures["AP"] for name, figures in result.per_class.items()}
    return bars(values | {"mAP": result.summary["mAP"]}, last="green")


def uses() -> list[Shape]:
    jobs = _("protocols\nyour detector\ndiagnosis\nother metrics\na project").splitlines()
    return [
        text((70, 9 + 17 * i), job, "blue", size=12, anchor="middle") for i, job in enumerate(jobs)
    ]


def card(x: float, y: float, title: str, chapter: str, question: str, picture: list) -> list[Shape]:
    middle = x + WIDTH / 2
    shapes = [
        rectangle((x, y, x + WIDTH, y + HEIGHT), fill="paper", stroke="muted"),
        text((middle, y + 17), title, size=13, anchor="middle", bold=True),
        text((middle, y + 35), chapter, "muted", size=11.5, anchor="middle"),
    ]
    for i, words in enumerate(question.split("\n")):
        shapes.append(text((middle, y + 152 + 15 * i), words, size=11.5, anchor="middle"))
    for shape in picture:
        points = tuple((x + 10 + across, y + 48 + down) for across, down in shape.points)
        shapes.append(replace(shape, points=points))
    return shapes


def arrow(*points: Point) -> list[Shape]:
    tip, step = np.array(points[-1]), np.sign(np.subtract(points[-1], points[-2]))
    base, side = tip - 10 * step, 5 * step[::-1]
    return [
        line([*points[:-1], base], stroke="ink", width=1.8),
        polygon([tip, base + side, base - side], fill="ink"),
    ]


def chapter(number: int) -> str:
    return _("Chapter {number}", number=number)


def concept_map() -> list[Shape]:
    xs, top, bottom = [12, 204, 396, 588], 12, 236
    places = [(x, top) for x in xs] + [(x, bottom) for x in reversed(xs)]
    cards = [
        ("IoU", _("Chapters 1 and 2"), _("How well do two\nboxes overlap?"), overlap()),
        (_("Matching"), chapter(3), _("Which box found\nwhich object?"), matching()),
        (_("Confusion matrix"), chapter(3), _("How many of\neach outcome?"), confusion()),
        (_("Precision, recall"), chapter(4), _("How much is right?\nAnd found?"), rates()),
        ("F1", chapter(5), _("Both in one, at one\nscore threshold"), f1()),
        ("AP", chapter(6), _("Both in one, over all\nscore thresholds"), area()),
        ("mAP", chapter(6), _("The mean of AP\nover the classes"), mean()),
        (_("In practice"), _("Chapters 7 to 15"), _("What to trust,\nand what to fix?"), uses()),
    ]
    shapes = [rectangle((0, 0, *SIZE), fill="panel")]
    shapes += [shape for place, one in zip(places, cards) for shape in card(*place, *one)]
    for x in xs[1:]:
        shapes += arrow((x - 32, top + 92), (x, top + 92))
    shapes += arrow((668, top + HEIGHT), (668, bottom))
    shapes += arrow((668, 212), (476, 212), (476, bottom))
    for x in xs[1:3]:
        shapes += arrow((x, bottom + 92), (x - 32, bottom + 92))
    return shapes


def draw(path: Path) -> None:
    ll.plots.draw_shapes(concept_map(), SIZE).figure.savefig(path, dpi=160)


if __name__ == "__main__":
    for language in languages():
        folder = Path(__file__).parents[1] if language == ENGLISH else edition_folder(language)
        (folder / "figures").mkdir(exist_ok=True)
        with in_language(language):
            draw(folder / "figures/concept_map.png")
