"""A protocol: the rules that decide a score, gathered in one value."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np

from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.data.ids import as_id
from lessons_lib.tables import ShownAsTables, Table

Thresholds = float | Sequence[float] | Mapping[Any, float]

SIZE_RANGES = {"small": (0, 32**2), "medium": (32**2, 96**2), "large": (96**2, math.inf)}

# Each rule that is a choice, with its values and what they mean.
CHOICES: dict[str, dict[Any, str]] = {
    "overlap": {
        "upright": "IoU of upright boxes",
        "bev": "IoU of rotated boxes, seen from above",
        "cuboid": "IoU of volumes",
    },
    "inclusive_pixels": {False: "width is x2 - x1", True: "width is x2 - x1 + 1"},
    "matching": {
        "best-free": "each detection, by score, takes its best free object",
        "best-free-first": "each detection, by score, takes its best free object (first if tied)",
        "best-only": "each detection, by score, tries its best object and no other",
        "kitti": "each object takes its best free detection, at three levels of difficulty",
    },
    "interpolation": {
        "101-point": "the envelope at 101 recall levels",
        "11-point": "the envelope at 11 recall levels, exactly k/10",
        "11-point-arange": "the envelope at 11 recall levels, the floats of arange(0, 1.1, 0.1)",
        "all-point": "the exact area under the envelope",
        "trapezoid": "the area under the envelope, closed by a straight line to recall 1",
        "40-point": "the envelope at 40 recall levels, leaving out 0",
        "101-trapezoid": "trapezoids between 101 recall levels, with 0 from the last recall on",
        "101-trapezoid-slope": "trapezoids between 101 recall levels, sloping on to recall 1",
    },
    "size_ranges": {False: "none", True: "small up to 32 × 32, medium up to 96 × 96, large above"},
    "crowds": {
        "region": "regions: detections inside them are ignored",
        "difficult": "treated as difficult objects",
        "count": "counted as ordinary objects",
    },
    "difficult": {
        "absorb-one": "ignored, with one detection each",
        "absorb-all": "ignored, with every detection on them",
        "count": "counted as ordinary objects",
    },
    "precision_recall": {False: "none", True: "at the score with the best mean F1"},
}


class ClassThresholds(dict):
    """IoU thresholds by class, in a dict that cannot change: many results share one protocol."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            "A protocol is read-only. Make another: protocol.replace(iou_thresholds={...})."
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict]]:
        return type(self), (dict(self),)


@dataclass(frozen=True, repr=False)
class Protocol(ShownAsTables):
    """The rules of an evaluation. Start from a named one and change what you need.

    >>> import lessons_lib as ll
    >>> ll.COCO.replace(interpolation="all-point").name
    'coco (interpolation=all-point)'
    """

    name: str
    iou_thresholds: Thresholds = 0.5
    overlap: str = "upright"
    inclusive_pixels: bool = False
    matching: str = "best-free"
    interpolation: str = "101-point"
    max_detections: int | None = None
    size_ranges: bool = False
    crowds: str = "region"
    difficult: str = "absorb-one"
    precision_recall: bool = False

    def __post_init__(self) -> None:
        for rule, values in CHOICES.items():
            if getattr(self, rule) not in values:
                known = ", ".join(map(repr, values))
                raise InputError(f"{rule} cannot be {getattr(self, rule)!r}. Choose from {known}.")
        cap = self.max_detections
        if cap is not None and not (isinstance(cap, Integral) and cap > 0):
            raise InputError(
                f"max_detections must be a whole number above 0, or None, not {cap!r}."
            )
        if self.overlap != "upright" and (self.inclusive_pixels or self.size_ranges):
            raise InputError(
                "Rotated boxes are not measured in pixels, so they take neither inclusive_pixels "
                "nor size_ranges. Start from ll.BEV or ll.CUBOID."
            )
        object.__setattr__(self, "iou_thresholds", checked_thresholds(self.iou_thresholds))

    def replace(self, **changes: Any) -> "Protocol":
        """A copy with some rules changed. Its name says which, apart from the IoU thresholds."""
        if "iou_threshold" in changes and "iou_thresholds" not in changes:  # as calls spell it
            changes["iou_thresholds"] = changes.pop("iou_threshold")
        check_known("rule", vars(self), *changes)
        if changes.get("overlap", "upright") != "upright":
            changes = {"size_ranges": False, "inclusive_pixels": False} | changes
        new = dataclasses.replace(self, **changes)
        base = NAMED.get(self.name.split(" (")[0], self)
        changed = [
            f"{rule}={_in_short(value)}"
            for rule, value in vars(new).items()
            if rule not in ("name", "iou_thresholds") and value != getattr(base, rule)
        ]
        name = f"{base.name} ({', '.join(changed)})" if changed else base.name
        return new if "name" in changes else dataclasses.replace(new, name=name)

    @property
    def counts_pixels(self) -> bool:
        """Whether a rule is stated in pixels, so that boxes cannot be fractions of the image."""
        return self.inclusive_pixels or not self.has_outcomes

    @property
    def has_outcomes(self) -> bool:
        """Whether each box is one TP, FP or FN. KITTI matches afresh at every score threshold."""
        return self.matching != "kitti"

    def require_outcomes(self) -> None:
        """Raise InputError if these rules cannot say what became of each box."""
        if not self.has_outcomes:
            raise InputError(
                "KITTI's rules define AP and nothing else, so they work only with evaluate. Use "
                "the default protocol, with KITTI's thresholds: Car 0.7, Pedestrian 0.5, "
                "Cyclist 0.5."
            )

    @property
    def summary(self) -> str:
        """The thresholds and the name, for the title of a result."""
        return f"at IoU {_in_short(self.iou_thresholds)}, protocol {self.name}"

    def to_dict(self) -> dict[str, Any]:
        """The name, and the IoU thresholds unless they are the ones that go with that name."""
        usual = self.name in NAMED and NAMED[self.name].iou_thresholds == self.iou_thresholds
        given = self.iou_thresholds
        thresholds = dict(given) if isinstance(given, Mapping) else given
        return {"protocol": self.name} | ({} if usual else {"iou_thresholds": thresholds})

    def rules(self) -> list[tuple[str, str]]:
        """Each rule's name, and its value in words."""
        cap = f"{self.max_detections} per image and class" if self.max_detections else "no limit"
        return [
            ("iou_thresholds", _in_short(self.iou_thresholds)),
            *((rule, values[getattr(self, rule)]) for rule, values in CHOICES.items()),
            ("max_detections", cap),
        ]

    def tables(self) -> list[Table]:
        """The rules, as a table."""
        return [Table(f"Protocol {self.name}", ["rule", "value"], self.rules())]


