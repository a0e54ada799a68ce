"""From paths to a `Truth` and `Detections` that belong together."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from lessons_lib.errors import InputError, check_known, option, worded
from lessons_lib.metrics.boxes import look_like_fractions
from lessons_lib.metrics.checks.labels import Numbering
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Coded, Id
from lessons_lib.readers import checks
from lessons_lib.readers.classes import ClassPairing, apply_names, without_empty_namesakes
from lessons_lib.readers.evidence import check_frame_numbers, settle_score, settle_shapes
from lessons_lib.readers.files import Encoding
from lessons_lib.readers.formats import parse
from lessons_lib.readers.images import find_images, sizes_of
from lessons_lib.readers.names import keypoint_numbers, read_names
from lessons_lib.readers.pairing import name_frames, pair_images
from lessons_lib.readers.parsed import Parsed, Sizes, error_at

Size = tuple[float, float]
Names = Path | str | Sequence[str] | Mapping[Id, str]


@dataclass(frozen=True, kw_only=True)
class Options:
    """What `load` takes beside its two paths."""

    truth_format: str | None = None
    detections_format: str | None = None
    truth_encoding: str | None = None
    detections_encoding: str | None = None
    image_size: Size | str | None = None
    images: Path | str | None = None
    class_offset: int | Sequence[int] = 0  # one for all detectors, or one for each
    names: Names | None = None
    as_declared: bool = False
    pair_images: str | None = None
    pair_classes: str | None = None


def load(truth: Path | str, detections: Path | str, **options: Any) -> tuple[Truth, Detections]:
    r"""Read truth and detections from files or folders, each in any of the five formats.

    - `truth_format`, `detections_format`: "coco", "voc", "yolo", "yolo-segment", "yolo-pose",
      "kitti" or "csv", where the files themselves do not tell.
    - `truth_encoding`, `detections_encoding`: such as "gbk", for text that is not UTF-8.
    - `image_size`: (width, height) of all images, for YOLO boxes when the images are not at hand.
    - `images`: the folder of images, if it is not in the usual place.
    - `class_offset`: added to the detections' class ids; -1 for Ultralytics' predictions.json.
    - `names`: the detector's class names by id, as a list, a map, or a file such as data.yaml.
    - `as_declared`: the input is right as it is, so look for no mix-ups, and drop inverted truth.
    - `pair_images`, `pair_classes`: "id" or "name", where both would fit.

    Input that cannot be evaluated raises InputError, which names the place, the cause and the fix.

    >>> import lessons_lib as ll
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     truth, found = pathlib.Path(folder, "truth.csv"), pathlib.Path(folder, "found.csv")
    ...     _ = truth.write_text("image,label,x,y,w,h\na.jpg,car,10,10,40,30")
    ...     _ = found.write_text("image,label,score,x1,y1,x2,y2\na,car,0.9,12,10,50,40")
    ...     ll.load(truth, found)
    (Truth(1 box, 1 class, 1 image), Detections(1 box, 1 class, 1 image))
    """
    loaded_truth, [loaded] = load_several(truth, [detections], **options)
    return loaded_truth, loaded


# So that help, tab completion and the reference show each option by name.
_own = signature(load)
_shown = [*_own.parameters.values()][:2] + [*signature(Options).parameters.values()]
load.__signature__ = _own.replace(parameters=_shown)  # type: ignore[attr-defined]


def load_several(
    truth: Path | str, detections: Sequence[Path | str], **given: Any
) -> tuple[Truth, list[Detections]]:
    """As `load`, for one truth and several detectors, all brought to the same units."""
    options = _checked(given)
    offsets = _offsets(options.class_offset, len(detections))
    real, *found = _read(_path(truth), [_path(path) for path in detections], options)
    files = find_images(real, None if options.images is None else _path(options.images))
    real = replace(real, listed=list(dict.fromkeys([*real.listed, *files])))
    sizes = _sizes([real], real.images, options)
    sizes |= sizes_of({image: file for image, file in files.items() if image not in sizes})
    for i, side in enumerate(found):
        real, found[i] = settle_shapes(real, side, sizes)
        real = real.noting(*checks.check_roles(real, found[i], options.as_declared))
    pairings = [_paired(real, *each, sizes, options) for each in zip(found, offsets)]
    found = [pairing.paired for pairing in pairings]
    images = list(dict.fromkeys(real.images + [i for side in found for i in side.image_ids.values]))
    sizes |= _sizes([*found, real], images, options)
    real = replace(real, class_names=without_empty_namesakes(real.class_names, [real, *found]))
    real, *found = _in_one_unit([real, *found], sizes, options.as_declared)
    loaded = _truth(_without_inverted(real, options.as_declared), images, sizes, files)
    return loaded, [
        _detections(side, pairing, real, loaded, partial(_offset_cure, offsets, i), options)
        for i, (side, pairing) in enumerate(zip(found, pairings))
    ]


def _checked(given: dict[str, Any]) -> Options:
    check_known("option", vars(Options()), *given)
    for name in ("pair_images", "pair_classes"):
        if given.get(name) not in (None, "id", "name"):
            raise InputError(f'{name} is "id" or "name", not {given[name]!r}.')
    return Options(**given)


def _offsets(given: Any, n: int) -> list[int]:
    offsets = list(given) if isinstance(given, list | tuple) else [given]
    if len(offsets) not in (1, n) or not all(isinstance(each, Integral) for each in offsets):
        raise InputError(
            f"The class offset is a whole number, or one for each detector, not {given!r}."
        )
    return [int(each) for each in offsets] * (n // len(offsets))


def _offset_cure(offsets: list[int], i: int, step: int) -> str:
    """The option that adds `step` to the class ids of detector i alone."""
    new = [offset + step * (i == j) for j, offset in enumerate(offsets)]
    alone = option("class_offset", new[i])
    each = option("class_offset", worded(",".join(map(str, new)), "") or new)
    return f"Use {each}, or {alone} if the detectors number alike." if new[1:] else f"Use {alone}."


def _read(truth: Path, detections: list[Path], options: Options) -> list[Parsed]:
    """The truth and then each detector, with what their own files and the given names say."""
    names, encoding = options.names, Encoding("detections", options.detections_encoding)
    keypoints = keypoint_numbers(_path(names), encoding) if isinstance(names, Path | str) else 0
    real = parse(
        truth, options.truth_format, Encoding("truth", options.truth_encoding), None, keypoints
    )
    sides = [
        real,
        *(parse(path, options.detections_format, encoding, real, keypoints) for path in detections),
    ]
    sides = [s.noting(*checks.check_skipped(s, sides), *checks.check_repeats(s)) for s in sides]
    real, *found = name_frames(sides)
    if names is not None:
        real, *found = apply_names(_names(names, encoding), real, found)
    return [real.noting(*checks.check_flags(real)), *found]


def _sizes(sides: list[Parsed], images: list[Id], options: Options) -> Sizes:
    """Each image's size: from the label files, or else from `image_size`."""
    given = {
        image: (width, height)
        for side in sides
        for image, (width, height) in side.image_sizes.items()
        if 0 < width < np.inf and 0 < height < np.inf
    }
    size = None if options.image_size is None else _checked_size(options.image_size)
    return {image: known for image in images if (known := given.get(image, size))}


