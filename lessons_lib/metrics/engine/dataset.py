"""A data set: truth and detections put side by side under one protocol, ready to be matched."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from lessons_lib.errors import InputError, option
from lessons_lib.metrics.arrays import Flags, Floats, Ints
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import find, id_list, in_order, is_number, some
from lessons_lib.metrics.engine.sorting import place_in_run, running_total, sort_order
from lessons_lib.metrics.protocol import SIZE_RANGES, Protocol


class Dataset:
    """Both sides with their images and classes numbered alike, and each object's role."""

    def __init__(self, truth: Truth, detections: Detections, protocol: Protocol) -> None:
        _check_kinds(truth, detections, protocol)
        self.truth, self.detections, self.protocol = truth, detections, protocol
        self._number_images()
        self._number_classes()
        difficult = truth.difficult | (truth.crowd & (protocol.crowds == "difficult"))
        # A region is measured by how much of a detection lies inside it, not by IoU.
        self.region: Flags = self.dont_care | (truth.crowd & (protocol.crowds == "region"))
        # An object that does not count cannot be missed, and a detection on it is ignored.
        self.counted: Flags = ~self.region & ~(difficult & (protocol.difficult != "count"))
        # A reusable object stays free however many detections take it.
        self.reusable: Flags = self.region | (difficult & (protocol.difficult == "absorb-all"))
        self.n_truth = self.per_class(self.truth_class[self.counted])

    def _number_images(self) -> None:
        truth, detections = self.truth, self.detections
        self.images, self.truth_image = truth.images, truth.image_index
        position = find(detections.images, among=truth.images)
        self.unnamed_images = [detections.images[i] for i in np.flatnonzero(position < 0).tolist()]
        if self.unnamed_images:
            smaller_side = min(len(truth.images), len(detections.images))
            if position.max() < 0 and (smaller_side >= 3 or truth.lists_all_images):
                raise InputError(
                    f"No image names in common: the truth has {some(truth.images) or 'none'}, and "
                    f"the detections have {some(detections.images)}. Use the same ids for both."
                )
            if truth.lists_all_images:
                raise InputError(
                    f"There are detections on images that the truth does not list: "
                    f"{some(self.unnamed_images)}. Use the truth that goes with these detections, "
                    "or leave those images out."
                )
            self.images = in_order([*truth.images, *self.unnamed_images])
            self.truth_image = find(truth.images, among=self.images)[truth.image_index]
            position = find(detections.images, among=self.images)
        self.detection_image = _renumber(detections.image_index, position)

    def _number_classes(self) -> None:
        """The truth's classes come first, then those that only the detector names."""
        truth, detections = self.truth, self.detections
        real = ~truth.is_dont_care_class
        self.class_names = [name for name, keep in zip(truth.class_names, real) if keep]
        self.dont_care: Flags = ~real[truth.class_index]
        number = np.append(np.where(real, np.cumsum(real) - 1, -1), -1)  # -1 stays -1
        self._class_number = number
        self.truth_class = number[truth.class_index].clip(0)
        position = number[truth.find_classes(detections.classes)]
        if len(truth) and len(detections) and position.max() < 0:
            _check_numbers_against_names(truth, detections)
        for i in np.flatnonzero(position < 0).tolist():
            position[i] = len(self.class_names)
            self.class_names.append(str(detections.classes[i]))
        self.detection_class = _renumber(detections.class_index, position)

    def find_classes(self, labels: object) -> Ints:
        """The number of each class, given by label or by name; -1 for an unknown one."""
        wanted = id_list(labels, "labels")
        known = self._class_number[self.truth.find_classes(wanted)]
        return np.where(known >= 0, known, find(wanted, among=self.class_names))

    def find_class(self, label: object) -> int:
        """The number of one class, which must exist."""
        if type(label) in (int, str) and label in self._number_of_label:  # the usual, quick case
            return self._number_of_label[label]
        [number] = self.find_classes(label)
        if number < 0:
            raise InputError(f"There is no class {label!r}, only {some(self.class_names, 10)}.")
        return int(number)

    @cached_property
    def _number_of_label(self) -> dict[object, int]:
        labels = [*self.truth.classes, *self.class_names]
        return {label: i for label, i in zip(labels, self.find_classes(labels).tolist()) if i >= 0}

    def per_class(self, classes: Ints) -> Ints:
        """How often each class occurs among these class numbers."""
        return np.bincount(classes, minlength=len(self.class_names))

    def objects_in(self, weights: Ints | None) -> Ints:
        """How many objects count in each class, on the images that have weight."""
        if weights is None:
            return self.n_truth
        return self.per_class(self.truth_class[self.counted & (weights[self.truth_image] > 0)])

    @cached_property
    def thresholds(self) -> Floats:
        """The IoU thresholds in use: a row for each class."""
        return np.nan_to_num(self.thresholds_of(list(range(len(self.class_names)))), nan=0.5)

    def thresholds_of(self, classes: list[int]) -> Floats:
        """The IoU thresholds of these classes. Only one without objects may lack them: nan."""
        given = self.protocol.iou_thresholds
        if not isinstance(given, Mapping):
            return np.tile(given, (len(classes), 1))
        known = dict(zip(self.find_classes(given.keys()).tolist(), given.values()))
        if lacking := [self.class_names[i] for i in classes if i not in known and self.n_truth[i]]:
            raise InputError(
                f"There is no IoU threshold for {some(lacking)}. Give one for every class."
            )
        return np.array([known.get(i, np.nan) for i in classes]).reshape(-1, 1)

    def by_score(self, *within: Ints) -> Ints:
        """Detection rows by falling score. Ties go as given; COCO's rule goes by image first."""
        ties = [self.detection_image] if self.protocol.matching in ("best-free", "kitti") else []
        return sort_order(*within, -self.detections.scores, *ties)

    @cached_property
    def order(self) -> Ints:
        """Detection rows by class, and within a class by falling score."""
        return self.by_score(self.detection_class)

    @cached_property
    def rank(self) -> Ints:
        """Where each detection stands in `order`."""
        rank = np.empty(len(self.order), np.int64)
        rank[self.order] = np.arange(len(rank))
        return rank

    @cached_property
    def class_starts(self) -> Ints:
        """Where each class begins in `order`, and where the last one ends."""
        return running_total(self.per_class(self.detection_class))

    @cached_property
    def detection_group(self) -> Ints:
        """One number for each detection's image and class. Only boxes of a group compete."""
        return self.detection_image * len(self.class_names) + self.detection_class

    @cached_property
    def truth_group(self) -> Ints:
        """One number for each object's image and class."""
        return self.truth_image * len(self.class_names) + self.truth_class

    @cached_property
    def rank_in_group(self) -> np.ndarray:
        """By rank: how many detections of the same image and class stand above each one."""
        rank_bits = len(self.rank).bit_length()
        keys = self.detection_group << rank_bits
        keys |= self.rank
        keys.sort()
        place = np.empty(len(keys), np.int32)
        place[keys & (2**rank_bits - 1)] = place_in_run(keys >> rank_bits)
        return place

    @cached_property
    def within_cap(self) -> Flags:
        """Which detections are among the best `max_detections` of their image and class."""
        cap = self.protocol.max_detections
        if cap is None or np.bincount(self.detection_image, minlength=1).max() <= cap:
            return np.ones(len(self.detections), bool)
        return (self.rank_in_group < cap)[self.rank]

    @cached_property
    def counted_by_size(self) -> dict[str, Flags]:
        """Which objects count: in "all", and in each of COCO's size ranges."""
        sized = self.counted & (not self.truth.normalised)
        by_size = {size: sized & _in_range(self.truth.area, size) for size in SIZE_RANGES}
        return {"all": self.counted, **by_size}

    def eligible(self, size: str) -> Flags:
        """Which detections are false positives in a size range, if they match nothing."""
        if size == "all":
            return self.within_cap
        return self.within_cap & _in_range(self.detections.box_area, size)


