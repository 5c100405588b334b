"""The `reins` command. A command's module is imported only when it runs."""

import codecs
import errno
import gc
import io
import sqlite3
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from dsh_reins import __version__
from dsh_reins.capability import commands
from dsh_reins.cli.output import report
from dsh_reins.dsh.home import Home
from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import tr
from dsh_reins.setup.access import require_writable


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in commands() else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, tr(summary)) for name, summary in commands().items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on a closed pipe.
        except (Problem, OSError) as error:
            problem = _explained(error, ctx)
            report(problem, as_json=ctx.meta.get("json", False))
            ctx.exit(problem.exit_status)


def _explained(error: Problem | OSError, ctx: click.Context) -> Problem:
    """Where the system refused a write, a home that this user cannot write is the cause to report."""
    if isinstance(error, FileNotFoundError) and not error.filename and _is_current_folder_gone():
        return Refused("cli.folder_gone")
    problem = error if isinstance(error, Problem) else Refused("base.system", error=error)
    cause = error.__cause__ or error
    is_denied = isinstance(cause, OSError) and cause.errno in (errno.EACCES, errno.EPERM, errno.EROFS)
    if is_denied or isinstance(cause, sqlite3.OperationalError):
        try:
            require_writable(Home.find(ctx.meta.get("home")), ctx.meta.get("profile") or "web")
        except Problem as unwritable:
            return unwritable
    return problem


def _is_current_folder_gone() -> bool:
    try:
        Path.cwd()
    except FileNotFoundError:
        return True
    return False


@click.group("reins", cls=Root, help=tr("cli.about"), context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, help=tr("cli.version"))
@click.option("--home", metavar="PATH", help=tr("cli.home"))
@click.pass_context
def root(ctx: click.Context, /, home: str | None) -> None:
    ctx.meta["home"] = home


def main() -> None:
    gc.set_threshold(50_000)  # Imports make no garbage, and looking for it takes a tenth of a short command.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The locale's encoding is the terminal's. A pipe on Windows would be cp1252, and the C locale ASCII.
            is_known = sys.platform != "win32" and codecs.lookup(stream.encoding).name != "ascii"
            stream.reconfigure(encoding=stream.encoding if is_known else "utf-8", errors="backslashreplace")
    root(prog_name="reins", windows_expand_args=False)
