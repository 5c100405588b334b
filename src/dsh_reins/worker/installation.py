"""The Python and the folders that a worker runs from."""

import os
import shutil
import site
import sys
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

import dsh_reins
from dsh_reins.dsh.home import Home
from dsh_reins.files import private_dir

_CACHE_TAG = "CACHEDIR.TAG"
_NOT_FOR_THE_WORKER = shutil.ignore_patterns("deepseek_harness_runtime*")


class Installation(NamedTuple):
    python: str
    folders: tuple[str, ...]
    """The first holds `dsh_reins`."""

    @property
    def package_file(self) -> Path:
        """An upgrade replaces this file and a move takes it away, which is how the bundle notices either."""
        return Path(self.folders[0], "dsh_reins", "__init__.py")


def running() -> Installation:
    sites = {*site.getsitepackages(), site.getusersitepackages()}
    folders = [str(Path(dsh_reins.__file__).parents[1]), *(entry for entry in sys.path if entry in sites)]
    return Installation(sys.executable, tuple(dict.fromkeys(folders)))


def lasting(home: Home) -> Installation:
    """`uvx` and `pipx run` keep Reins in a cache that may be emptied at any time. The worker then gets its own copy."""
    source = running()
    if not _is_cached(source):
        return source
    copy = private_dir(home.reins) / "python"
    stamp = repr((source, source.package_file.stat().st_mtime_ns))
    with FileLock(home.reins / "python.lock"):
        if not (copy / "source").exists() or (copy / "source").read_text(encoding="utf-8") != stamp:
            if copy.exists():
                shutil.rmtree(copy)
            for folder in filter(os.path.isdir, reversed(source.folders)):
                shutil.copytree(folder, copy, ignore=_NOT_FOR_THE_WORKER, dirs_exist_ok=True)
            (copy / "source").write_text(stamp, encoding="utf-8")
    return Installation(getattr(sys, "_base_executable", sys.executable), (str(copy),))


def _is_cached(source: Installation) -> bool:
    """uv tags every virtual environment as a cache, so only a tag above one counts."""
    environment = Path(sys.prefix).resolve()
    is_inside = source.package_file.resolve().is_relative_to(environment)
    return is_inside and any(os.path.exists(folder / _CACHE_TAG) for folder in environment.parents)
