"""Telling the formats apart, and handing the files to the right reader."""

import os
import re
from pathlib import Path

from lessons_lib.errors import check_known, option
from lessons_lib.metrics.data.ids import some
from lessons_lib.readers import coco, csv, kitti, voc, yolo
from lessons_lib.readers.files import Encoding, files_in, stem
from lessons_lib.readers.header import Header
from lessons_lib.readers.lines import holds_labels, is_number, label_files
from lessons_lib.readers.names import is_yaml
from lessons_lib.readers.parsed import Parsed, error_at

FORMATS = ("coco", "voc", "yolo", "yolo-segment", "yolo-pose", "kitti", "csv")
BY_EXTENSION = {".json": "coco", ".csv": "csv", ".tsv": "csv", ".xml": "voc"}


def parse(
    path: Path,
    name: str | None,
    encoding: Encoding,
    truth: Parsed | None = None,
    keypoints: int = 0,
) -> Parsed:
    """The truth's files, or with `truth` those of its detections. `name` is their format."""
    role = encoding.role
    if not os.path.exists(path):
        raise error_at(path, "there is no such file or folder. Check the path.")
    if is_yaml(path):
        near = [*path.parent.glob("labels/*"), *path.parent.glob("*/labels")]
        folders = some(sorted(str(each) for each in near if each.is_dir())) or "labels/val"
        message = "this describes a data set, and holds no boxes. Give one split's folder of labels"
        raise error_at(path, f"{message}, such as {folders}.")
    name = guess_format(path, encoding) if name is None else name.lower()
    check_known("format", FORMATS, name)
    if name in ("coco", "csv"):
        return coco.read(path, encoding) if name == "coco" else csv.read(path, encoding)
    xml = files_in(path, ".xml") if path.is_dir() or path.suffix.lower() == ".xml" else []
    if name == "voc" and xml and role == "truth":
        return voc.read_annotations(path, xml, encoding)
    text = [] if path.suffix.lower() == ".xml" else label_files(path)
    if name == "voc" and xml and not text:
        return voc.read_annotations(path, xml, encoding)
    if not text:
        _refuse_unless_empty(path, role)
    if name == "voc":
        return voc.read_results(path, truth, encoding)
    if name == "kitti":
        return kitti.read(path, encoding)
    return yolo.read(path, encoding, name, (truth and truth.keypoints) or keypoints)


def guess_format(path: Path, encoding: Encoding) -> str:
    """The format, by the extension, or for text files by their first line.

    >>> guess_format(Path("Results.JSON"), Encoding("detections"))
    'coco'
    """
    role = encoding.role
    advice = (
        f"Name it with {option(f'{role}_format', 'NAME')} ({', '.join(FORMATS)}). Save a "
        "spreadsheet as CSV first, and unpack an archive."
    )
    if not path.is_dir() and path.suffix.lower() != ".txt":
        if path.suffix.lower() not in BY_EXTENSION:
            raise error_at(path, f"the extension does not tell the format. {advice}")
        return BY_EXTENSION[path.suffix.lower()]
    text = label_files(path)
    xml = files_in(path, ".xml") if path.is_dir() else []
    if xml and (
        not text or (role == "truth" and any(voc.is_annotation(file, encoding) for file in xml))
    ):
        return "voc"
    unclear = None
    for file in text:
        if "_det_" in stem(file) and stem(file).startswith("comp"):
            return "voc"
        lines = encoding.read(file).strip().splitlines()
        if lines and not path.is_dir() and not Header(re.split("[\t,;|]", lines[0])).missing:
            return "csv"  # Excel saves a table with tabs as .txt
        if lines and (len(text) == 1 or holds_labels(lines)):
            for line in filter(str.strip, lines[:20]):
                if name := _format_of_line(line.split()):
                    return name
            unclear = unclear or (file, lines[0])
    if unclear:
        commas = " Put spaces between the numbers, and no commas." * ("," in unclear[1])
        raise error_at(
            unclear[0],
            f"the line {unclear[1][:80]!r} is in no known format. {yolo.LAYOUT}{commas} For any "
            f"other layout, write {voc.AS_A_TABLE}",
        )
    return "yolo"  # without any lines, it makes no difference


def _format_of_line(fields: list[str]) -> str | None:
    numbers = [abs(float(field)) for field in fields[1:] if is_number(field)]
    if len(numbers) < 3:
        return None
    class_index = is_number(fields[0]) and not re.match(r"0\d", fields[0])  # 000008 is an image
    if class_index and max(numbers[:4]) <= yolo.FAR_OUTSIDE and len(numbers) not in (14, 15):
        return "yolo"
    if len(numbers) >= 12:
        # A KITTI line has a small truncation and occlusion, then a box in pixels.
        pixels = max(numbers[:2]) <= 3 < max(numbers[3:7])
        return "kitti" if pixels or not class_index else "yolo"
    if len(numbers) == 5 and not (class_index and numbers[-1] <= 1):
        return "voc"
    return "yolo" if class_index else None


def _refuse_unless_empty(folder: Path, role: str) -> None:
    """A detector that found nothing may leave an empty folder. Any other is the wrong folder."""
    inside = (
        sorted(name for name in os.listdir(folder) if name[0] != ".") if folder.is_dir() else []
    )
    if role == "truth" or inside:
        holds = f"only {some(inside, 5)}" if inside else "nothing"
        raise error_at(
            folder,
            f"there are no label files here: it holds {holds}. Give the folder that holds the "
            ".txt or .xml files itself, such as labels/val, or a .json or .csv file.",
        )
