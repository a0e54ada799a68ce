"""Giving the detections the truth's names for images."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lessons_lib.errors import option
from lessons_lib.metrics.arrays import Ints
from lessons_lib.metrics.checks.notices import about_unnamed_images
from lessons_lib.metrics.checks.sample import far_better
from lessons_lib.metrics.data.ids import Coded, Id, find, is_number, loosely, some
from lessons_lib.readers.evidence import fit
from lessons_lib.readers.images import EXTENSIONS, image_stem
from lessons_lib.readers.parsed import Parsed, Sizes, error_at, first_row


class Pairing(NamedTuple):
    """Where each image of the detections stands among the truth's, or -1."""

    by: str  # "id" or "name"
    position: Ints

    @property
    def placed(self) -> int:
        """How many images found their place."""
        return int((self.position >= 0).sum())


def name_frames(sides: list[Parsed]) -> list[Parsed]:
    """Keep the video in each image's name only if some frame belongs to more than one video."""
    if not any(side.frames for side in sides):
        return sides
    kinds = [set(next(iter(side.frames.values()), ({},))[0]) for side in sides if side.images]
    shared = sorted(set.intersection(*kinds))
    videos = defaultdict(set)
    for video, frame in (each for side in sides for each in side.frames.values()):
        videos[loosely(image_stem(frame))].add(tuple(video[kind] for kind in shared))
    needed = shared if any(len(each) > 1 for each in videos.values()) else []
    return [_with_frame_names(side, needed) if side.frames else side for side in sides]


def _with_frame_names(side: Parsed, kinds: list[str]) -> Parsed:
    """Each image named by its frame, after these kinds of column, such as the video."""
    new = {
        image: ":".join([*map(video.__getitem__, kinds), str(loosely(image_stem(frame)))])
        if kinds
        else frame
        for image, (video, frame) in side.frames.items()
    }
    name, count = Counter(new.values()).most_common(1)[0]
    if count > 1:
        raise error_at(
            side.path,
            f"{name!r} is an image of several videos or folders here, but the other side does "
            "not say which it means. Give both sides the same columns for the image.",
        )
    return replace(
        side,
        image_ids=Coded([new[image] for image in side.image_ids.values], side.image_ids.index),
        listed=[new[image] for image in side.listed],
        file_names={new[image]: name for image, name in side.file_names.items() if not kinds},
        image_sizes={new[image]: size for image, size in side.image_sizes.items()},
        named_by_file=side.named_by_file or bool(kinds),
    )


def pair_images(truth: Parsed, detections: Parsed, sizes: Sizes, by: str | None) -> Parsed:
    """The detections, with their images named as the truth names them."""
    known, found = truth.images, list(dict.fromkeys(detections.image_ids.values))
    if not found:
        return replace(detections, images_by=by or "name")
    pairings = [p for p in _pairings(truth, known, detections, found, by) if by in (None, p.by)]
    best = max(pairings, key=lambda p: p.placed, default=Pairing("name", np.full(len(found), -1)))

    def renamed(pairing: Pairing) -> dict[Id, Id]:
        return {a: known[i] if i >= 0 else a for a, i in zip(found, pairing.position.tolist())}

    if rival := _rival(best, pairings, _by_file(detections, found)):
        first, second = (
            fit(truth, detections, sizes, [new[i] for i in detections.image_ids.values])
            for new in (renamed(best), renamed(rival))
        )
        if far_better(second, first):
            best = rival
        elif not far_better(first, second) and (first != second).any():
            i = int(np.argmax((rival.position >= 0) & (rival.position != best.position)))
            image = known[rival.position[i]]
            raise error_at(
                detections.path,
                f"image {found[i]!r} may be an id of {truth.path} or the stem of a file name there "
                f"(by {rival.by}, it is {truth.file_of(image)!r}), and the boxes do "
                f"not settle it. Say which with {option('pair_images', 'id')} or "
                f"{option('pair_images', 'name')}.",
            )
    if unknown := [image for image, i in zip(found, best.position) if i < 0]:
        _check_unknown(truth, detections, unknown, found)
        detections = detections.noting(about_unnamed_images(unknown))
    new = renamed(best)
    if by is None and best.by == "name":
        _check_folders(truth, detections, new)
    values, index = detections.image_ids
    sizes = {
        new.get(image, image_stem(detections.file_of(image))): size
        for image, size in detections.image_sizes.items()
        if image in new or detections.file_names or detections.named_by_file
    }
    image_ids = Coded([new[image] for image in values], index)
    return replace(detections, image_ids=image_ids, image_sizes=sizes, images_by=best.by)


def _rival(best: Pairing, pairings: list[Pairing], by_file: bool) -> Pairing | None:
    """A pairing of the other kind that disagrees with the best, unless the files rule it out."""
    complete = best.placed == len(best.position)
    if by_file and best.by == "name" and complete:
        return None
    for other in sorted(pairings, key=lambda pairing: -pairing.placed):
        differs = ((other.position >= 0) & (other.position != best.position)).any()
        if other.by != best.by and differs:
            return other if by_file or not complete or other.placed == best.placed else None
    return None


