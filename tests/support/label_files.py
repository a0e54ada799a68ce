"""One simulated data set, and writers that save it in each file format."""

import json
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.errors import PLACE

SIZE = (512, 256)  # powers of two, so that YOLO's fractions are exact
NAMES = ["Car", "Pedestrian", "traffic light"]
IMAGES = [f"{i:06}" for i in range(1, 21)]


class Row(NamedTuple):
    image: str
    label: int
    box: tuple
    score: float | None = None


def scene(seed=0):
    """Objects on all images but the last, and detections on all but the first."""
    rng = np.random.default_rng(seed)
    objects, found = [], []
    for image in IMAGES:
        for _ in range(4):
            (x, y), (w, h) = rng.integers(8, [400, 140]), rng.integers(24, 104, 2)
            box, label = np.array([x, y, x + w, y + h]), int(rng.integers(3))
            if image != IMAGES[-1]:
                objects.append(Row(image, label, tuple(box.tolist())))
            for spread in (3, 8) if image != IMAGES[0] else ():
                moved = box + rng.integers(-spread, spread + 1, 4)
                found.append(Row(image, label, tuple(moved.tolist()), float(rng.random())))
    return objects, found


def in_memory(objects, found):
    images, labels, boxes, _ = zip(*objects)
    truth = ll.Truth(boxes, labels, images, class_names=NAMES, all_image_ids=IMAGES)
    images, labels, boxes, scores = zip(*found)
    return truth, ll.Detections(boxes, scores, labels, images)


def put(path, content):
    """Write text, bytes, or a list or dict as JSON, and give the path back."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list | dict):
        content = json.dumps(content)
    path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
    return path


def folder(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        put(path / name, content)
    return path


def record(bbox, image=1, label=1, **fields):
    return {"image_id": image, "category_id": label, "bbox": list(bbox), **fields}


def instances(*annotations, images=(1,), names=("car",)):
    return {
        "images": [image if isinstance(image, dict) else {"id": image} for image in images],
        "annotations": list(annotations),
        "categories": [{"id": i, "name": name} for i, name in enumerate(names, 1)],
    }


def xml(*objects, head=""):
    """A VOC file. Each object is a name, corners, and any more XML."""
    parts = [
        f"<object>{''.join(more)}<name>{name}</name>{bndbox(box)}</object>"
        for name, box, *more in objects
    ]
    return f"<annotation>{head}{''.join(parts)}</annotation>"


def bndbox(box):
    tags = zip(("xmin", "ymin", "xmax", "ymax"), box)
    return f"<bndbox>{''.join(f'<{tag}>{value}</{tag}>' for tag, value in tags)}</bndbox>"


def kitti_line(name, box, *score):
    return _line(name, 0, 0, -10, *box, -1, -1, -1, -1000, -1000, -1000, -10, *score)


def _line(*fields, mark=" "):
    return mark.join(str(field) for field in fields if field is not None) + "\n"


def _by_image(rows, line):
    return {f"{i}.txt": "".join(line(row) for row in rows if row.image == i) for i in IMAGES}


def write_coco(path, rows):
    """Ids that are neither the file stems nor the class indices, as in COCO itself."""
    records = [
        record((x1, y1, x2 - x1, y2 - y1), 100 + int(image), label + 1, score=score)
        for image, label, (x1, y1, x2, y2), score in rows
    ]
    images = [
        {"id": 100 + int(i), "file_name": f"{i}.jpg", "width": SIZE[0], "height": SIZE[1]}
        for i in IMAGES
    ]
    return put(path / "coco.json", instances(*records, images=images, names=NAMES))


def write_voc(path, rows):
    if rows[0].score is None:
        objects = {i: [(NAMES[r.label], r.box) for r in rows if r.image == i] for i in IMAGES}
        return folder(path, {f"{i}.xml": xml(*objects[i]) for i in IMAGES})
    for label, name in enumerate(NAMES):
        lines = [_line(r.image, r.score, *r.box) for r in rows if r.label == label]
        put(path / f"comp4_det_test_{name}.txt", "".join(lines))
    return path


def write_yolo(path, rows):
    def line(row):
        [box] = ll.convert_boxes(row.box, "xyxy", "cxcywh") / (SIZE * 2)
        return _line(row.label, *box, row.score)

    return folder(path, _by_image(rows, line) | {"classes.txt": "\n".join(NAMES)})


def write_kitti(path, rows):
    return folder(path, _by_image(rows, lambda r: kitti_line(NAMES[r.label], r.box, r.score)))


def write_csv(path, rows):
    header = "filename,class,xmin,ymin,xmax,ymax" + ("\n" if rows[0].score is None else ",score\n")
    lines = [_line(f"{r.image}.jpg", NAMES[r.label], *r.box, r.score, mark=",") for r in rows]
    return put(path / "boxes.csv", header + "".join(lines))


WRITERS = {
    "coco": write_coco,
    "voc": write_voc,
    "yolo": write_yolo,
    "kitti": write_kitti,
    "csv": write_csv,
}


@contextmanager
def in_a_terminal():
    before = PLACE.set("terminal")
    try:
        yield
    finally:
        PLACE.reset(before)


def refusal(*paths, **options):
    """The message with which `load` refuses these files, as the command words it."""
    with in_a_terminal(), pytest.raises(ll.InputError) as error:
        ll.load(*paths, **options)
    return str(error.value)


def scored(*paths, protocol="coco", **options):
    return ll.evaluate(*ll.load(*paths, **options), protocol=protocol)


def noticed(result, words):
    return any(words in notice for notice in result.notices)
