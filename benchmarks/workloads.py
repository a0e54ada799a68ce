"""Simulated data sets of realistic shape, written as COCO files that every tool can read."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

import lessons_lib as ll


class Shape(NamedTuple):
    images: int
    classes: int
    objects: int
    detections: int
    uneven: bool = False  # as crowds really come: very full images, and boxes of every size


SHAPES = {
    "COCO-sized": Shape(5_000, 80, 36_000, 500_000),
    "sparse": Shape(5_000, 80, 36_000, 45_000),
    "crowded": Shape(1_000, 1, 60_000, 100_000),
    "uneven crowds": Shape(1_000, 1, 60_000, 100_000, uneven=True),
    "100 images": Shape(100, 80, 720, 10_000),
    "ten times": Shape(50_000, 80, 360_000, 5_000_000),
    "many classes": Shape(3_000, 600, 40_000, 300_000),
    "few classes": Shape(10_000, 5, 120_000, 250_000),
}
PICTURE = np.array([640, 480])


def _boxes(rng: np.random.Generator, n: int, typical_side: float | None) -> np.ndarray:
    """Rows of x, y, w, h inside the picture. With no typical side, any from 3 to 450 pixels."""
    if typical_side is None:
        size = np.exp(rng.uniform(np.log(3), np.log(450), (n, 1)) + rng.normal(0, 0.3, (n, 2)))
        size = size.clip(3, 450)
    else:
        size = typical_side * np.exp(rng.normal(0, 0.9, (n, 1)) + rng.normal(0, 0.3, (n, 2)))
        size = size.clip(2, PICTURE - 1)
    return np.hstack([rng.random((n, 2)) * (PICTURE - size), size])


def simulate(shape: Shape, seed: int) -> tuple[ll.Truth, ll.Detections, ll.Detections]:
    """Truth and two detectors. Classes are uneven, and cluster in images as real ones do."""
    rng = np.random.default_rng(seed)
    frequency = 1 / np.arange(1, shape.classes + 1) ** 1.1
    frequency /= frequency.sum()
    crowded = shape.classes == 1 and not shape.uneven
    busy = np.ones(shape.images) if crowded else rng.exponential(size=shape.images)
    if crowded:
        image = np.arange(shape.objects) % shape.images
    else:
        image = np.sort(rng.choice(shape.images, shape.objects, p=busy / busy.sum()))
    themes = rng.choice(shape.classes, (shape.images, 4), p=frequency)
    label = themes[image, rng.choice(4, shape.objects, p=[0.55, 0.25, 0.12, 0.08])]
    typical_side = 35 if crowded else 55
    boxes = _boxes(rng, shape.objects, None if shape.uneven else typical_side).round(2)
    truth = ll.Truth(
        boxes,
        label + 1,
        image + 1,
        box_format="xywh",
        all_image_ids=range(1, shape.images + 1),
        class_names={i + 1: f"class {i + 1}" for i in range(shape.classes)},
        crowd=rng.random(shape.objects) < (0 if crowded else 0.012),
        area=(boxes[:, 2] * boxes[:, 3] * rng.uniform(0.4, 0.9, shape.objects)).round(2),
    )
    by_image = np.argsort(image, kind="stable")
    n_in_image = np.bincount(image, minlength=shape.images)

    def detector(skill: float) -> ll.Detections:
        """It draws 100 boxes or more in each image, and keeps the best-scored ones overall."""
        n = max(shape.detections, 100 * shape.images)
        where = np.arange(n) * shape.images // n
        # Seven in ten aim at an object, so most objects get several near-duplicates.
        aimed = (rng.random(n) < 0.7) & (n_in_image[where] > 0)
        pick = np.cumsum(n_in_image)[where] - 1 - rng.integers(n_in_image[where].clip(1))
        target = by_image[pick]
        error = rng.uniform(0.02, 0.3, (n, 1)) / skill * rng.normal(size=(n, 4))
        size = boxes[target, 2:] * np.exp(error[:, 2:])
        centre = boxes[target, :2] + boxes[target, 2:] * (0.5 + error[:, :2])
        found = np.where(aimed[:, None], np.hstack([centre - size / 2, size]), _boxes(rng, n, 45))
        right = aimed & (rng.random(n) < 0.8)
        named = np.where(right, label[target], rng.choice(shape.classes, n, p=frequency))
        logit = np.where(right, 2 - 12 * abs(error).mean(axis=1), -3) + rng.normal(size=n)
        scores = (1 / (1 + np.exp(-logit))).round(5)
        drawn = ll.Detections(found.round(2), scores, named + 1, where + 1, box_format="xywh")
        return drawn.select(np.sort(np.argsort(-scores)[: shape.detections]))

    return truth, detector(1.0), detector(1.05)


def _records(boxes: ll.Truth | ll.Detections, **columns: np.ndarray) -> list[dict]:
    bbox = ll.convert_boxes(boxes.boxes, "xyxy", "xywh").round(6)
    columns = {"image_id": boxes.image_ids, "category_id": boxes.labels, "bbox": bbox} | columns
    return [dict(zip(columns, row)) for row in zip(*(c.tolist() for c in columns.values()))]


def write(folder: Path, truth: ll.Truth, a: ll.Detections, b: ll.Detections | None = None) -> None:
    """Write truth.json, a.json and b.json."""
    folder.mkdir(parents=True, exist_ok=True)
    ids, crowd = np.arange(1, len(truth) + 1), truth.crowd.astype(int)
    content = {
        "info": {},
        "images": [{"id": image, "width": 640, "height": 480} for image in truth.images],
        "categories": [{"id": i, "name": n} for i, n in zip(truth.classes, truth.class_names)],
        "annotations": _records(truth, id=ids, area=truth.area, iscrowd=crowd),
    }
    (folder / "truth.json").write_bytes(msgspec.json.encode(content))
    for name, detections in [("a", a), ("b", b)]:
        if detections is not None:
            records = _records(detections, score=detections.scores)
            (folder / f"{name}.json").write_bytes(msgspec.json.encode(records))


def real_voc(archive: Path, folder: Path) -> None:
    """Unpack Pascal VOC files, and write the same boxes as COCO files for the peers."""
    shutil.unpack_archive(archive, folder, filter="data")
    truth, detections = ll.load(folder / "Annotations", folder / "results")
    truth = truth.replace(
        labels=truth.class_index + 1,
        image_ids=truth.image_ids.astype(int),
        all_image_ids=[int(image) for image in truth.images],
        class_names=dict(enumerate(truth.class_names, start=1)),
    )
    labels = truth.find_classes(detections.classes)[detections.class_index] + 1
    write(
        folder, truth, detections.replace(labels=labels, image_ids=detections.image_ids.astype(int))
    )


if __name__ == "__main__":
    name, target, source = sys.argv[1:]  # the source is a seed, or an archive of real files
    if name in SHAPES:
        truth, a, b = simulate(SHAPES[name], int(source))
        write(Path(target), truth, a, b if name == "COCO-sized" else None)
    else:
        real_voc(Path(source), Path(target))
