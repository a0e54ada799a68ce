"""From a table's columns to boxes, where the header alone does not settle what they mean."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.boxes import look_like_fractions
from lessons_lib.metrics.data.ids import Coded, Id, is_number, loosely
from lessons_lib.readers.header import Header
from lessons_lib.readers.images import EXTENSIONS
from lessons_lib.readers.parsed import ROTATED, Parsed, error_at, first_row

VIDEO_EXTENSION = re.compile(r"\.(mp4|avi|mov|mkv|webm|m4v|mpe?g|wmv|ts)$", re.IGNORECASE)
ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d\d")  # as Excel saves 12 digits or more


def parsed_table(
    path: Path,
    where: Callable[[int], str],
    header: Header,
    text: dict[int, Coded],
    numbers: dict[str, Floats],
) -> Parsed:
    """`text` holds columns by position. Those that name images go on with the empty images."""
    boxes = np.column_stack([numbers[f"box{i}"] for i in range(4)])
    images, files, videos = _images(header, text)
    _check_frames(path, header, text, images, has_video=bool(videos) or files is not None)
    labels, names = _labels(path, header, text)
    for i in (images, labels):
        if "" in text[i].values and (row := first_row(text[i], "")) < len(boxes):
            raise error_at(where(row), f"{header.cells[i]} is empty. Fill it in, or drop the row.")
    if rounded := next(filter(ROUNDED.fullmatch, map(str, text[images].values)), None):
        raise error_at(
            path,
            f"the image {rounded!r} is a long number that a spreadsheet has rounded, so different "
            "images may now share it. Export the table again, with that column as text.",
        )
    ids, frames = _with_videos(text[images], {kind: text[i] for kind, i in videos.items()})
    with_boxes = ids.index[: len(boxes)]
    used, index = np.unique(with_boxes, return_inverse=True)
    bare_numbers = all(map(is_number, text[images].values))
    parsed = Parsed(
        path,
        where,
        boxes,
        header.box_format,
        text[labels],
        Coded([ids.values[i] for i in used.tolist()], index),
        layout=f"CSV, columns {' '.join(header.box_names)}",
        scores=None if np.isnan(numbers.get("score", np.nan)).all() else numbers["score"],
        may_be_fractions=True,
        score_hint="Add a column called score or confidence.",
        columns={flag: numbers[flag] for flag in ("crowd", "difficult") if flag in numbers},
        listed=[ids.values[i] for i in np.unique(ids.index[len(boxes) :]).tolist()],
        named_by_file=images == header.columns.get("image") and not bare_numbers,
        labels_are_ids=labels == header.columns.get("class_id"),
        file_names={} if files is None else _names(ids, text[files]),
        class_names={} if names is None else _names(text[labels], text[names]),
        frames=frames,
        ignored=int((numbers.get("ignore", np.zeros(0)) > 0).sum()),
    )
    _check_scores(parsed, header, text)
    _check_boxes(parsed, header, numbers)
    if "image_width" in numbers:
        _read_sizes(
            parsed, header, np.column_stack([numbers["image_width"], numbers["image_height"]])
        )
    if {"ImageID", "XMin"} <= set(header.cells) and look_like_fractions(boxes):  # Open Images
        parsed.normalised, parsed.layout = True, f"{parsed.layout}, as fractions"
    if "IsGroupOf" in header.cells:
        parsed.notices.append(
            "The truth is Open Images', whose rules on verified classes and its class hierarchy "
            "are not applied here. Its groups count as crowds."
        )
    return parsed


def _images(header: Header, text: dict[int, Coded]) -> tuple[int, int | None, dict[str, int]]:
    """The columns with each image's id, with its file's name, and with the video that it is in."""
    number, frame, file = (header.columns.get(name) for name in ("image_id", "frame", "image"))
    videos = dict(header.videos)
    if file is not None:
        for rival in header.rivals.get("image", []):  # a path beside a name that is not unique
            if not _decides(text[file], text[rival]):
                videos.setdefault("folder", rival)
    if number is not None and frame is not None and not _decides(text[number], text[frame]):
        return frame, None, {"video": number} | videos
    is_frame, number = number is None, frame if number is None else number
    if number is None or file is None:
        return header.columns["image"] if number is None else number, None, videos
    names = [str(name) for name in text[file].values]
    pictures = all(name.lower().endswith(EXTENSIONS) for name in names)
    several_frames = is_frame and not (pictures and _decides(text[file], text[number]))
    if several_frames or any(map(VIDEO_EXTENSION.search, names)):
        one_each = _decides(text[file], text[number]) and not VIDEO_EXTENSION.search("".join(names))
        return number, file if one_each else None, videos | {"video": file}
    if _decides(text[number], text[file]):
        return number, file, videos
    return file, None, videos  # several files share an id


def _check_frames(
    path: Path, header: Header, text: dict[int, Coded], images: int, has_video: bool
) -> None:
    """Refuse a video without its frame, and a frame whose video may be in an unknown column."""
    if text[images].values and VIDEO_EXTENSION.search(str(text[images].values[0])):
        message = f"{text[images].values[0]!r} is a video, and no column says which frame is meant."
        raise error_at(path, f"{message} Call that column frame.")
    for i in header.before_frame if images == header.columns.get("frame") and not has_video else []:
        if not all(map(is_number, text[i].values)) and not _decides(text[images], text[i]):
            raise error_at(
                path,
                f"one frame has several values of {header.cells[i]!r}, so it may be one image or "
                "several. If that column names the video, call it video. If not, remove it.",
            )


def _with_videos(
    images: Coded, videos: dict[str, Coded]
) -> tuple[Coded, dict[Id, tuple[dict[str, str], Id]]]:
    """An id for each frame of each video, and the video and the frame that each stands for."""
    if not videos:
        return images, {}
    index = images.index
    for column in videos.values():
        index = np.unique(index * len(column.values) + column.index, return_inverse=True)[1]
    short = {kind: _short_names(column) for kind, column in videos.items()}
    frames: dict[Id, tuple[dict[str, str], Id]] = {
        i: (
            {kind: short[kind][column.index[row]] for kind, column in videos.items()},
            images.values[images.index[row]],
        )
        for i, row in enumerate(_first_rows(index).tolist())
    }
    return Coded(list(frames), index), frames


def _short_names(videos: Coded) -> list[str]:
    """The videos' names without extension, and without folder unless that tells them apart."""
    paths = [re.split(r"[/\\]", VIDEO_EXTENSION.sub("", str(name))) for name in videos.values]
    short = [str(loosely(parts[-1])) for parts in paths]
    return short if len(set(short)) == len(short) else [":".join(parts) for parts in paths]


