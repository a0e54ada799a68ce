"""The `lessons` command. Each subcommand lives in the file of its name."""

import io
import sys
from functools import partial
from importlib import import_module
from typing import Any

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

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """Refuse an option that is given twice, of which click would keep only the last value."""
        name, command, rest = super().resolve_command(ctx, args)
        if command is None:  # while a shell completes a name
            return name, command, rest
        parser = command.make_parser(click.Context(command, resilient_parsing=True))
        given = parser.parse_args(list(rest))[2]
        for option in given:
            if given.count(option) > 1 and not option.multiple:
                raise Refusal(f"{option.opts[0]} is given twice. Give it once; see --help.")
        return name, command, rest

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