def _in_range(area: Floats, size: str) -> Flags:
    low, high = SIZE_RANGES[size]
    return (area >= low) & (area <= high)  # COCO's ranges include both their ends


def _renumber(index: Ints, new_numbers: Ints) -> Ints:
    unchanged = np.array_equal(new_numbers, np.arange(len(new_numbers)))
    return index if unchanged else new_numbers[index]


def _check_numbers_against_names(truth: Truth, detections: Detections) -> None:
    """With no class in common, one side may have only numbers and the other only names."""
    theirs = {*map(is_number, detections.classes)}
    ours = {*map(is_number, truth.classes if theirs == {True} else truth.class_names)}
    if not ours & theirs and truth.find_classes(detections.classes).max() < 0:
        raise InputError(
            f"No classes in common: the truth has {some(truth.class_names)}, and the detections "
            f"have {some(detections.classes)}. Give the truth class_names={{number: name, ...}}."
        )


def _check_kinds(truth: Truth, detections: Detections, protocol: Protocol) -> None:
    if not isinstance(truth, Truth) or not isinstance(detections, Detections):
        raise InputError(
            f"Give a Truth first and Detections second, not {type(truth).__name__} and "
            f"{type(detections).__name__}. ll.load(truth_path, detections_path) reads both."
        )
    for boxes in (truth, detections):
        kind = "upright" if boxes.solids is None else boxes.box_format
        if len(boxes) and kind != protocol.overlap:
            cure = "coco" if kind == "upright" else kind
            raise InputError(
                f"The {type(boxes).__name__} holds {kind} boxes, but protocol {protocol.name} "
                f"measures {protocol.overlap} ones. Use one kind, with protocol={cure!r}."
            )
    if truth.normalised and protocol.counts_pixels:
        raise InputError(
            f"Protocol {protocol.name} counts pixels, but the boxes are fractions of the image. "
            f"Give the images or their size ({option('image_size', 'WxH')}). Multiply "
            "arrays by each image's width and height, or say Truth(normalised=False) of pixels."
        )
