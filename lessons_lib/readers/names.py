"""The names of numbered classes: data.yaml, classes.txt or a .names file."""

import math
import os
import re
from pathlib import Path
from typing import Any

from lessons_lib.metrics.data.ids import Id, loosely
from lessons_lib.readers.files import Encoding, files_in
from lessons_lib.readers.lines import holds_labels
from lessons_lib.readers.parsed import clean_id, error_at

USUAL = ("data.yaml", "data.yml", "dataset.yaml", "classes.txt", ".names", "_darknet.labels")


def names_file_near(labels: Path, encoding: Encoding) -> Path | None:
    """The list of classes in or beside a folder of labels, or at the root of a YOLO data set."""
    folder = Path(os.path.abspath(labels if labels.is_dir() else labels.parent))
    places = [folder, folder.parent]
    if "labels" in (folder.name.lower(), folder.parent.name.lower()):  # val/labels or labels/val
        places.append(folder.parent.parent)
    for place in places:
        files = (
            [Path(file) for file in files_in(place, *USUAL)] if os.access(place, os.R_OK) else []
        )
        for usual in USUAL:
            for file in files:
                if usual in (file.name.lower(), file.suffix.lower()):
                    return file
    listed = folder / "labels.txt"  # a list of classes, unless it is an image's labels
    if listed.is_file() and labels.is_dir():
        lines = encoding.read(listed).strip().splitlines()
        if not holds_labels(lines) and not any(re.search(r"^\d+\W|[/\\.]", line) for line in lines):
            return listed
    return None


def read_names(path: Path, encoding: Encoding) -> dict[Id, str]:
    """Each class's name by its number: from a YAML file's `names`, or one a line from 0 up."""
    if is_yaml(path):
        names = _yaml(path, encoding).get("names", [])
    elif re.search(r"[{}]|^\s*\[", text := encoding.read(path)):  # a label map, or JSON
        message = "this is not one name a line. Write a .yaml file, as names: {1: cat, 2: dog}."
        raise error_at(path, message)
    else:
        names = text.strip().splitlines()
    if isinstance(names, list):
        names = dict(enumerate(names))
    if not isinstance(names, dict) or not all(isinstance(name, str) for name in names.values()):
        raise error_at(path, "names must list the classes. Write it as names: [cat, dog].")
    return {loosely(number): str(clean_id(name) or number) for number, name in names.items()}


def keypoint_numbers(path: Path | None, encoding: Encoding) -> int:
    """How many numbers follow each box in a pose data set, by the YAML file's `kpt_shape`."""
    shape = _yaml(path, encoding).get("kpt_shape") if path and is_yaml(path) else None
    if isinstance(shape, list) and shape and all(str(n).isdecimal() for n in shape):
        return math.prod(map(int, shape))
    return 0


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _yaml(path: Path, encoding: Encoding) -> dict[str, Any]:
    import yaml

    try:  # BaseLoader builds only text, lists and maps, so a class called "no" stays a name
        content = yaml.load(encoding.read(path), Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('"<unicode string>"', "the file").split())
        raise error_at(path, f"broken YAML ({cause}). Fix the file.") from None
    return content if isinstance(content, dict) else {}
