"""The user's settings: `$DSH_HOME/reins/config.toml`. Each capability declares the Struct of its own section."""

import threading
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import filelock
import msgspec

from dsh_reins.errors import BadInput
from dsh_reins.files import private_dir, write_atomic
from dsh_reins.locale import Text

VERSION = 1
MAX_BYTES = 1 << 20

S = TypeVar("S", bound=msgspec.Struct)


class Config:
    """Reads the file again whenever it changes. A section stays the same object until then."""

    def __init__(self, path: Path, sections: Sequence[str]) -> None:
        self.path = path
        self._known = sections
        self._lock = threading.Lock()
        self._stamp: tuple[int, int, int] | None = None
        self._tables: dict[str, Any] = {}
        self._sections: dict[str, msgspec.Struct] = {}

    def section(self, name: str, kind: type[S]) -> S:
        """Raises BadInput when the file or this section cannot be used; the caller must then narrow, not guess."""
        with self._lock:
            self._refresh()
            if name not in self._sections:
                try:
                    self._sections[name] = msgspec.convert(self._tables.get(name, {}), kind)
                except msgspec.ValidationError as error:
                    raise self._bad(f"[{name}] {error}") from error
            return cast(S, self._sections[name])

    def edit(self, name: str, change: Callable[[Any], None]) -> None:
        """Let `change` alter one section's tomlkit table, keeping the user's comments."""
        import tomlkit  # Every command reads the settings, and few write them.

        with filelock.FileLock(private_dir(self.path.parent) / "config.lock"), self._lock:
            self._refresh()
            document = tomlkit.parse(self._text() if self._stamp else f"version = {VERSION}\n")
            change(document.setdefault(name, tomlkit.table()))
            write_atomic(self.path, tomlkit.dumps(document).encode())

    def _refresh(self) -> None:
        try:
            stat = self.path.stat()
            stamp = (stat.st_mtime_ns, stat.st_size, stat.st_ino)
        except FileNotFoundError:
            stamp = None
        except OSError as error:
            raise self._bad(error) from error
        if stamp != self._stamp:
            self._tables = self._parse(stamp[1]) if stamp else {}
            self._stamp, self._sections = stamp, {}

    def _text(self) -> str:
        return self.path.read_bytes().decode("utf-8-sig")

    def _parse(self, size: int) -> dict[str, Any]:
        if size > MAX_BYTES:
            raise self._bad(Text("base.settings_large", limit=MAX_BYTES))
        try:
            tables = tomllib.loads(self._text())
        except UnicodeDecodeError as error:
            raise self._bad(Text("base.settings_encoding")) from error
        except (OSError, ValueError, RecursionError) as error:
            raise self._bad(error) from error
        if (version := tables.pop("version", VERSION)) != VERSION:
            is_newer = isinstance(version, int) and version > VERSION
            key = "base.settings_newer" if is_newer else "base.settings_version"
            raise self._bad(Text(key, found=repr(version), known=VERSION))
        for name in tables.keys() - self._known:
            raise self._bad(Text("base.settings_section", name=name, known=", ".join(self._known)))
        return tables

    def _bad(self, error: object) -> BadInput:
        return BadInput("base.settings", path=self.path, error=error)