def _labels(path: Path, header: Header, text: dict[int, Coded]) -> tuple[int, int | None]:
    """The columns with each box's label, and with that label's name."""
    number, name = header.columns.get("class_id"), header.columns.get("label")
    if name is None:
        return header.columns["class_id"], None
    for rival in header.rivals.get("label", []):
        if not _decides(text[name], text[rival]):
            raise _two_columns(path, header, name, rival, "the class")
        numbered = [all(map(is_number, text[i].values)) for i in (name, rival)]
        if numbered == [True, False] and _decides(text[rival], text[name]):
            number, name = name if number is None else number, rival
    if number is None:
        return name, None
    if not _decides(text[number], text[name]) and "" not in text[name].values:
        raise _two_columns(path, header, number, name, "the class")
    return number, name


def _check_scores(parsed: Parsed, header: Header, text: dict[int, Coded]) -> None:
    for rival in header.rivals.get("score", []):
        try:
            values = [float(str(value).replace(",", ".")) for value in text[rival].values]
        except ValueError:
            continue  # a column of words holds no scores
        order = np.argsort(parsed.scores if parsed.scores is not None else [], kind="stable")
        if (np.diff(np.array(values)[text[rival].index][order]) < 0).any():
            raise _two_columns(parsed.path, header, header.columns["score"], rival, "the score")


