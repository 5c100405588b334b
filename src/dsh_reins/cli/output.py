"""Everything that commands print. Results go to stdout; questions, progress and errors to stderr."""

import codecs
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from unicodedata import east_asian_width

import click
import msgspec
import rich

from dsh_reins.errors import Problem, Refused
from dsh_reins.locale import Text, system_language
from dsh_reins.redact import printable

Words = Text | str


def _shown(words: object) -> str:
    return printable(words.render(system_language()) if isinstance(words, Text) else str(words))


def say(words: Words = "", *, colour: str | None = None, err: bool = False) -> None:
    """Print text, with any terminal escapes in it spelled out. A plain string must be redacted already."""
    text = _shown(words)
    click.echo(click.style(text, fg=colour) if colour and not os.environ.get("NO_COLOR") else text, err=err)


def _plain(value: object) -> str:
    if isinstance(value, Text):
        return value.render(system_language())
    if isinstance(value, os.PathLike):
        return str(value)
    raise NotImplementedError(type(value))


def print_json(value: object) -> None:
    """One JSON document on one line."""
    click.echo(json_line(value))


def json_line(value: object) -> bytes:
    """UTF-8 where that is what is read. Escapes spell the rest, and a file name that is not valid text."""
    if codecs.lookup(sys.stdout.encoding).name == "utf-8":
        with suppress(UnicodeEncodeError):
            return msgspec.json.encode(value, enc_hook=_plain)
    return json.dumps(msgspec.to_builtins(value, enc_hook=_plain), separators=(",", ":")).encode()


def _width(cell: str) -> int:
    return len(cell) if cell.isascii() else sum(2 if east_asian_width(char) in "WF" else 1 for char in cell)


def table(head: Sequence[Words], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, one line for each row, so that `grep` works. Put the longest column last."""
    lines = [[" ".join(_shown(cell).split("\n")) for cell in row] for row in (head, *rows) if row]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def padded(line: list[str]) -> str:
        return "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))

    click.echo("\n".join(padded(line).rstrip() for line in lines))


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: Text) -> bool:
    """False when the user declines or there is no terminal."""
    return can_ask() and click.confirm(_shown(question), err=True)


def confirm(question: Text, *, yes: bool) -> None:
    """Return only if the user agrees."""
    if not yes and not ask(question):
        raise Refused("cli.declined") if can_ask() else Refused("cli.unconfirmed", question=question)


@contextmanager
def progress() -> Iterator[Callable[[Text], None]]:
    """Gives a function that names the step under way: a spinner on a terminal, else a line for each step."""
    if not sys.stderr.isatty():
        yield lambda step: say(step, err=True)
        return
    rich.reconfigure(stderr=True, markup=False, emoji=False, highlight=False)
    console = rich.get_console()
    with console.status("") as status:
        yield lambda step: status.update(console.render_str(_shown(step)))


def report(problem: Problem, *, as_json: bool) -> None:
    if as_json:
        print_json({"error": {"code": problem.code, "reason": problem.reason, "hint": problem.hint}})
    say(problem.reason, colour="red", err=True)
    if problem.hint:
        say(problem.hint, err=True)