def _paired(
    truth: Parsed, found: Parsed, offset: int, sizes: Sizes, options: Options
) -> ClassPairing:
    """Find one detector's images among the truth's, and then its classes."""
    found = pair_images(truth, found, sizes, options.pair_images)
    if not options.as_declared:
        found = settle_score(truth, found, sizes)
        check_frame_numbers(truth, found, sizes)
    names_given = options.names is not None
    return ClassPairing(truth, found, sizes, offset, options.pair_classes, names_given)


def _in_one_unit(sides: list[Parsed], sizes: Sizes, as_declared: bool) -> list[Parsed]:
    """The sides in pixels; or all as fractions, if they are and the size of an image is unknown."""
    with_boxes = [side for side in sides if len(side.boxes)]
    if not all(side.normalised or look_like_fractions(side.boxes) for side in with_boxes):
        return [
            _in_pixels(side, sizes)
            if side.normalised or (not as_declared and _table_in_fractions(side, sizes))
            else side
            for side in sides
        ]
    if unknown := [i for side in sides for i in side.image_ids.values if i not in sizes]:
        notices = [f"The size of image {unknown[0]!r} is unknown."] if sizes else []
        return [replace(sides[0].noting(*notices), normalised=True), *sides[1:]]
    return [_in_pixels(side, sizes) for side in sides]


def _table_in_fractions(side: Parsed, sizes: Sizes) -> bool:
    fractions = side.may_be_fractions and look_like_fractions(side.boxes)
    return fractions and all(image in sizes for image in side.image_ids.values)