def _two_columns(path: Path, header: Header, a: int, b: int, what: str) -> Exception:
    return error_at(
        path,
        f"{what} may be the column {header.cells[a]!r} or {header.cells[b]!r}, and the two "
        "disagree. Rename or remove the one that is not meant.",
    )


def _check_boxes(parsed: Parsed, header: Header, numbers: dict[str, Floats]) -> None:
    """Refuse boxes that are rotated or in percent, or whose size may be the image's."""
    boxes, names = parsed.boxes, header.box_names
    if "angle" in numbers and (turned := numbers["angle"] != 0).any():
        raise error_at(
            parsed.where(int(turned.argmax())),
            f"{header.cells[header.columns['angle']]} is not 0, so the boxes are rotated. "
            f"{ROTATED} If that column is not the box's angle, remove it.",
        )
    if header.has_four_corners and names[0].lower().endswith("1"):
        raise error_at(parsed.path, f"with four corners, the boxes may be rotated. {ROTATED}")
    label_studio = "original_width" in header.cells and len(boxes) and boxes.max() <= 100
    if label_studio or "%" in "".join(names):
        raise error_at(
            parsed.path,
            "the boxes look like percent of the image, as in Label Studio, and not pixels. Write "
            "them in pixels, with no % in the header and image_width for original_width.",
        )
    if header.box_format == "xyxy" or names[2].lower() != "width" or len(boxes) < 2:
        return
    spare = len(header.cells) - len({*header.columns.values(), *header.videos.values()})
    sizes = boxes[:, 2:]
    repeated = len(parsed.image_ids.values) < len(boxes) or (sizes == sizes[0]).all()
    if spare >= 2 and repeated and _one_per_image(parsed, sizes) and (boxes[:, :2] <= sizes).all():
        raise error_at(
            parsed.path,
            "width and height may be the image's or the box's: they are the same for all boxes of "
            "an image. Call the box's two columns box_width and box_height.",
        )


def _read_sizes(parsed: Parsed, header: Header, sizes: Floats) -> None:
    """Keep the images' sizes, unless the two columns turn out to be something else."""
    boxes, name = parsed.boxes, header.cells[header.columns["image_width"]]
    corners = header.box_format == "xyxy"
    box_sizes = boxes[:, 2:] - boxes[:, :2] if corners else boxes[:, 2:]
    if not len(boxes) or (abs(box_sizes - sizes) <= 1).all():
        return
    too_small = ((box_sizes > 1.5 * sizes) & (sizes > 0)).any(axis=1).mean() > 0.5
    if not corners and too_small and header.box_names[2].lower() in ("w", "width"):
        raise error_at(
            parsed.path,
            f"the box's width may be the column {header.box_names[2]!r} or {name!r}. Call the "
            "box's two columns box_width and box_height.",
        )
    if _one_per_image(parsed, sizes):
        first = sizes[_first_rows(parsed.image_ids.index)].tolist()
        parsed.image_sizes = dict(zip(parsed.image_ids.values, map(tuple, first)))
    elif (sizes > 0).all():
        index = parsed.image_ids.index
        row = int((sizes != sizes[_first_rows(index)][index]).any(axis=1).argmax())
        raise error_at(
            parsed.where(row),
            f"an earlier row gives this image another size. If they are two images, name them "
            f"apart. If {name!r} is not the image's width, remove that column.",
        )


def _one_per_image(parsed: Parsed, sizes: Floats) -> bool:
    index = parsed.image_ids.index
    return np.array_equal(sizes, sizes[_first_rows(index)][index], equal_nan=True)


def _decides(a: Coded, b: Coded) -> bool:
    """Whether rows that agree in the first column agree in the second too."""
    return bool((b.index[_first_rows(a.index)][a.index] == b.index).all())


def _first_rows(index: Ints) -> Ints:
    return np.unique(index, return_index=True)[1]


def _names(ids: Coded, names: Coded) -> dict[Id, str]:
    """Each id's name, from the first row that has the id."""
    pairs = zip(ids.values, names.index[_first_rows(ids.index)])
    return {value: str(names.values[i]) for value, i in pairs if names.values[i]}
