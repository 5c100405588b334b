"""Reading a patch file: a YAML list of rows, in which `!!js` marks an expression that only DSH may evaluate."""

from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError

from dsh_reins.dsh.profile import read_text
from dsh_reins.errors import BadInput

JS_TAG = "tag:yaml.org,2002:js"


class Js(NamedTuple):
    source: str


class _Constructor(SafeConstructor):
    """DSH reads with the JSON schema, in which a date is a string."""


_Constructor.add_constructor(JS_TAG, lambda _, node: Js(node.value))
_Constructor.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def parse_patch(text: str, path: Path) -> list[dict[str, Any]]:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        rows = yaml.load(text)
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise BadInput("setup.unreadable", path=path, error=error) from error
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise BadInput("setup.bad_patch", path=path)
    return rows


def read_patch(path: Path) -> list[dict[str, Any]]:
    """No file means no rows. A file that DSH would refuse, an empty one too, is BadInput."""
    return parse_patch(read_text(path), path) if path.exists() else []
