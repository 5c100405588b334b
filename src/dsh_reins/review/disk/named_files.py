"""What the files that a call names hold now, so that an approval given later covers only that."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from dsh_reins.dsh.calls import Call
from dsh_reins.effects import Effect
from dsh_reins.store import is_in_use

_HASHED_BYTES = 1 << 20
_MOST_WORDS = 1000
_MOST_FOLDERS = 16
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s;&|()<>'"]+)""")


def digests(call: Call, effects: Sequence[Effect]) -> Iterator[str]:
    """A digest of each file that the call reads or names, since any of them may be a script. A name is also tried in
    each folder that the command names, since it may have moved there."""
    given = call.arguments if isinstance(call.arguments, dict) else {}
    typed = ["".join(parts) for parts in _WORD.findall(str(given.get("command", "")))[:_MOST_WORDS]]
    traced = [word for effect in effects for word in effect.argv] + [e.target for e in effects if e.kind == "read"]
    folders = [Path(call.cwd, str(given.get("workdir") or ""))]
    for name in dict.fromkeys([*typed, *traced]):
        for path in [folder / os.path.expanduser(name.replace("\0", "")) for folder in folders]:
            with suppress(OSError, ValueError):
                if path.is_file() and not is_in_use(path):
                    yield _digest(path)
                elif len(folders) < _MOST_FOLDERS and path.is_dir():
                    folders.append(path)


def _digest(path: Path) -> str:
    about = path.stat()
    with path.open("rb") as file:
        start = file.read(_HASHED_BYTES)
    rest = (about.st_size, about.st_mtime_ns) if about.st_size > _HASHED_BYTES else ()
    return hashlib.sha256(os.fsencode(path) + start + repr(rest).encode()).hexdigest()
