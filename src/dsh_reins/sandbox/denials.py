"""A hidden folder looks empty and takes no file, which a program reports as an ordinary fault. This finds the cause."""

import os
import re
from collections.abc import Mapping

from dsh_reins.sandbox.folders import real
from dsh_reins.sandbox.plan import Access, access_to

_FILE_ERROR = re.compile(
    r"(?i)permission|no such file|file exists|not permitted|read-only file|EACCES|ENOENT|权限不够|没有那个文件"
)
_SPELLED_PATH = re.compile(r"""(?<![\w./~-])~?/[^\s"'`‘’“”:,;()\0]+""")


def hidden_in(output: str, paths: Mapping[str, Access]) -> str:
    """The first hidden path that a command's output gives as missing or refused, if there is one."""
    lines = output.replace(os.path.expanduser("~/"), "~/").splitlines()  # The home's name may hold a space.
    named = (path for line in lines if _FILE_ERROR.search(line) for path in _SPELLED_PATH.findall(line))
    return next((path for path in map(real, named) if access_to(path, paths) == "hidden"), "")
