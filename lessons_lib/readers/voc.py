"""Pascal VOC: an XML file for each image, and the devkit's result file for each class."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lessons_lib.metrics.data.ids import Id, find
from lessons_lib.readers.files import Encoding, read_bytes, stem
from lessons_lib.readers.images import image_stem
from lessons_lib.readers.lines import Lines, is_number
from lessons_lib.readers.parsed import ROTATED, Parsed, clean_id, coded, error_at
from lessons_lib.readers.shapes import quarter_turned

CORNERS = ("xmin", "ymin", "xmax", "ymax")
FLAGS = {"": 0, "0": 0, "0.0": 0, "false": 0, "unspecified": 0, "1": 1, "1.0": 1, "true": 1}
FLAGS["-1"] = 0  # not known
ANGLES = ("rotation", "angle")
DEVKIT_PREFIX = re.compile(r"comp\d.*?_det_[^_]+_")  # comp4_det_test_, before the class
LAYOUT = "A line of a VOC result file is: image score xmin ymin xmax ymax."
AS_A_TABLE = (
    "one CSV file with the columns image,label,xmin,ymin,xmax,ymax, and score for detections."
)


def read_annotations(path: Path, found: list[str], encoding: Encoding) -> Parsed:
    """The objects of a folder of XML files. An image goes by the name of its XML file."""
    files: list[str] = []
    images: list[Id] = []
    rows: list[float] = []
    labels, places, sizes, file_names, skipped = [], [], {}, {}, []
    for file in found:
        root = _parse(file, encoding)
        if root.tag.lower() != "annotation":
            skipped.append(file)
            continue
        i, image, children = (
            len(files),
            clean_id(stem(file)),
            _children(root.iterchildren("filename", "size")),
        )
        files.append(file)
        images.append(image)
        if name := _text(children, "filename"):
            file_names[image] = name
        if "size" in children:
            size = _children(children["size"])
            width, height = _text(size, "width"), _text(size, "height")
            if is_number(width) and is_number(height):
                sizes[image] = (float(width), float(height))
        # Only direct children count: an object's parts have names and boxes of their own.
        for n, element in enumerate(root.iterchildren("object"), 1):
            try:
                label, numbers = _object(element)
            except ValueError as error:
                raise error_at(f"{file}, object {n}", str(error)) from None
            labels.append(label)
            rows += numbers
            places.append((i, n))
    if not files:
        message = f"this is not Pascal VOC: it opens with <{root.tag}>, not <annotation>."
        raise error_at(found[-1], f"{message} Export the labels as Pascal VOC.")
    table = np.array(rows, np.float64).reshape(-1, 5)
    return Parsed(
        path,
        lambda row: f"{files[places[row][0]]}, object {places[row][1]}",
        table[:, :4],
        "xyxy",
        coded(labels),
        coded(images[i] for i, _ in places),
        layout="Pascal VOC, corners",
        score_hint="VOC detections are the devkit's text files, one for each class.",
        columns={"difficult": table[:, 4]},
        listed=images,
        lists_all_images=True,
        named_by_file=True,
        file_names=file_names,
        image_sizes=sizes,
        skipped=skipped,
    )


def is_annotation(file: str, encoding: Encoding) -> bool:
    """Whether an XML file is one of Pascal VOC's."""
    return _parse(file, encoding).tag.lower() == "annotation"


@cache
def _lxml(encoding: str | None) -> tuple[Any, Any]:
    from lxml import etree

    return etree, etree.XMLParser(
        encoding=encoding, remove_blank_text=True, remove_comments=True, collect_ids=False
    )


def _parse(file: str, encoding: Encoding) -> Any:
    """The root element. lxml reads the encoding that the file declares, unless one is named."""
    etree, parser = _lxml(encoding.name and "utf-8")
    content = encoding.read(file).encode() if encoding.name else read_bytes(file)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        is_bytes = "ENCODING" in error.error_log.last_error.type_name
        cure = encoding.cure if is_bytes else "Fix the file."
        raise error_at(file, f"broken XML ({error.msg}). {cure}") from None
    if root.tag.startswith("{"):  # a namespace changes nothing here
        for element in root.iter("{*}*"):
            element.tag = etree.QName(element).localname
    return root


def _children(element: Any) -> dict[str, Any]:
    return {child.tag: child for child in element}


def _text(children: dict[str, Any], tag: str) -> str:
    return (children[tag].text or "").strip() if tag in children else ""