def _check_unknown(truth: Parsed, detections: Parsed, unknown: list[Id], found: list[Id]) -> None:
    """Refuse images that the truth does not name, unless they may be images without objects."""
    ours = truth.images
    same_ids = bool(find(unknown, among=ours).max() >= 0)
    if same_ids and detections.file_names:
        image = unknown[int(find(unknown, among=ours).argmax())]
        raise error_at(
            detections.where(first_row(detections.image_ids, image)),
            f"image {image!r} is the file {detections.file_names.get(image)!r} here, but another "
            f"file in {truth.path}. Name the files alike. If the ids are right all the same, add "
            f"{option('pair_images', 'id')}.",
        )
    # Empty files and background images are names in common too.
    if same_ids or (len(unknown) == len(found) and find(detections.images, ours).max() < 0):
        named = [f"{i} ({truth.file_names[i]})" if i in truth.file_names else i for i in ours]
        raise error_at(
            detections.path,
            f"no image names in common with {truth.path}. The truth has {some(named) or 'none'}, "
            f"and the detections have {some(unknown)}. Name the images alike, by id or by a file "
            "name that no two share.",
        )
    if truth.lists_all_images:
        raise error_at(
            detections.where(first_row(detections.image_ids, unknown[0])),
            f"there are detections on images that {truth.path} does not list: {some(unknown)}. "
            "Use the truth that goes with these detections, or leave those images out.",
        )
    stems = Counter(image_stem(truth.file_of(image)) for image in ours)
    shared = [image for image in unknown if stems[image_stem(image)] > 1 and not _folder(image)]
    if shared:
        raise error_at(
            detections.where(first_row(detections.image_ids, shared[0])),
            f"{shared[0]!r} may be any of several images of {truth.path}. Give it the truth's "
            "whole name, with folder and extension.",
        )


def _check_folders(truth: Parsed, detections: Parsed, new: dict[Id, Id]) -> None:
    """A file's name is not enough where other folders are likely to hold the same names."""
    if not _folder("".join(map(str, [*new, *detections.file_names.values()]))):
        return
    known = {_folders(truth.file_of(image))[-1:] for image in truth.images}
    for theirs, image in new.items():
        name = detections.file_of(theirs)
        a, b = _folders(truth.file_of(image)), _folders(name)
        likely = a[:-1] == b[:-1] or b[-1:] in known or is_number(image_stem(name))
        if a and b and a[-1] != b[-1] and likely:
            raise error_at(
                detections.where(first_row(detections.image_ids, theirs)),
                f"{name!r} is in another folder than {truth.file_of(image)!r} of "
                f"{truth.path}, so it may be another image. If the folders do not matter, add "
                f"{option('pair_images', 'name')}.",
            )


def _folders(name: Id) -> tuple[str, ...]:
    """The folders in an image's path, apart from those that say nothing about it."""
    parts = _folder(name).casefold().split("/")
    return tuple(part for part in parts if part not in ("", ".", "..", "images", "jpegimages"))


def _by_file(detections: Parsed, found: list[Id]) -> bool:
    """Whether the detections say that they name files."""
    extension = str(found[0]).lower().endswith(EXTENSIONS)
    return detections.named_by_file or bool(detections.file_names) or extension


def _pairings(
    truth: Parsed, known: list[Id], detections: Parsed, found: list[Id], by: str | None
) -> list[Pairing]:
    """Each way to place the detections' images among the truth's, the likeliest first."""
    ours = [truth.file_of(image) for image in known]
    theirs = [detections.file_of(image) for image in found]
    by_id, by_file = _place(found, known), truth.named_by_file or _by_file(detections, found)
    if by != "name" and not by_file and by_id.min() >= 0 and not _stems_differ(known, ours):
        return [Pairing("id", by_id)]
    if by != "id" and truth.named_by_file and theirs == found and by_id.min() >= 0:
        return [Pairing("name", by_id)]
    by_name = []
    if truth.named_by_file or (detections.file_names and not truth.file_names):
        by_name.append(Pairing("name", _place(theirs, known)))
    if truth.file_names:
        by_name.append(Pairing("name", _place(theirs, ours)))
    if by != "id" and detections.file_names:
        for i, place in enumerate(by_id.tolist()):  # one id with two files is two images
            named = place >= 0 and (truth.named_by_file or known[place] in truth.file_names)
            if named and loosely(image_stem(theirs[i])) != loosely(image_stem(ours[place])):
                by_id[i] = -1
    if by_file:
        return [*by_name, Pairing("id", by_id)]
    return [Pairing("id", by_id), *by_name]


def _stems_differ(ids: list[Id], files: list[Id]) -> bool:
    """False if each file is named after its id, as in COCO itself, or has no name. A quick test."""
    stems = (str(file).rsplit(".", 1)[0].lstrip("0") for file in files)
    return files != ids and any(stem != str(i).lstrip("0") for stem, i in zip(stems, ids))


def _place(names: Sequence[Id], among: Sequence[Id]) -> Ints:
    """Where each name stands among the others: as it is, or else without folder and extension."""
    exact = _find_unique(names, among)
    if exact.min() >= 0 or any(i >= 0 and _folder(name) for name, i in zip(names, exact.tolist())):
        return exact  # the sides write folders alike, so night/1.jpg is not day/1.jpg
    stems = [image_stem(name) for name in names]
    seen = Counter(stem for stem, folder in set(zip(stems, map(_folder, names))) if folder)
    by_stem = _find_unique(stems, [image_stem(name) for name in among])
    return np.where((exact >= 0) | [seen[stem] > 1 for stem in stems], exact, by_stem)


def _folder(name: Id) -> str:
    return str(name).replace("\\", "/").rpartition("/")[0]


def _find_unique(names: Sequence[Id], among: Sequence[Id]) -> Ints:
    position, seen = find(names, among=among), Counter(among)
    if len(seen) == len(among):
        return position
    unique = np.array([seen[name] == 1 for name in among] + [False])
    return np.where(unique[position], position, -1)
