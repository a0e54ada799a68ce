"""COCO JSON: an instances file, or a list of results such as Ultralytics' predictions.json."""

import codecs
import io
import re
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats
from lessons_lib.metrics.data.ids import Coded, Id, find
from lessons_lib.readers.files import Encoding, opened
from lessons_lib.readers.parsed import ROTATED, Coder, Parsed, clean_id, coded, error_at
from lessons_lib.readers.shapes import quarter_turned

T = TypeVar("T")

SLICE = 200_000  # bytes of results decoded at a time, so that the records stay in the cache
BETWEEN_RECORDS = re.compile(rb"}\s*(,)\s*{")
LAYOUT = (
    'A COCO record looks like {"image_id": 1, "category_id": 1, "bbox": [x, y, width, height]}, '
    'with a "score" if it is a detection.'
)
SCORE_HINT = 'Give each detection a "score" that is a finite number.'
LVIS = (
    "The truth is LVIS's, whose rules disregard a class on the images that were not checked for "
    "it. Those rules are not applied here, so LVIS's own evaluator may give more."
)


class Result(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    """A detection with only the usual fields, which is the quickest to read."""

    image_id: int | str
    category_id: int | str
    bbox: tuple[float, float, float, float]
    score: float | None = None
    file_name: str | None = None


# msgspec builds only the fields named here, and skips the rest, such as segmentations.
class Annotation(Result, gc=False, forbid_unknown_fields=False):
    area: float | None = None
    iscrowd: int | bool | None = 0
    difficult: int | bool | None = 0
    ignore: int | bool | None = 0
    # Fields that change what bbox means:
    attributes: Any = None
    rotation: float | None = None
    angle: float | None = None
    theta: float | None = None
    rbox: Any = None
    bbox_mode: int | str | None = None


class Image(msgspec.Struct, gc=False):
    id: int | str
    file_name: str | None = None
    width: float | None = None
    height: float | None = None
    neg_category_ids: msgspec.Raw = msgspec.Raw()  # only LVIS has these


class Category(msgspec.Struct, gc=False):
    id: int | str
    name: str | int | None = None


class Instances(msgspec.Struct):
    annotations: list[Annotation]
    images: list[Image] | None = None
    categories: list[Category] | None = None


def read(path: Path, encoding: Encoding) -> Parsed:
    """The boxes of a COCO file, of either kind."""
    with opened(path) as raw:
        file = raw if raw.seekable() else io.BytesIO(raw.read())  # a pipe can be read only once
        if encoding.name:
            file = io.BytesIO(encoding.decode(file.read(), path).encode())
        try:
            if bracket := re.match(rb"(\xef\xbb\xbf)?\s*\[", file.read(SLICE)):
                return _read_results(file, bracket.end(), path)
            return _read_instances(_content(file), path)
        except InputError:
            Encoding(encoding.role).decode(_content(file), path)  # raises, if it is to blame
            raise


def _content(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read().removeprefix(codecs.BOM_UTF8)


def _read_instances(content: bytes, path: Path) -> Parsed:
    data = _decode(content, Instances, path)
    records, images = data.annotations, data.images or []
    _turn_upright(records, lambda row: f"{path}, record $.annotations[{row}]")
    _check_ids(path, "images", ((image.id, image.file_name) for image in images))
    _check_ids(path, "categories", [(each.id, each.name) for each in data.categories or []])
    image_ids = [clean_id(image.id) for image in images]
    named, index = coded([record.image_id for record in records])
    places = find(named, among=image_ids).tolist()  # an annotation's "1" is the list's image 1
    named = [image_ids[i] if i >= 0 else image for image, i in zip(named, places)]
    boxes = _boxes(records)
    areas = _floats([record.area for record in records])
    absent = np.array([record.area is None for record in records], bool)
    parsed = Parsed(
        path,
        lambda row: f"{path}, record $.annotations[{row}]",
        boxes,
        "xywh",
        labels=coded([record.category_id for record in records]),
        image_ids=Coded(named, index),
        layout="COCO JSON, x y w h",
        labels_are_ids=True,
        score_hint=SCORE_HINT,
        columns={
            "area": np.where(absent, boxes[:, 2] * boxes[:, 3], areas),
            "crowd": _floats([record.iscrowd or 0 for record in records]),
            "difficult": _floats([record.difficult or 0 for record in records]),
        },
        ignored=sum(1 for record in records if record.ignore and not record.iscrowd),
        listed=image_ids,
        lists_all_images=bool(images),
        file_names={n: i.file_name for n, i in zip(image_ids, images) if i.file_name},
        image_sizes={
            n: (i.width, i.height) for n, i in zip(image_ids, images) if i.width and i.height
        },
        class_names={
            clean_id(c.id): str(clean_id(c.id if c.name is None or c.name == "" else c.name))
            for c in data.categories or []
        },
    )
    if {record.score for record in records} - {None}:
        parsed.scores = _floats([record.score for record in records])
    if any(len(image.neg_category_ids) for image in images):
        parsed.notices.append(LVIS)
    return parsed


def _check_ids(path: Path, key: str, named: Iterable[tuple[Id, Id | None]]) -> None:
    """An id stands for one image, or one class."""
    names: dict[str, Id | None] = {}
    for row, (number, name) in enumerate(named):
        if (first := names.setdefault(str(number), name)) != name:
            message = f"{first!r} and {name!r} share the id {number!r}. Give each its own id."
            raise error_at(f"{path}, record $.{key}[{row}]", message)


def _turn_upright(records: Sequence[Any], where: Callable[[int], str]) -> None:
    """Apply CVAT's quarter turns, and refuse any other field that changes what bbox means."""
    for row, r in enumerate(records):
        if r.rotation or r.angle or r.theta or r.rbox:
            raise error_at(where(row), f"it has an angle, so the boxes are rotated. {ROTATED}")
        if r.bbox_mode is not None and r.bbox_mode not in (1, "1", "xywh", "XYWH_ABS"):
            message = f'"bbox_mode" is {r.bbox_mode!r}. Write each bbox as [x, y, width, height]'
            raise error_at(where(row), f"{message}, and remove that field.")
        if r.attributes and isinstance(r.attributes, dict) and r.attributes.get("rotation"):
            x, y, w, h = r.bbox
            try:
                degrees = float(str(r.attributes["rotation"]))
                x1, y1, x2, y2 = quarter_turned([x, y, x + w, y + h], degrees)
            except ValueError as error:
                raise error_at(where(row), str(error)) from None
            r.bbox = (x1, y1, x2 - x1, y2 - y1)


def _read_results(file: BinaryIO, start: int, path: Path) -> Parsed:
    boxes, labels, images = [], Coder(), Coder()
    scores: list[Floats] = []
    file_names: dict[Id, str] = {}
    for records in _slices(file, start, path):
        if records and isinstance(records[0], Annotation):
            _turn_upright(records, lambda row: f"{path}, record $[{sum(map(len, scores)) + row}]")
        boxes.append(_boxes(records).T.copy())  # column by column, as Detections stores them
        scores.append(_floats([record.score for record in records]))
        labels.add([record.category_id for record in records])
        images.add([record.image_id for record in records])
        if records and records[0].file_name:
            file_names |= {r.image_id: r.file_name for r in records if r.file_name}
    all_scores = np.concatenate(scores)
    return Parsed(
        path,
        lambda row: f"{path}, record $[{row}]",
        np.hstack(boxes).T,
        "xywh",
        labels.column(),
        images.column(),
        layout="COCO JSON, x y w h",
        labels_are_ids=True,
        scores=None if np.isnan(all_scores).all() else all_scores,
        score_hint=SCORE_HINT,
        file_names={clean_id(image): name for image, name in file_names.items()},
    )


def _boxes(records: Sequence[Result]) -> Floats:
    numbers: list[float] = []
    for record in records:
        numbers += record.bbox
    return _floats(numbers).reshape(-1, 4)


def _floats(numbers: Sequence[float | None]) -> Floats:
    try:  # struct turns Python's floats into raw ones faster than NumPy does
        return np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))
    except struct.error:
        return np.array(numbers, np.float64)  # None becomes nan


