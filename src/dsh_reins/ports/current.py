"""Which `System` this machine has."""

import sys
from contextlib import suppress

from dsh_reins.ports.portable import Portable
from dsh_reins.ports.system import System

if sys.platform == "linux":
    from dsh_reins.ports.linux import Linux


def this_system() -> System:
    if sys.platform == "linux":
        with suppress(OSError):  # Some emulated kernels have no socket diagnostics.
            return Linux()
    return Portable()
