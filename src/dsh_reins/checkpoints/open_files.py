"""The files that running programs have open. What one writes after its file is replaced reaches no file at all."""

import os
import sys
from contextlib import suppress

import psutil


def open_for_writing() -> set[bytes]:
    """Only Linux says how a file is open, so elsewhere readers count too. Windows refuses to replace such a file."""
    found: set[bytes] = set()
    for process in () if sys.platform == "win32" else psutil.process_iter():
        with suppress(psutil.Error, OSError):
            files = process.open_files() if process.pid != os.getpid() else ()
            found.update(os.fsencode(file.path) for file in files if getattr(file, "mode", "w") != "r")
    return found
