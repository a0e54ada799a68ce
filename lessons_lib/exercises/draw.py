"""Random choices that are the same on every platform, and in every version of Python."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Draw:
    """Choices from a seed. They rest on `Random.random`, the one stream that Python keeps fixed.

    >>> Draw("dice").wholes(1, 6, count=4) == Draw("dice").wholes(1, 6, count=4)
    True
    """

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def whole(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def wholes(self, low: int, high: int, count: int) -> list[int]:
        """That many whole numbers, which may repeat."""
        return [self.whole(low, high) for _ in range(count)]

    def one(self, *options: T) -> T:
        """One of the options."""
        return options[self.whole(0, len(options) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """The items in a random order."""
        return sorted(items, key=lambda _: self._random())

    def box(self, corner: int, side: int) -> list[int]:
        """A corner box that starts no further out than `corner`, with sides from 2 to `side`."""
        x, y = self.wholes(0, corner, 2)
        return [x, y, x + self.whole(2, side), y + self.whole(2, side)]

    def scores(self, count: int) -> list[float]:
        """Different scores in tenths, from high to low."""
        return sorted(self.shuffled(tenths / 10 for tenths in range(1, 10))[:count], reverse=True)
