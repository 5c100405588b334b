"""JSON Lines input, for the commands that take a batch."""

from collections.abc import Iterator
from typing import TypeVar

import click
import msgspec

from dsh_reins.errors import BadInput

T = TypeVar("T")


def read_lines(path: str, kind: type[T]) -> Iterator[T]:
    """Each line of a file, or of stdin for `-`. Blank lines are skipped; a bad one is named by its number."""
    decode = msgspec.json.Decoder(kind).decode
    number = 0
    try:
        with click.open_file(path, encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):  # noqa: B007 (the handler names it)
                if line.strip():
                    yield decode(line)
    except (OSError, UnicodeError) as error:
        raise BadInput("base.bad_file", path=path, error=error) from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput("base.bad_line", path=path, line=number, error=error) from error
