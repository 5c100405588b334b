"""Which paths may have changed, so that a checkpoint need not look at the others.

Linux queues each event before the call that causes it returns, so reading the queue at a checkpoint misses nothing that
has happened, and no thread has to run in between. macOS and Windows deliver events late, and a network file system
never reports another machine's writes. There every checkpoint looks at every path.
"""

import math
import os
import sys
from pathlib import Path

import psutil

from dsh_reins.checkpoints.states import ROOT, join, relative

_LOCAL = frozenset("bcachefs btrfs exfat ext2 ext3 ext4 f2fs jfs ntfs3 overlay ramfs tmpfs vfat xfs zfs".split())  # noqa: SIM905
_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")


class Blind:
    """Suspects everything."""

    sees = False

    def add(self, path: bytes, place: bytes) -> None:
        """Watch a folder's entries. Call it before listing them."""

    def changed(self) -> set[bytes]:
        """The paths that may have changed since the last time, each with all that is below it."""
        return {ROOT}

    def close(self) -> None:
        pass


if sys.platform == "linux":
    from inotify_simple import INotify, flags, masks

    # A write through a memory map has no event of its own, but the end of the map closes the file.
    _WRITES = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
    _EVENTS = _WRITES | flags.CREATE | flags.DELETE | masks.MOVE | flags.DELETE_SELF | flags.MOVE_SELF

    class _Inotify(Blind):
        sees = True

        def __init__(self, most: float) -> None:
            self._queue, self._most = INotify(), most
            self._folders: dict[int, bytes] = {}

        def add(self, path: bytes, place: bytes) -> None:
            if self._queue.closed:
                return
            try:
                self._folders[self._queue.add_watch(place, _EVENTS | flags.ONLYDIR | flags.DONT_FOLLOW)] = path
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                pass  # Its parent reports the change that lets it be read.
            except OSError:  # The user's watches are used up, and other programs need them too.
                self.close()
            if len(self._folders) > self._most:
                self.close()

        def changed(self) -> set[bytes]:
            if self._queue.closed:
                return {ROOT}
            paths = set()
            for event in self._queue.read(timeout=0):
                folder = self._folders.get(event.wd)
                if event.mask & (flags.Q_OVERFLOW | flags.UNMOUNT):
                    paths.add(ROOT)
                elif folder is not None and (event.name or folder == ROOT):
                    paths.add(join(folder, os.fsencode(event.name)))
                if event.mask & flags.IGNORED:
                    self._folders.pop(event.wd, None)
            return paths

        def close(self) -> None:
            self.sees = False
            self._queue.close()


def watch(root: str, share: float | None = None) -> Blind:
    """It goes blind rather than take more than that share of the user's watches."""
    if sys.platform == "linux":
        try:
            most = int(_WATCH_LIMIT.read_text()) * share if share else math.inf
            return _Inotify(most) if _is_local(root) else Blind()
        except OSError:
            return Blind()
    else:
        return Blind()


def _is_local(root: str) -> bool:
    mounts = {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
    above = max((place for place in mounts if relative(place, root) is not None), key=len, default="")
    below = [place for place in mounts if relative(root, place) is not None]
    return all(mounts.get(place) in _LOCAL for place in (above, *below))
