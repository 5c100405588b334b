"""The names of the files in a zip or tar archive."""

import io
import os
import tarfile
import zipfile
import zlib
from contextlib import suppress
from itertools import islice

MAX_NAMES = 2000
_MAX_TAR_BYTES = 4 << 20
"""A tar has no index, so listing it means unpacking it."""


def listed(on_disk: str) -> list[str]:
    """As many as can be read quickly. Empty for any other file."""
    found: list[str] = []
    if os.path.isfile(on_disk):
        damaged = (OSError, ValueError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
        with suppress(NotImplementedError, *damaged), open(on_disk, "rb") as file:
            start = file.read(_MAX_TAR_BYTES)
            if start.startswith(b"PK"):
                return zipfile.ZipFile(file).namelist()[:MAX_NAMES]
            with tarfile.open(fileobj=io.BytesIO(start), mode="r|*") as archive:
                for member in islice(archive, MAX_NAMES):
                    found.append(member.name)
                    if member.offset_data + member.size > 16 * _MAX_TAR_BYTES:
                        break
    return found
