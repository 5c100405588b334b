"""Writing a file so that a crash leaves the old bytes or the new ones."""

import os
from pathlib import Path


def write_atomic(path: Path, data: bytes) -> None:
    """Replace the file behind `path`, keeping its permissions. A new file is private to the user."""
    import shutil  # Only writers pay for these imports.
    import tempfile

    path = path.resolve()
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def private_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