def _slices(file: BinaryIO, start: int, path: Path) -> Iterator[Sequence[Result]]:
    """A long list of records, a slice at a time, so that they are never all in memory at once."""
    kind: type = list[Result]
    done, margin = 0, 1000
    while True:
        file.seek(start)
        piece = file.read(SLICE + margin)
        cut = BETWEEN_RECORDS.search(piece, SLICE)
        if not cut and len(piece) == SLICE + margin:  # the records are long
            margin *= 2
            continue
        text = b"".join([b"[", memoryview(piece)[: cut.start(1)], b"]"]) if cut else b"[" + piece
        try:
            records: list[Result] = msgspec.json.decode(text, type=kind, strict=False)
        except (ValueError, RecursionError):
            if kind == list[Result]:  # perhaps there are more fields than the usual ones
                kind = list[Annotation]
                continue
            # The slice ends inside a record, or the file is broken. Decode it all to find out.
            yield _decode(_content(file), list[Annotation], path)[done:]
            return
        yield records
        if not cut:
            return
        start, done = start + cut.end(1), done + len(records)


def _decode(content: bytes, kind: type[T], path: Path) -> T:
    try:
        return msgspec.json.decode(content, type=kind, strict=False)
    except msgspec.ValidationError as error:
        if "`annotations`" in str(error) or " - at " not in str(error):
            message = 'this is not COCO JSON. Give an object with "annotations", or a results list.'
            raise error_at(path, f"{message} Labelling tools can export as COCO.") from None
        cause, record = str(error).rsplit(" - at ", 1)
        advice = LAYOUT + " Labelling tools can export as COCO." * ("`image_id`" in cause)
        if "bbox" in str(error) and re.search(rb'"rbox"|"bbox":\s*\[([^],]*,){4}', content):
            advice += f" With an angle, the boxes are rotated. {ROTATED}"
        raise error_at(f"{path}, record {record.strip('`')}", f"{cause}. {advice}") from None
    except (ValueError, RecursionError) as error:
        raise _syntax_error(content, str(error), kind, path) from None


def _syntax_error(content: bytes, cause: str, kind: type, path: Path) -> InputError:
    """The error for text that is not JSON, with its line and column."""
    if not content.strip():
        return error_at(path, "the file is empty. Export it again; for no detections, write [].")
    stop = re.search(r" \(byte (\d+)\)", cause)
    at = int(stop[1]) if stop else len(content)
    line, column = content.count(b"\n", 0, at) + 1, at - content.rfind(b"\n", 0, at)
    where = f"{path}, line {line}, column {column}"
    if value := re.match(rb"NaN|Infinity", content[at : at + 8]):
        try:  # Python writes these though JSON forbids them. A wrong type there names the record.
            msgspec.json.decode(content[:at].removesuffix(b"-") + b"[]", type=kind, strict=False)
        except ValueError as error:
            where += "".join(f", record {found}" for found in re.findall("at `(.*)`", str(error)))
        return error_at(where, f"{value[0].decode()} is not a finite number. Fix or drop the box.")
    cause = cause.replace(stop[0], "") if stop else cause
    return error_at(where, f"broken JSON ({cause}). Fix the file, or export it again.")
