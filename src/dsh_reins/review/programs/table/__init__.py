"""The program table. To add a program, add one `Row` to the file for its kind. One with no row goes to review."""

from collections.abc import Iterable

from dsh_reins.review.programs.rows import Row
from dsh_reins.review.programs.table import (
    any_language,
    basics,
    compiled,
    file_tools,
    javascript,
    jvm_dotnet,
    launchers,
    python,
    scripting,
    search_tools,
    system,
    text_tools,
    version_control,
)

_PROJECT_TOOLS = (*javascript.ROWS, *python.ROWS, *compiled.ROWS, *jvm_dotnet.ROWS, *scripting.ROWS, *any_language.ROWS)
ROWS = (
    *basics.ROWS,
    *text_tools.ROWS,
    *search_tools.ROWS,
    *file_tools.ROWS,
    *version_control.ROWS,
    *system.ROWS,
    *launchers.ROWS,
    *_PROJECT_TOOLS,
)


def by_name(rows: Iterable[Row]) -> dict[str, Row]:
    """Raises ValueError when a program has two rows."""
    found: dict[str, Row] = {}
    for row in rows:
        for name in row.programs.split():
            if found.setdefault(name, row) is not row:
                raise ValueError(f"The program {name!r} has two rows.")
    return found


PROGRAMS = by_name(ROWS)
LAUNCHERS = frozenset(by_name(launchers.ROWS))
"""They leave the `run` effect to the program that they start."""
PACKAGES = frozenset((*by_name(_PROJECT_TOOLS), "reins", "concurrently", "cross-env", "rimraf"))
"""The package of this name is the tool of this name, so `npx` and `uvx` may fetch it."""
