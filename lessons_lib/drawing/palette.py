"""The book's colours. The strong ones follow Okabe and Ito's colour-blind-safe set."""

from typing import Literal, NamedTuple


class Colour(NamedTuple):
    """One colour, as it appears on a light page and on a dark one."""

    light: str
    dark: str


_BLUE = Colour("#0072b2", "#56b4e9")
_VERMILION = Colour("#c94f00", "#ff8a4c")
_AMBER = Colour("#e09c00", "#f5cf47")
_GREY = Colour("#646d76", "#a3acb6")

PALETTE = {
    # The page.
    "paper": Colour("#ffffff", "#16191d"),
    "panel": Colour("#f3f5f7", "#22272d"),
    "grid": Colour("#d9dee3", "#3a414a"),
    "muted": _GREY,
    "ink": Colour("#1f262d", "#e9edf1"),
    "black": Colour("#14181c", "#14181c"),
    # Strong colours, for whatever must be told apart.
    "blue": _BLUE,
    "vermilion": _VERMILION,
    "amber": _AMBER,
    "green": Colour("#00845f", "#35c79c"),
    "purple": Colour("#a8508a", "#e09cc4"),
    "cyan": Colour("#56b4e9", "#a5dbf7"),
    # Boxes.
    "truth": Colour("#39424b", "#dde2e7"),
    "detection": Colour("#7a4aa5", "#c7a3ec"),
    "tp": _BLUE,
    "fp": _VERMILION,
    "fn": _AMBER,
    "ignored": _GREY,
    # Scenery is muted, so that boxes stand out.
    "sky": Colour("#eaf2f8", "#4d7ba8"),
    "night": Colour("#1c2540", "#07090f"),
    "wall": Colour("#dfe4ea", "#262f3a"),
    "brick": Colour("#e8e2dc", "#2f3038"),
    "window": Colour("#f6f9fb", "#3b4654"),
    "pavement": Colour("#efede8", "#33373c"),
    "road": Colour("#dcdfe2", "#25282c"),
    "marking": Colour("#f7f8f9", "#464b52"),
    "metal": Colour("#7f8993", "#8b96a1"),
    "lamp": Colour("#f8e9ac", "#e6d694"),
    "tyre": Colour("#565e67", "#737c86"),
    "trousers": Colour("#5f6b7a", "#8793a3"),
    "hair": Colour("#5c514a", "#7d7068"),
    "skin": Colour("#dcb99c", "#c9a88d"),
    "tan": Colour("#ab8568", "#ab8568"),
    "sage": Colour("#8aa897", "#75957f"),
    "slate": Colour("#8c9fb8", "#7489a6"),
    "rose": Colour("#bd9a9f", "#a8838a"),
    "sand": Colour("#bdb08f", "#a39777"),
}


def colour(name: str, theme: Literal["light", "dark"] = "light") -> str:
    """The hex code of a named colour.

    >>> colour("tp"), colour("tp", "dark")
    ('#0072b2', '#56b4e9')
    """
    return getattr(PALETTE[name], theme)
