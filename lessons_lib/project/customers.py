"""Who wants a detector, of what, and how good it has to be."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Customer:
    """The class that a customer's detector has to find, the brief, and what the camera sees."""

    label: str
    min_recall: float
    min_night_recall: float | None  # None where the camera runs only by day
    max_false_alarms: float  # a street
    min_height: int = 0  # in pixels: none of this class is so far away as to be smaller
    in_pairs: bool = False  # each has a companion, half a width away


CUSTOMERS = {
    "pedestrians": Customer("pedestrian", 0.65, 0.55, 0.5),
    "cars": Customer("car", 0.75, 0.6, 0.5),
    "cyclists": Customer("cyclist", 0.75, None, 0.25),
    "pairs": Customer("pedestrian", 0.85, 0.8, 0.5, min_height=36, in_pairs=True),
}
