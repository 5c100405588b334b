"""The facts as the real disk, the checkpoints and the agent's earlier calls give them."""

import glob
import os
import re
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from dsh_reins.protection import UNPROTECTED, FileFacts, Protection
from dsh_reins.review import paths
from dsh_reins.review.disk import archive_names, search_path, secret_content
from dsh_reins.review.disk.agent_files import AgentFiles, Stamp
from dsh_reins.review.disk.facts import BINARY, MAX_TEXT, Facts
from dsh_reins.review.disk.git import Repository
from dsh_reins.review.values import UNKNOWN, unmarked
from dsh_reins.review.wildcards import as_glob, bracketed_parts, note_folder
from dsh_reins.store import is_in_use

MAX_MATCHES = 2000
_MAX_ENTRIES = 50_000
_MAX_SECRET_CHARS = 4000
_TMP = "/tmp"
_EXECUTABLE = (b"\x7fELF", b"MZ\x90", b"MZx", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class Disk(Facts):
    """The facts for one call. Paths are as the call names them."""

    live = True

    def __init__(self, workspace: str, agent_files: AgentFiles, protection: Protection = UNPROTECTED) -> None:
        self._workspace = workspace
        self._agent_files = agent_files
        self._protection = protection
        self._real: dict[str, str] = {}
        self._history: dict[str, FileFacts] = {}
        self._repositories: dict[str, Repository | None] = {}

    def _on_disk(self, path: str) -> str:
        if path.startswith("//"):
            return ""  # Looking at a network share would already log in to it.
        return self._protection.host_path(path) if paths.inside(path, _TMP) else path

    def _as_named(self, on_disk: str) -> str:
        path = paths.normal(on_disk)
        if paths.inside(path, _TMP) and paths.inside(path, own := self._protection.host_path(_TMP)):
            return _TMP + path[len(own) :]
        return path

    def real(self, path: str) -> str:
        if path not in self._real:
            self._real[path] = self._resolve(path)
            for part in bracketed_parts(self._real[path]):
                if "*" not in part and "?" not in part and self.is_folder(part):
                    note_folder(part)
        return self._real[path]

    def _resolve(self, path: str) -> str:
        if path.startswith(("//", "/dev/")) or paths.is_windows(path) != (os.name == "nt"):
            return paths.collapse(path)
        if path.startswith(("/proc/self/", "/proc/thread-self/")):  # That would be our process, not the command's.
            return UNKNOWN if re.search(r"/(?:cwd|root|fd)\b", path) else paths.collapse(path)
        try:
            return self._as_named(os.path.realpath(self._on_disk(path)))
        except (OSError, ValueError):
            return UNKNOWN

    def matches(self, pattern: str) -> list[str]:
        if "**" in pattern or pattern.count("*/") > 2:
            return []
        on_disk = self._on_disk(as_glob(pattern))
        matching = glob.iglob(on_disk, include_hidden=os.name == "nt")  # There `*` takes dot files.
        found = [self._as_named(match) for match in islice(matching, MAX_MATCHES + 1)]
        return [UNKNOWN] if len(found) > MAX_MATCHES else found

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._on_disk(path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self._on_disk(path))

    def is_link(self, path: str) -> bool:
        return os.path.islink(self._on_disk(path))

    def entries(self, folder: str) -> dict[str, bool]:
        with suppress(OSError, ValueError), os.scandir(self._on_disk(folder)) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in islice(entries, _MAX_ENTRIES)}
        return {}

    def stamp(self, path: str) -> Stamp | None:
        try:
            found = os.stat(self._on_disk(path))
        except (OSError, ValueError):
            return None
        return found.st_size, max(found.st_mtime_ns, found.st_ctime_ns)

    def text(self, path: str) -> str | None:
        data = _first_bytes(self._on_disk(path))
        if data is None:
            return None
        if data.startswith(_EXECUTABLE) and b"\0" in data[:16]:
            return BINARY
        if len(data) > MAX_TEXT or b"\0" in data:
            return UNKNOWN
        return unmarked(data.decode("utf-8-sig", "replace")).replace("\r\n", "\n")

    def archive_names(self, path: str) -> list[str]:
        on_disk = self._on_disk(path)
        return [] if is_in_use(on_disk) else archive_names.listed(on_disk)

    def secret_lines(self, path: str) -> str:
        local = path[len(self._workspace) :] if paths.inside(path, self._workspace) else "/" + paths.name(path)
        if secret_content.is_made_up(local) or not (stamp := self.stamp(path)):
            return ""
        lines = _secret_lines(self._on_disk(path), local, stamp)
        return "" if lines and self.history(path).made_by_agent else lines

    def history(self, path: str) -> FileFacts:
        if path not in self._history:
            self._history[path] = self._protection.file_facts(path)
        return self._history[path]

    def repository(self, path: str) -> Repository | None:
        passed = []
        while path not in self._repositories:
            if self.exists(f"{path}/.git"):
                self._repositories[path] = Repository(self._workspace, path, self._on_disk(path))
            elif paths.parent(path) == path:
                self._repositories[path] = None
            else:
                passed.append(path)
                path = paths.parent(path)
        self._repositories.update(dict.fromkeys(passed, self._repositories[path]))
        return self._repositories[path]

    def original_lines(self) -> dict[str, frozenset[int]]:
        return self._agent_files.original_lines()

    def was_written(self, path: str) -> bool:
        return self._agent_files.was_written(path)

    def was_staged(self, path: str) -> bool:
        stamp = self._agent_files.stamp_when_staged(path)
        return bool(stamp) and stamp == self.stamp(path)

    def is_seen(self, path: str) -> bool:
        when_read = self._agent_files.stamp_when_read(path)
        if when_read and when_read == self.stamp(path):
            return True
        known = self.history(path)
        return bool(when_read) and known.changed_by_agent and known.restorable

    def is_own_output(self, path: str) -> bool:
        stamp = self._agent_files.stamp_as_output(path)
        return bool(stamp) and stamp == self.stamp(path) and self.history(path) == FileFacts()

    def is_fresh(self, path: str) -> bool:
        return self.was_written(path) or self._agent_files.was_committed(path) or self.changes(path) != []

    def shadow(self, program: str) -> str | None:
        return search_path.in_workspace(program, self._workspace)


def _first_bytes(on_disk: str) -> bytes | None:
    """None for what is no plain file: opening a pipe would wait for ever. One that cannot be read looks binary."""
    if not os.path.isfile(on_disk):
        return None
    if is_in_use(on_disk):
        return b"\0"
    try:
        with open(on_disk, "rb") as file:
            return file.read(MAX_TEXT + 1)
    except OSError:
        return b"\0"


@lru_cache(maxsize=2048)
def _secret_lines(on_disk: str, local_path: str, stamp: Stamp) -> str:
    data = _first_bytes(on_disk) or b""
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    text = data.decode(encoding, "replace").replace("\r\n", "\n")
    return "" if "\0" in text else secret_content.secret_lines(local_path, text)[:_MAX_SECRET_CHARS]