def _in_pixels(side: Parsed, sizes: Sizes) -> Parsed:
    images, index = side.image_ids
    if unknown := [image for image in images if image not in sizes]:
        raise error_at(
            side.path,
            "these boxes are normalised and the others are in pixels, but the size of image "
            f"{unknown[0]!r} is unknown. Give {option('image_size', 'WxH')} or "
            f"{option('images', 'FOLDER')}.",
        )
    if len(side.boxes) and not side.normalised:
        columns = {name: column for name, column in side.columns.items() if name != "area"}
        side = replace(side, columns=columns, layout=f"{side.layout}, as fractions").noting(
            f"The boxes of {side.path.name!r} look normalised, so they were multiplied by the size "
            "of their images."
        )
    scale = np.reshape([sizes[image] * 2 for image in images], (-1, 4))[index]
    return replace(side, boxes=side.boxes * scale, normalised=False)


def _without_inverted(real: Parsed, as_declared: bool) -> Parsed:
    """Public sets have the odd inverted box, which may be left out on purpose."""
    least = real.boxes[:, :2] if real.box_format == "xyxy" else 0
    inverted = (real.boxes[:, 2:] < least).any(axis=1) & np.isfinite(real.boxes).all(axis=1)
    if not inverted.any():
        return real
    first, kept = int(inverted.argmax()), np.flatnonzero(~inverted)
    if not as_declared:
        raise error_at(
            real.where(first),
            f"the box is inverted: {real.boxes[first].tolist()}, read as {real.box_format}, has a "
            "negative side. Fix it, or check the box format. To leave such boxes out "
            f"({inverted.sum():,} of {len(real.boxes):,}), add {option('as_declared', True)}.",
        )
    return replace(
        real.noting(
            f"Objects left out as inverted: {inverted.sum():,} (first at {real.where(first)})."
        ),
        where=lambda row: real.where(kept[row]),
        boxes=real.boxes[kept],
        labels=Coded(real.labels.values, real.labels.index[kept]),
        image_ids=Coded(real.image_ids.values, real.image_ids.index[kept]),
        columns={name: column[kept] for name, column in real.columns.items()},
    )


def _truth(real: Parsed, images: list[Id], sizes: Sizes, files: dict[Id, str]) -> Truth:
    flags = {name: real.columns[name] == 1 for name in {"crowd", "difficult"} & real.columns.keys()}
    columns: dict[str, Any] = real.columns | flags
    with real.naming_the_line():
        return Truth(
            real.boxes,
            real.labels,
            real.image_ids,
            box_format=real.box_format,
            all_image_ids=images,
            class_names=real.class_names or None,
            image_sizes=sizes,
            image_paths=files,
            file_names=real.file_names,
            normalised=real.normalised,
            notices=dict.fromkeys(real.notices),
            source=str(real.path.absolute()),
            **columns,
        )


def _detections(
    found: Parsed,
    classes: ClassPairing,
    real: Parsed,
    truth: Truth,
    offset_cure: Callable[[int], str],
    options: Options,
) -> Detections:
    """The detections, once they have passed the checks against the truth."""
    offset = f" after adding {classes.offset} to the ids" if classes.offset else ""
    with found.naming_the_line():
        detections = Detections(
            found.boxes,
            np.zeros(0) if found.scores is None else found.scores,
            found.labels,
            found.image_ids,
            box_format=found.box_format,
            as_declared=options.as_declared,
            notices=found.notices if len(found.boxes) else ["There are no detections."],
            reading=f"Read truth as {real.layout}; detections as {found.layout}; images paired by "
            f"{found.images_by}, classes by {classes.by}{offset}.",
            source=str(found.path.absolute()),
        )
    numbering = Numbering(partial(classes.shifted, truth, detections), offset_cure)
    notices = checks.check_pair(truth, detections, f"{real.path} and {found.path}", numbering)
    if not options.as_declared:
        classes.check_names()
    return detections.replace(notices=[*detections.notices, *notices]) if notices else detections


def _path(path: Path | str) -> Path:
    try:
        return Path(path).expanduser() if str(path).startswith("~/") else Path(path)
    except TypeError:
        raise InputError(
            f"load takes paths, not a {type(path).__name__}. For arrays, use Truth and Detections."
        ) from None


def _checked_size(size: Size | str) -> Size:
    try:
        width, height = map(float, re.split("[xX×,]", size) if isinstance(size, str) else size)
    except (TypeError, ValueError):
        width = height = 0
    if not (1 <= width < np.inf and 1 <= height < np.inf):
        raise InputError(f"The image size is a width and a height, such as 640x480, not {size!r}.")
    return width, height


def _names(names: Names, encoding: Encoding) -> dict[Id, str]:
    if not isinstance(names, Path | str):
        return dict(names) if isinstance(names, Mapping) else dict(enumerate(names))
    if listed := read_names(_path(names), encoding):
        return listed
    raise error_at(names, "there are no class names here. Give one a line, or a YAML file's names.")
