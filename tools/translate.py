"""Bring a language's catalogues up to date, and list what needs translating.

Exits with status 1 while anything does. See docs/contributing.md.
"""

import sys
from collections.abc import Iterator

import click
from babel.messages import Catalog

from tools.translation import catalogues, checks, english


def problems(catalogue: Catalog) -> Iterator[str]:
    """Each entry that is missing, or differs from its English where it may not."""
    for entry in catalogue:
        source, own = catalogues.forms(entry.id)[-1], catalogues.forms(entry.string)[-1]
        if source and (entry.fuzzy or not own):
            yield f"translate {source!r}"
        elif source:
            yield from (f"{source[:60]!r}: {fault}" for fault in checks.faults(source, own))


@click.command(help=__doc__)
@click.argument("language")
@click.argument("only", nargs=-1, metavar="[CATALOGUE]...")
def main(language: str, only: tuple[str, ...]) -> None:
    texts, stored = english.by_catalogue(), catalogues.stored(language)
    if unknown := set(only) - set(texts):
        raise click.UsageError(f"No catalogue is called {unknown}. Choose from {', '.join(texts)}.")
    known, in_use = catalogues.translations(stored), set().union(*texts.values())
    found = []
    for name in only or texts:
        catalogue = catalogues.following(language, texts[name], known)
        catalogues.keep_outdated(catalogue, stored.get(name, Catalog()), in_use)
        catalogues.write(language, name, catalogue)
        found += [f"{name}.po: {problem}" for problem in problems(catalogue)]
    click.echo("\n".join(found) or "Everything is translated.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