def checked_thresholds(thresholds: Any) -> tuple[float, ...] | dict[Any, float]:
    """A number or a list as a tuple, or a map by class as a dict; all above 0 and at most 1.

    >>> checked_thresholds(0.5)
    (0.5,)
    """
    by_class = isinstance(thresholds, Mapping)
    if hasattr(thresholds, "keys") and not by_class:  # a pandas column could be meant either way
        raise InputError("Give IoU thresholds as a dict by class, or as a list to average over.")
    values = (
        list(thresholds.values()) if by_class else np.array(thresholds, object).ravel().tolist()
    )
    if not values or not all(isinstance(value, Real) and 0 < float(value) <= 1 for value in values):
        raise InputError(f"An IoU threshold must be above 0 and at most 1, not {thresholds!r}.")
    floats = tuple(map(float, values))
    return ClassThresholds(zip(map(as_id, thresholds), floats)) if by_class else floats


def _in_short(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} {threshold:g}" for name, threshold in value.items())
    if not isinstance(value, tuple):
        return str(value)
    if len(value) > 3 and np.ptp(np.diff(value)) < 1e-9:
        return f"{value[0]:g} to {value[-1]:g} in steps of {value[1] - value[0]:g}"
    return ", ".join(f"{threshold:g}" for threshold in value)


COCO = Protocol("coco", np.linspace(0.5, 0.95, 10).tolist(), max_detections=100, size_ranges=True)
VOC12 = Protocol(
    "voc12",
    inclusive_pixels=True,
    matching="best-only",
    interpolation="all-point",
    crowds="difficult",
    difficult="absorb-all",
)
VOC07 = dataclasses.replace(VOC12, name="voc07", interpolation="11-point-arange")
KITTI = Protocol(
    "kitti",
    {"Car": 0.7, "Pedestrian": 0.5, "Cyclist": 0.5},
    matching="kitti",
    interpolation="40-point",
)
ULTRALYTICS = Protocol(  # from version 8.4.176
    "ultralytics",
    COCO.iou_thresholds,
    matching="best-free-first",
    interpolation="101-trapezoid",
    crowds="count",
    difficult="count",
    precision_recall=True,
)
ULTRALYTICS_8_3 = dataclasses.replace(  # up to version 8.4.36
    ULTRALYTICS, name="ultralytics-8.3", matching="best-only", interpolation="101-trapezoid-slope"
)
BEV = Protocol("bev", overlap="bev")
CUBOID = Protocol("cuboid", overlap="cuboid")
NAMED = {
    protocol.name: protocol
    for protocol in (COCO, VOC07, VOC12, KITTI, ULTRALYTICS, ULTRALYTICS_8_3, BEV, CUBOID)
}


def resolve(
    protocol: Protocol | str, iou_threshold: Thresholds | None = None, *, single: bool = False
) -> Protocol:
    """The protocol that a call asks for, with its thresholds; only one per class if `single`.

    >>> resolve("coco", single=True).summary
    'at IoU 0.5, protocol coco'
    """
    if not isinstance(protocol, Protocol):
        check_known("protocol", NAMED, str(protocol).lower())
        protocol = NAMED[str(protocol).lower()]
    if iou_threshold is not None:
        protocol = protocol.replace(iou_thresholds=iou_threshold)
    if single and isinstance(protocol.iou_thresholds, tuple) and len(protocol.iou_thresholds) > 1:
        if iou_threshold is not None:
            raise InputError("This needs one IoU threshold, or one for each class, not a list.")
        protocol = protocol.replace(iou_thresholds=0.5)
    return protocol
