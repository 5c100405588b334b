"""Reading a call and deciding on it reach the disk only through `Facts`, and deciding only through the findings."""

import ast
from pathlib import Path

from dsh_reins import review

ROOT = Path(review.__file__).parent
READS_A_CALL = [
    *(path for folder in ("shell", "programs", "code") for path in (ROOT / folder).rglob("*.py")),
    *(ROOT / f"{name}.py" for name in ("calls", "run", "trace", "place", "paths", "names")),
]
DECIDES = [path for path in (ROOT / "policy").glob("*.py") if path.stem not in ("service", "saved_rules")]
REACHES_THE_DISK = ("os", "io", "pathlib", "glob", "shutil", "subprocess", "tempfile", "dsh_reins.review.disk.live")


def uses(path):
    """The modules that a file imports, and the names and attributes in it."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Import(names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module, names):
                yield from (module, *(f"{module}.{each.name}" for each in names))
            case ast.Name("open"):
                yield "io"
            case ast.Attribute(attr=name):
                yield f".{name}"


def test_neither_step_touches_the_disk_itself():
    assert not [(path.name, each) for path in READS_A_CALL + DECIDES for each in uses(path) if each in REACHES_THE_DISK]


def test_deciding_asks_the_disk_nothing():
    used = {each for path in DECIDES for each in uses(path) if each == ".facts" or ".disk." in each}
    assert {each.removeprefix("dsh_reins.review.disk.") for each in used} == {
        "survey",
        "survey.Findings",
        "survey.Target",
    }