def _object(element: Any) -> tuple[str, list[float]]:
    """An object's class, then its corners and whether it is difficult."""
    children = _children(element)
    name = _text(children, "name")
    if "robndbox" in children:
        raise ValueError(f"<robndbox> is for rotated boxes. {ROTATED}")
    if not name or "bndbox" not in children:
        raise ValueError("an <object> needs a <name> and a <bndbox>. Add them, or remove it.")
    box = {child.tag: child.text for child in children["bndbox"]}
    try:
        corners = [float(box["xmin"]), float(box["ymin"]), float(box["xmax"]), float(box["ymax"])]
    except (KeyError, TypeError, ValueError):
        corners = [_number(box.get(tag), tag) for tag in CORNERS]  # says which one is wrong
    if len(element) > len(children) and len(element.findall("bndbox")) > 1:
        raise ValueError("it has several <bndbox> elements. Give each an <object> of its own.")
    for tag in ANGLES:  # in an unknown unit, and about an unknown point
        angle = children[tag].text if tag in children else box.get(tag)
        if angle and _number(angle, tag):
            raise ValueError(f"<{tag}> is {angle}, so the boxes are rotated. {ROTATED}")
    for attribute in map(_children, children.get("attributes", ())):  # as CVAT writes them
        if _text(attribute, "name") == "rotation":
            corners = quarter_turned(corners, _number(_text(attribute, "value"), "value"))
    difficult = _text(children, "difficult").lower()
    if difficult not in FLAGS:
        raise ValueError(f"<difficult> is {difficult!r}. Give 0 or 1.")
    return name, [*corners, FLAGS[difficult]]


def _number(text: str | None, tag: str) -> float:
    try:
        return float(text or "")
    except ValueError:
        found = repr(text) if text else "missing"
        raise ValueError(f"<{tag}> is {found}. Give a number, such as 12 or 12.5.") from None


def read_results(path: Path, truth: Parsed | None, encoding: Encoding) -> Parsed:
    """The detections in the devkit's files. Each file's name ends in its class."""
    lines = Lines(path, encoding)
    classes = [*truth.class_names.values(), *map(str, truth.labels.values)] if truth else []
    if truth and lines.text and not DEVKIT_PREFIX.match(str(lines.stems[0])):
        images = {image_stem(truth.file_of(image)) for image in truth.images}
        if (find(lines.stems, among=[*images, *truth.images]) >= 0).mean() >= 0.5:
            raise error_at(
                lines.where(0),
                "there is a file for each image, with boxes in pixels, and such lines do not say "
                f"which number is which. Write {AS_A_TABLE} If these are VOC's files for each "
                "class, name them comp4_det_test_<class>.txt.",
            )
    try:  # an image's name may hold spaces, so count the fields from the end
        names = coded([line.rsplit(None, 5)[-6] for line in lines.text])
    except IndexError:
        row = int((lines.field_counts() < 6).argmax())
        message = f"the line has {lines.field_counts()[row]} fields, so its score or a corner is"
        raise error_at(lines.where(row), f"{message} missing. {LAYOUT}") from None
    numbers = lines.numbers(range(len(lines.text)), 5, LAYOUT)
    return Parsed(
        path,
        lines.where,
        numbers[:, 1:],
        "xyxy",
        labels=lines.per_file(classes_of([str(name) for name in lines.stems], classes)),
        image_ids=names,
        layout="Pascal VOC results, corners",
        scores=numbers[:, 0],
        skipped=lines.skipped,
        named_by_file=True,
    )


def classes_of(stems: list[str], classes: Iterable[str]) -> list[Id]:
    """The class that each result file is named after. Class names may hold underscores too.

    >>> classes_of(["run_2_hot_dog", "run_2_hot_tub"], ["hot dog", "dog", "hot_tub"])
    ['hot dog', 'hot_tub']
    """
    known = {name.casefold().replace(" ", "_"): name for name in classes}
    shared = os.path.commonprefix(stems)
    starts = [0, *(found.end() for found in re.finditer("_", shared))]
    devkit = DEVKIT_PREFIX.match(shared)

    def named(name: str) -> str | None:
        return known.get(name.casefold().replace(" ", "_"))

    def points(start: int) -> tuple[float, int]:
        """1 point for each known class after the prefix, and 1.5 for the devkit's own prefix."""
        hits = sum(named(name[start:]) is not None for name in stems)
        return hits + 1.5 * bool(devkit and devkit.end() == start), start if not hits else -start

    start = max(starts, key=points)
    return [named(name[start:]) or name[start:] for name in stems]
