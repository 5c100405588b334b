"""Every `reins` command in a message names the home that it is about, unless that is the default one.

A user who copies a command into another terminal would otherwise run it on their own home.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

if sys.platform != "win32":
    import pwd

# A command stands between backticks, or runs from a colon to the end of its line. Two of them take no home.
_WORDS = r"reins (?!demo|completion)[a-z{]"
_COMMAND = re.compile(rf"(?<=`){_WORDS}[^`\n]*?(?=`| -- )|(?:(?<=: )|(?<=：)){_WORDS}[^`\n]*?$", re.MULTILINE)
_option = ""


def name_home(home: Path, user: Path) -> None:
    """Call it once the process knows its home. `user` is the folder that `~` means where the command will be run."""
    global _option
    is_default = os.path.realpath(home) == os.path.realpath(user / ".dsh")
    quoted = subprocess.list2cmdline([home]) if sys.platform == "win32" else shlex.quote(str(home))
    _option = "" if is_default else f" --home {quoted}"


def account_folder() -> Path:
    """The user's own folder, whatever HOME this process was given."""
    if sys.platform != "win32":
        with suppress(KeyError):
            return Path(pwd.getpwuid(os.getuid()).pw_dir)
    return Path.home()


def with_home(template: str) -> str:
    """For a `str.format` template."""
    return _with_option(template, _option) if _option and "reins " in template else template


@cache
def _with_option(template: str, option: str) -> str:
    literal = option.replace("{", "{{").replace("}", "}}")
    return _COMMAND.sub(lambda command: command[0] + literal, template)
