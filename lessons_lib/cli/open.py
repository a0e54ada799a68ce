"""`lessons open`: copy the book to a workbook and start JupyterLab there."""

import json
import os
from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path

import click

from ..errors import InputError
from ..files import write_whole
from ..language import ENGLISH, LANGUAGE_FILE, _, in_language, language_of, languages
from ..workbook import MANIFEST, Changes, copy_book, enclosing_workbook, own_kernel_first
from ..workbook.folder import LAB_LOCALE

_LAB_SETTINGS = {
    "ServerApp.ip": "127.0.0.1",
    "ServerApp.allow_root": "True",
    "LabApp.default_url": "/lab/tree/chapters/00_start.ipynb",
    # Each of these three would otherwise reach for the internet.
    "LabApp.news_url": "None",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
}


class _WithLabArguments(click.Command):
    """Keeps what follows `--` for JupyterLab, so that none of it is taken for DIR."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["lab_arguments"] = args[split + 1 :]
        return rest


@click.command("open", cls=_WithLabArguments)
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--copy-only", is_flag=True, help="Copy the book, but do not start JupyterLab.")
@click.option("--lang", type=click.Choice(languages()), help="The book's language from now on.")
def command(
    folder: Path | None, copy_only: bool, lang: str | None, lab_arguments: list[str]
) -> None:
    """Copy the book to DIR, or update it there, and start JupyterLab.

    DIR is the workbook that you are in, or else ./workbook. Nothing that you wrote is lost.
    Whatever follows -- goes to JupyterLab, as in: lessons open -- --port 9000
    """
    start = folder or Path()
    workbook = (start.exists() and enclosing_workbook(start)) or folder or Path("workbook")
    try:
        changes = copy_book(workbook, language=lang)
    except OSError as error:
        raise InputError(f"Cannot copy the book to {workbook}: {error}") from error

    click.echo(f"Your workbook is {workbook.resolve()}")
    for line in _describe(changes):
        click.echo(line)
    if (workbook / "workbook" / MANIFEST).is_file():
        click.echo("There is a second workbook inside it. To open that: lessons open workbook")
    if not copy_only:
        _start_lab(workbook.resolve(), lab_arguments)
    elif changes.failed:
        raise InputError("The workbook is not up to date.")


def _describe(changes: Changes) -> Iterator[str]:
    done = {"Added": changes.added, "Updated": changes.replaced, "Removed": changes.removed}
    for verb, names in done.items():
        if len(names) > 5:
            yield f"{verb} {len(names)} files."
        else:
            yield from (f"{verb} {name}" for name in names)
    for name, answers in changes.carried.items():
        yield f"Carried {len(answers)} of your answers into {name}, with any cells that you added"
    for name, kept in changes.kept.items():
        yield f"Your {name} is kept, exactly as it was, in {kept}"
        if name in changes.unreadable:
            yield "  It cannot be read as a notebook, so no answer was carried from it."
        if left := changes.not_carried.get(name):
            yield f"  Not carried, as the exercise is gone or has another answer: {', '.join(left)}"
    for name, reason in changes.failed.items():
        yield f"Could not update {name}: {reason}. Fix that, and run this command again."


def _settings_for_menus(workbook: Path) -> str:
    """A folder of Jupyter's settings whose default for the menus is the workbook's language."""
    if not (workbook / "chapters" / LANGUAGE_FILE).exists():
        return ""
    with in_language(language := language_of(workbook / "chapters")):
        locale = _(LAB_LOCALE)
    if not entry_points(group="jupyterlab.languagepack", name=locale):
        if language != ENGLISH:
            pack = f"jupyterlab-language-pack-{locale.replace('_', '-')}"
            click.echo(f"JupyterLab's menus stay English until you install {pack}.")
        locale = ENGLISH
    settings = json.dumps({"@jupyterlab/translation-extension:plugin": {"locale": locale}})
    write_whole(workbook / ".lessons/labconfig/default_setting_overrides.json", settings.encode())
    return str(workbook / ".lessons")


def _start_lab(workbook: Path, arguments: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    os.environ.update(own_kernel_first())
    # labconfig/, beside this file, hides news and nbgrader's menus, and shows Markdown rendered.
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent)]
    folders.append(_settings_for_menus(workbook))
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    os.chdir(workbook)
    chosen = {argument.lstrip("-").partition("=")[0] for argument in arguments}
    settings = _LAB_SETTINGS | {"ServerApp.root_dir": str(workbook)}
    ours = [f"--{name}={value}" for name, value in settings.items() if name not in chosen]
    click.echo("Starting JupyterLab. To stop it, press Ctrl+C twice here.")
    LabApp.launch_instance([*ours, *arguments])
