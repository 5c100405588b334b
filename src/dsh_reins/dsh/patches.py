"""Reading a patch file: a YAML list of rows, in which `!!js` marks an expression that only DSH may evaluate."""

from copy import deepcopy
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.scanner import Scanner

from dsh_reins.dsh.profile import read_text
from dsh_reins.errors import BadInput

JS_TAG = "tag:yaml.org,2002:js"


class Js(NamedTuple):
    source: str


class _Constructor(SafeConstructor):
    """DSH reads with the JSON schema, in which a date or `=` is a string."""


_Constructor.add_constructor(JS_TAG, lambda _, node: Js(node.value))
for _kind in ("timestamp", "value"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


class _Scanner(Scanner):
    def scan_to_next_token(self) -> None:
        """YAML, and so DSH, allows a tab wherever it is not indentation. ruamel takes only spaces."""
        super().scan_to_next_token()
        while self.reader.peek() == "\t":
            blanks = next(at for at in count() if self.reader.peek(at) not in " \t")
            if self.allow_simple_key and self.reader.peek(blanks) not in "#\r\n\0":
                return
            self.reader.forward(blanks)
            super().scan_to_next_token()


def reader() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor, yaml.Scanner = _Constructor, _Scanner
    yaml.composer.warn_double_anchors = False
    return yaml


@lru_cache(maxsize=4)
def _load(text: str) -> Any:
    """The reader is slow, and one command asks several things of one file."""
    return reader().load(text)


def parse_yaml(text: str, path: Path) -> Any:
    try:
        return deepcopy(_load(text))
    except MarkedYAMLError as error:
        # Its own text quotes a cut piece of the file, in which a secret would no longer be recognised.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput("setup.bad_yaml", path=path, line=line, error=error.problem or error.context) from error
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise BadInput("setup.unreadable", path=path, error=error) from error


def parse_patch(text: str, path: Path) -> list[dict[str, Any]]:
    rows = parse_yaml(text, path)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise BadInput("setup.bad_patch", path=path)
    return rows


def read_patch(path: Path) -> list[dict[str, Any]]:
    """No file means no rows. A file that DSH would refuse, an empty one too, is BadInput."""
    return parse_patch(read_text(path), path) if path.exists() else []
