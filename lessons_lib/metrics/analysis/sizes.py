"""Small, medium and large objects, and how many of each are found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Flags
from lessons_lib.metrics.matches import Matches
from lessons_lib.metrics.protocol import SIZE_RANGES
from lessons_lib.metrics.rates import ratio
from lessons_lib.tables import ShownAsTables, Table


@dataclass(frozen=True, repr=False)
class RecallBySize(ShownAsTables):
    """For each range of size, by name: its `objects`, how many were `found`, and the `recall`.

    >>> RecallBySize({"small": 4}, {"small": 1}, "at IoU 0.5").recall
    {'small': 0.25}
    """

    objects: dict[str, int]
    found: dict[str, int]
    conditions: str

    @property
    def recall(self) -> dict[str, float]:
        """Found over objects; nan for a size without objects."""
        return {size: ratio(self.found[size], n) for size, n in self.objects.items()}

    def tables(self) -> list[Table]:
        """A row for each size."""
        rows = [[size, n, self.found[size], self.recall[size]] for size, n in self.objects.items()]
        header = ["size", "objects", "found", "recall"]
        return [Table(f"Recall by size {self.conditions}", header, rows)]


def recall_by_size(
    matches: Matches, label: int | str | None = None, *, edges: Sequence[float] | None = None
) -> RecallBySize:
    """The share of small, medium and large objects that were found, in one class or in all.

    An object's size is the square root of its area. `edges` gives sizes to split at, in place of
    COCO's 32 and 96 pixels. An object exactly on an edge goes with the larger ones, so that each
    counts once. Normalised boxes have no size, so every range is empty. Rotated boxes are not in
    pixels, so the same holds for them unless you give `edges`.

    >>> import lessons_lib as ll
    >>> sum(ll.recall_by_size(ll.match(*ll.pedestrian_scene())).found.values())
    6
    """
    if not isinstance(matches, Matches):
        raise InputError(
            "Recall by size needs matches: ll.match(...), or an evaluation's .matches."
        )
    data, names = matches._data, list(SIZE_RANGES)
    areas = [high for _, high in SIZE_RANGES.values()][:-1]
    if edges is not None:
        if not len(edges) or (np.diff(edges, prepend=0) <= 0).any():
            raise InputError(f"edges must be rising sizes above 0, not {edges}.")
        between = [f"{low:g} to {high:g}" for low, high in zip(edges, edges[1:])]
        names = [f"under {edges[0]:g}", *between, f"{edges[-1]:g} and over"]
        areas = [edge**2 for edge in edges]
    in_pixels = data.protocol.overlap == "upright"
    chosen = data.counted & (not data.truth.normalised and (in_pixels or edges is not None))
    if label is not None:
        chosen &= data.truth_class == data.find_class(label)
    size = np.digitize(data.truth.area, areas)

    def count(flags: Flags) -> dict[str, int]:
        return dict(zip(names, np.bincount(size[flags], minlength=len(names)).tolist()))

    return RecallBySize(count(chosen), count(chosen & ~matches.is_fn), matches.conditions)
