"""The `lessons` command. Each subcommand lives in the file of its name."""

import io
import sys
from functools import partial
from importlib import import_module

import click

from lessons_lib.errors import PLACE, InputError

COMMANDS = ["open", "evaluate", "compare", "explain", "assign", "grade", "worksheet"]


class Refusal(click.ClickException):
    """One message and exit status 2, in place of a traceback."""

    exit_code = 2


class Lessons(click.Group):
    """Loads a subcommand only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack the letters of a name.
            sys.stdout.reconfigure(errors="backslashreplace")
        ctx.call_on_close(partial(PLACE.reset, PLACE.set("terminal")))
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from error


@click.group(cls=Lessons, name="lessons")
@click.version_option(package_name="from-jaccard-to-map")
def main() -> None:
    """From Jaccard to mAP: read the book, evaluate a detector, teach a class."""
