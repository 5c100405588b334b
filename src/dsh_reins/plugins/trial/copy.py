"""The throw-away copy of a profile: real files, since DSH resolves nothing through a linked `node_modules`."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from dsh_reins import secret
from dsh_reins.dsh.patch_edit import cut
from dsh_reins.dsh.patches import reader
from dsh_reins.dsh.profile import PATCH, read_text
from dsh_reins.errors import Problem
from dsh_reins.files import is_link
from dsh_reins.plugins import layout
from dsh_reins.redact import holds_secret, redact

BLANK = "no-credential-in-a-trial"
_SMALL_FILE = 1 << 20
_ANCHOR = re.compile(r"&\S+")
# Old keys linger in comments, and so do rows that were set aside. After a value, a quote may close that value instead.
_COMMENT = re.compile(r"^[ \t]*#.*|(?<=[ \t])#[^\"'\n]*$", re.MULTILINE)


def copy_tree(source: Path, target: Path) -> list[Path]:
    """All but the patch file. Gives the places outside that its links lead to."""
    outside, links = [], []
    made: set[str] = set()
    target.mkdir(parents=True, exist_ok=True)
    inside = {(source / layout.MODULES).resolve(): target / layout.MODULES, source.resolve(): target}
    for name, found in layout.walk(source):
        if name == layout.MODULES or layout.is_bookkeeping(name) or _holds_secrets(name):
            continue
        original, copy = f"{source}/{name}", f"{target}/{name}"
        if (parent := os.path.dirname(copy)) not in made:
            os.makedirs(parent, exist_ok=True)
            made.add(parent)
        if not is_link(found) and found.st_size < _SMALL_FILE:
            _copy_small(original, copy, found.st_mode)
        elif os.path.isfile(original):  # A link too, such as to a file kept among the user's dot files.
            shutil.copy(original, copy)
        elif (real := Path(original).resolve()).is_dir() and os.path.basename(name).startswith("@"):
            outside += copy_tree(real, Path(copy))  # The trial writes in a scope's folder.
        elif root := next(filter(real.is_relative_to, inside), None):
            links.append((copy, inside[root] / real.relative_to(root)))
        else:
            links.append((copy, real))
            outside.append(real)
    for copy, real in links:
        layout.make_link(Path(copy), str(real))
    return outside


def _copy_small(original: str, copy: str, mode: int) -> None:
    """A profile has thousands, and `shutil.copy` asks the OS about each several times."""
    with open(original, "rb", 0) as source, open(copy, "wb", opener=partial(os.open, mode=mode & 0o777)) as target:
        target.write(source.readall())


def _holds_secrets(name: str) -> bool:
    """Such as `.env.local`, the patch, or an editor's backup of it."""
    return "/" not in name and (secret.is_secret_file(name) or PATCH in name)


def copy_patch(
    source: Path, target: Path, without: Collection[int] = (), *, moves_along: bool = False, text: str | None = None
) -> list[Path]:
    """Copy a user's patch without its secrets and the given rows. Gives the modules that it names by path.

    The rest keeps its layout, since plugins that append to the file depend on that. `moves_along` says that the
    files beside it were copied too. `text` stands in for the source's own.
    """
    if text is None and not source.exists():
        return []
    text = read_text(source) if text is None else text
    modules: list[Path] = []
    if not without and all(line.strip() in ("", "[]") or line.startswith("#") for line in text.splitlines()):
        target.write_bytes(redact(text).encode())
        return modules

    for index in sorted(without, reverse=True):
        text = cut(text, source, (index,)).apply(text)
    edits = {}
    try:
        strings = list(_strings(reader().compose(text), "", set()))
    except (YAMLError, Problem, RecursionError):  # DSH will refuse it too, which is what the trial must show.
        strings, text = [], redact(text)
    for key, value, start, end in strings:
        if key == "name" and (value.startswith(("./", "../")) or os.path.isabs(value)):
            module = Path(os.path.normpath(source.parent / value))
            if not (moves_along and not os.path.isabs(value) and module.is_relative_to(source.parent)):
                modules.append(module)
                edits[start, end] = json.dumps(str(module))
        elif _is_secret(key, value):
            edits[start, end] = json.dumps(redact(value) if "://" in value else BLANK)
    for (start, end), new in sorted(edits.items(), reverse=True):
        anchor = found[0] + " " if (found := _ANCHOR.match(text, start)) else ""
        text = text[:start] + anchor + new + ("\n" if text[end - 1] == "\n" else "") + text[end:]
    target.write_bytes(_COMMENT.sub(lambda comment: redact(comment[0]), text).encode())
    return modules


def _is_secret(key: str, value: str) -> bool:
    """A short word is more likely a choice, as in `auth: none`, without which its row would fail."""
    is_word = len(value) < 8 and not any(char.isdigit() for char in value)
    return not is_word and holds_secret(f"{key}={json.dumps(value)}")


def _strings(node: object, key: str, seen: set[int]) -> Iterator[tuple[str, str, int, int]]:
    """Each plain string, with the key or the list item before it, and its place in the text."""
    if id(node) in seen:
        return
    seen.add(id(node))
    if isinstance(node, ScalarNode) and str(node.tag).endswith(":str"):
        yield key, node.value, node.start_mark.index, node.end_mark.index
    elif isinstance(node, MappingNode):
        for name, value in node.value:
            yield from _strings(value, str(name.value), seen)
    elif isinstance(node, SequenceNode):
        for item in node.value:
            yield from _strings(item, key, seen)
            key = item.value if isinstance(item, ScalarNode) and item.value.startswith("--") else ""
