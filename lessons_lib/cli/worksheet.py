"""`lessons worksheet`: printable papers, a different one for each student."""

from pathlib import Path
from secrets import randbelow

import click

from ..errors import InputError
from ..language import ENGLISH, languages

SEEDS = 10**18
GUESSABLE = 10**8  # A student could try every seed below this.


@click.command("worksheet")
@click.argument("out_dir", type=click.Path(file_okay=False, path_type=Path))
@click.option("--chapters", help="Ask about these chapters, such as 1-6 or 2,5-7.")
@click.option("--exercises", default="", help="Ask these, by name: a,b. A wrong name lists them.")
@click.option(
    "--questions",
    type=click.IntRange(1),
    help="How many questions, with --chapters.  [default: main skills, and some claims]",
)
@click.option(
    "--copies", default=30, show_default=True, type=click.IntRange(1, 2000), help="How many papers."
)
@click.option(
    "--seed",
    type=click.IntRange(0, SEEDS),
    help="The same seed gives the same papers.  [default: 1; for an exam, a new secret one]",
)
@click.option("--lang", type=click.Choice(languages()), default=ENGLISH, help="Their language.")
def command(
    out_dir: Path,
    chapters: str | None,
    exercises: str,
    questions: int | None,
    copies: int,
    seed: int | None,
    lang: str,
) -> None:
    """Write paper worksheets and their answer key.

    Each student gets a different street to evaluate by hand or, with --chapters or --exercises,
    an exam: the same questions with different numbers.
    """
    from ..classroom.paper.worksheets import write_worksheets

    names = exercises.replace(",", " ").split()
    if questions and chapters is None:
        raise InputError("--questions needs --chapters, such as --chapters 1-6.")
    if seed is None:
        seed = 1 if chapters is None and not names else GUESSABLE + randbelow(SEEDS - GUESSABLE)
    try:
        written = write_worksheets(out_dir, copies, seed, chapters, questions, names, lang)
    except OSError as error:
        raise InputError(f"Cannot write the worksheets to {out_dir}: {error}") from error
    click.echo("\n".join(f"{kind}: {path}" for kind, path in written.files.items()))
    for path in written.kept:
        click.echo(f"The file that was there was different, and is kept as {path}")
    click.echo(f"Open them in a browser, and print. Pages for each student: {written.pages}.")
    if seed < GUESSABLE:
        click.echo(
            f"A student could guess the seed {seed} and write the key. "
            "For an exam, use --chapters or --exercises without --seed."
        )
