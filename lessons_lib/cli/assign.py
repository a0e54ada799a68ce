"""`lessons assign`: write an assignment from the book's exercises and your own."""

from pathlib import Path

import click

from ..errors import InputError
from ..language import ENGLISH, languages


@click.command("assign")
@click.argument("course_dir", type=click.Path(file_okay=False, path_type=Path))
@click.option("--chapters", help="Whose exercises to set: 2, or 1-3, or 1,4-6.")
@click.option("--exercises", help="Single ones by name, a,b: the book's, or from exercises.py.")
@click.option("--name", default="", help="What to call the assignment, such as week-1.")
@click.option("--lang", type=click.Choice(languages()), help="The language to hand it out in.")
def command(
    course_dir: Path, chapters: str | None, exercises: str | None, name: str, lang: str | None
) -> None:
    """Write an assignment into an nbgrader course.

    Run it again to add another assignment or language, or after you have edited one under source/.
    """
    from ..classroom.course import Course
    from ..exercises.catalogue import read_chapters

    names = (exercises or "").replace(",", " ").split()
    if chapters is None and not names:
        raise InputError("Say what to set, with --chapters, --exercises or both.")
    course = Course(course_dir)
    try:
        numbers = [] if chapters is None else read_chapters(chapters)
        name = course.assign(numbers, names, name, lang or ENGLISH)
        hand_out = course.hand_out(name, lang)
    except OSError as error:
        raise InputError(f"Cannot write the course to {course_dir}: {error}") from error
    for message in course.messages:
        click.echo(message)
    click.echo(
        f"Hand out only this file: {hand_out}\n"
        f"Your version, to edit:   {course.source(name)}\n"
        "The book's solutions are public, so only exercises of your own can examine."
    )
