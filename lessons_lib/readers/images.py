"""Finding the images that go with the labels, and their sizes."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from lessons_lib.metrics.data.ids import Id
from lessons_lib.readers.files import files_in
from lessons_lib.readers.parsed import Parsed, Sizes, clean_id, error_at

EXTENSIONS = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".gif", ".avif", ".ppm")
ORIENTATION = 274  # the EXIF tag; values from 5 up are a quarter turn
TIFF_WIDTH, TIFF_HEIGHT = 256, 257  # the tags of the size as it is stored


def image_stem(name: Id) -> str:
    r"""An image's name without its folder and extension. Other dots stay.

    >>> image_stem(r"C:\data\a.rf.12.JPG"), image_stem("a.rf.12")
    ('a.rf.12', 'a.rf.12')
    """
    base = str(clean_id(name)).replace("\\", "/").rsplit("/", 1)[-1]
    return base.rsplit(".", 1)[0] if base.lower().endswith(EXTENSIONS) else base


def find_images(truth: Parsed, folder: Path | None) -> dict[Id, str]:
    """The file of each image, in the folder given or in the first usual place that has any.

    For YOLO, where an image without a label file has no objects, those images are included.
    """
    if folder is not None and not folder.is_dir():
        raise error_at(folder, "there is no such folder of images. Check the path.")
    in_subfolders = re.search(
        r"[/\\]", "".join(map(str, [*truth.images, *truth.file_names.values()]))
    )
    for place in [folder] if folder else _usual_places(truth.path):
        if not place.is_dir() or not os.access(place, os.R_OK):
            continue
        files = {image_stem(file): file for file in files_in(place, *EXTENSIONS)}
        found: dict[Id, str] = {}
        for image in truth.images if files or in_subfolders else []:
            names = [image, truth.file_of(image)]
            for name in names if truth.named_by_file else names[1:]:
                if file := _file_inside(place, str(name)) or files.get(image_stem(name)):
                    found.setdefault(image, file)
        if found:
            taken = set(found.values())
            others = {name: file for name, file in files.items() if file not in taken}
            return {**others, **found} if truth.normalised else found  # type: ignore[dict-item]
    if folder is not None:
        raise error_at(folder, f"none of the images of {truth.path} is here. Check the folder.")
    return {}


def _file_inside(folder: Path, name: str) -> str | None:
    """The image at a relative path such as night/1.jpg, if it is there and inside the folder."""
    parts = name.replace("\\", "/").split("/")
    if len(parts) < 2 or {"", ".."} & set(parts) or ":" in name:
        return None
    file = os.path.join(folder, *parts)
    return file if name.lower().endswith(EXTENSIONS) and os.path.isfile(file) else None


def _usual_places(labels: Path) -> Iterator[Path]:
    labels = Path(os.path.abspath(labels))
    folder = labels if labels.is_dir() else labels.parent
    if folder.parent.name.lower() == "labels":  # YOLO's labels/val and images/val
        yield folder.parent.parent / "images" / folder.name
    yield folder
    if labels.is_dir():
        yield from (folder.parent / name for name in ("images", "JPEGImages", "image_2"))
    else:
        split = labels.stem.rsplit("_", 1)[-1]  # COCO's annotations/instances_val2017.json
        for root in (folder, folder.parent):
            yield from (root / split, root / "images" / split)
        yield folder / "images"
        if folder.name.lower() == "annotations":
            yield folder.parent / "images"


def sizes_of(files: dict[Id, str]) -> Sizes:
    """Each image's width and height after EXIF rotation. Broken images are left out."""
    sizes: Sizes = {}
    if not files:
        return sizes
    from PIL import Image

    for image, file in files.items():
        try:
            with warnings.catch_warnings(action="ignore"), Image.open(file) as picture:
                # PNG's own getexif() would decode the whole picture; this reads just the header.
                turned = Image.Image.getexif(picture).get(ORIENTATION) in (5, 6, 7, 8)
                width, height = picture.size
                if tags := getattr(picture, "tag_v2", None):  # Pillow may have turned a TIFF's size
                    width, height = tags[TIFF_WIDTH], tags[TIFF_HEIGHT]
        except (OSError, ValueError, Image.DecompressionBombError):
            continue
        sizes[image] = (height, width) if turned else (width, height)
    return sizes
