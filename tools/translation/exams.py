"""The claims that an exam asks students to judge. They are data, so none of them is marked."""

from lessons_lib.classroom.paper.worksheets import CLAIMS


def claims() -> list[str]:
    """Each claim, and then the lines of its marking guide."""
    return [text for each in CLAIMS.values() for text in (each["claim"], *each["guide"])]
