"""KITTI: a text file for each image. Only the 2D boxes are read."""

from pathlib import Path

import numpy as np

from lessons_lib.readers.files import Encoding
from lessons_lib.readers.lines import Lines, is_number
from lessons_lib.readers.parsed import Parsed, coded, error_at

LAYOUT = (
    "A KITTI line is a class and 14 numbers (truncation, occlusion, alpha, left, top, right, "
    "bottom and 7 for the 3D box), and then a score if it is a detection."
)


def read(path: Path, encoding: Encoding) -> Parsed:
    """The boxes of a label_2 folder, or of a folder of results."""
    lines = Lines(path, encoding)
    parts = [_name_and_count(line) for line in lines.text]
    counts = np.array([count for _, count in parts], np.int64)
    if (wrong := (counts < 14) | (counts > 15)).any():
        row = int(wrong.argmax())
        message = f"the class is followed by {counts[row]} numbers. {LAYOUT}"
        raise error_at(lines.where(row), message)
    scored = lines.all_or_no_scores(counts == 15, LAYOUT)
    numbers = lines.numbers(range(len(counts)), 14 + scored, LAYOUT)
    spelling: dict[str, str] = {}  # KITTI takes "car" and "Car" for one class
    parsed = Parsed(
        path,
        lines.where,
        numbers[:, 3:7],
        "xyxy",
        labels=coded(spelling.setdefault(name.casefold(), name) for name, _ in parts),
        image_ids=lines.per_file(lines.stems),
        layout="KITTI, 2D corners only",
        scores=numbers[:, 14] if scored else None,
        score_hint="Put each detection's score at the end of its line, as the 16th field.",
        columns={"truncation": numbers[:, 0], "occlusion": numbers[:, 1]},
        listed=lines.stems,
        lists_all_images=True,
        named_by_file=True,
        skipped=lines.skipped,
    )
    if scored and (numbers[:, 7:10] > 0).all(axis=1).any():
        parsed.notices.append(
            "The detections have 3D boxes too, but only their 2D boxes were evaluated. For 3D or "
            "bird's-eye AP, see chapter 12."
        )
    return parsed


def _name_and_count(line: str) -> tuple[str, int]:
    """A line's class, which may hold spaces, and how many fields follow it."""
    fields, words = line.split(), 1
    while words < len(fields) - 14 and not is_number(fields[words]):
        words += 1
    return " ".join(fields[:words]), len(fields) - words
