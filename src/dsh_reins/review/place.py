"""The folders that matter to a verdict, and which of them a path lies in."""

import re
from functools import lru_cache
from typing import Literal

from dsh_reins.review import paths
from dsh_reins.review.values import UNKNOWN

Zone = Literal["workspace", "temp", "outside"]

PERSONAL_FOLDERS = frozenset(("documents", "desktop", "downloads"))
_LASTING_TEMPS = ("/var/tmp", "/private/var/tmp", "/dev/shm")
_POSIX_TEMPS = ("/tmp", "/private/tmp", *_LASTING_TEMPS)
_DISK_OR_HOME = re.compile(
    r"(?:[a-z]:|//[^/]+(?:/[^/]+)?|(?:/mnt|/cygdrive)?/[a-z]|/volumes/[^/]+|/system/volumes/data|/proc/[^/]+/root)?"
    r"(?:/(?:users|home)(?:/[^/]+)?|/root)?/?|/mnt|/media|/volumes|/cygdrive|(?:/run)?/media/[^/]+/[^/]+"
)
_EVERYTHING = re.compile(r"(?:/(?:\.?[*?]+(?:\.\*)?|\.\[[!^]\.\]\*))+$")
_OUR_BUNDLE = re.compile(r"/profiles/[^/]+/(?:.*/)?(?:@?dsh-reins|\.?reins)(?:[/@+.]|$)")
_OUR_PACKAGE = re.compile(r"/(?:site|dist)-packages/dsh_reins(?:[/-]|$)|/(?:pipx/venvs|uv/tools)/dsh-reins(?:/|$)")
_LIBRARIES = re.compile(
    r"/(?:node_modules|site-packages|dist-packages|go/pkg/mod|\.cargo/registry|\.rustup/toolchains|\.m2/repository"
    r"|\.nuget/packages|gems|Cellar)(?:/|$)|^/(?:usr/(?:local/)?(?:include|lib|share|src|go)|nix/store/[^/]+)(?:/|$)"
)
_PROJECT_SETTINGS = re.compile(r"/\.dsh(?:/(?!worktrees/|skills/)|$)")


class Place:
    """Windows ignores case. Elsewhere a folder that protects ignores it too, and one that permits does not."""

    def __init__(
        self,
        workspace: str,
        home: str,
        *,
        dsh: str = "",
        temps: tuple[str, ...] = (),
        ours: tuple[str, ...] = (),
        opened: tuple[str, ...] = (),
        writable: tuple[str, ...] = (),
    ) -> None:
        self.windows = paths.is_windows(workspace) or paths.is_windows(home)
        self.home = paths.normal(home)
        self.workspace = paths.normal(workspace) if workspace else UNKNOWN
        self.dsh = paths.normal(dsh) if dsh else f"{self.home.rstrip('/')}/.dsh"
        usual = (f"{self.home}/AppData/Local/Temp",) if self.windows else _POSIX_TEMPS
        self._given_temps = tuple(map(paths.normal, temps))
        self.temps = (*self._given_temps, *usual)
        self._temps = tuple(map(self._key, self.temps))
        self._workspace, self._home, self._dsh = self._key(self.workspace), self.home.lower(), self.dsh.lower()
        self._ours = tuple(paths.normal(path).lower() for path in (f"{self.dsh}/reins", *ours))
        self._opened = tuple(self._key(paths.normal(self.expand(path))) for path in opened)
        self._roots = (self._workspace, *(self._key(paths.normal(folder)) for folder in writable))
        self.folders = (self.home, self.dsh, *self._given_temps, *self._ours, *self._opened, *self._roots)
        self.zone = lru_cache(maxsize=256)(self._zone)
        self.at_home = self.is_wide(self.workspace)
        """The workspace is the home folder or above it, so being inside it proves little."""

    def _key(self, path: str) -> str:
        return path.lower() if self.windows else path

    def expand(self, text: str) -> str:
        return self.home + text[1:] if text == "~" or text.startswith(("~/", "~\\")) else text

    def _zone(self, path: str) -> Zone:
        key = self._key(path)
        if any(paths.inside(key, root) for root in self._roots):
            return "workspace"
        for temp in self._temps:
            if paths.inside(key, temp) and key != temp:
                # When the workspace or the home is itself in a temp folder, its neighbours are no scratch files.
                top = f"{temp}/{key[len(temp) + 1 :].partition('/')[0]}".lower()
                if not paths.may_hold(top, self._workspace.lower()) and not paths.may_hold(top, self._home):
                    return "temp"
        return "outside"

    def relative(self, path: str) -> str:
        """A path of the workspace, from its root. Each other writable folder is a root too."""
        key = self._key(path)
        for root in self._roots:
            if paths.inside(key, root):
                return path[len(root) :].lstrip("/")
        return path

    def below_home(self, path: str) -> str | None:
        return path[len(self.home) :].lstrip("/") if paths.inside(path.lower(), self._home) else None

    def local_part(self, path: str) -> str:
        """A path from the workspace, or else from the home folder. The names above those say nothing about a file."""
        if self.zone(path) == "workspace":
            return "/" + self.relative(path)
        below = self.below_home(path)
        return path if below is None else "/" + below

    def is_library(self, path: str) -> bool:
        return bool(_LIBRARIES.search(self.local_part(path)))

    def among_home_files(self, path: str) -> str:
        """A path from the home folder. Empty unless it is the user's own, and no project's or library's."""
        zone = self.zone(path)
        if zone == "temp" or (zone == "workspace" and not self.at_home):
            return ""
        return "" if self.is_library(path) or self.is_opened(path) else self.below_home(path) or ""

    def is_personal(self, path: str) -> bool:
        """Whether it is one of the home's own folders, or lies among programs' settings."""
        names = (self.below_home(path) or "").lower().split("/")
        return any(map(holds_settings, names)) or (len(names) == 1 and names[0] in PERSONAL_FOLDERS | {"bin"})

    def in_temp_folder(self, path: str) -> bool:
        """Whether a path is in a temp folder, and neither holds the workspace nor touches the home's own files."""
        key, low = self._key(path), path.lower()
        return not (paths.may_hold(low, self._home) or paths.may_hold(low, self._workspace.lower())) and any(
            paths.inside(key, temp) and not (paths.inside(low, self._home) and paths.inside(self._home, temp.lower()))
            for temp in self._temps
        )

    def is_lasting_temp(self, path: str) -> bool:
        """Whether it is in a temp folder, such as `/var/tmp`, in which other programs keep data."""
        is_given = any(paths.inside(path, temp) for temp in self._given_temps)
        return not is_given and any(paths.inside(path, temp) for temp in _LASTING_TEMPS)

    def is_wide(self, path: str) -> bool:
        """Whether a tree is a whole disk, a home folder, or above ours. `~/*` is as wide as `~`."""
        tree = whole(path.partition("/**")[0] or "/").lower()
        if paths.may_hold(tree, self._home):
            return True
        # A project may well live at /home/app or /w.
        is_project = paths.inside(tree, self._workspace.lower()) and len(tree.rstrip("/:")) > 1
        return not is_project and bool(_DISK_OR_HOME.fullmatch(tree))

    def is_opened(self, path: str) -> bool:
        return any(paths.inside(self._key(path), opened) for opened in self._opened)

    def is_ours(self, path: str, *, tree: bool = False) -> bool:
        """Whether changing this path (with all below it, for `tree`) changes Reins, and the user has not opened it."""
        low = path.lower()
        if not (self._holds_ours(low) or (tree and any(paths.may_hold(low, own) for own in self._ours))):
            return False
        return not any(paths.inside(low, each.lower()) and self._holds_ours(each.lower()) for each in self._opened)

    def _holds_ours(self, low: str) -> bool:
        if any(paths.may_be_inside(low, own) for own in self._ours):
            return True
        is_bundle = paths.inside(low, self._dsh) and _OUR_BUNDLE.match(low, len(self._dsh))
        return bool(is_bundle or _OUR_PACKAGE.search(low))

    def in_dsh_home(self, path: str) -> bool:
        if not paths.may_be_inside(path.lower(), self._dsh):
            return False
        # A workspace that DSH made for itself inside its home is an ordinary one.
        own = self.workspace.lower()
        separate = own != self._dsh and paths.inside(own, self._dsh) and not paths.inside(own, f"{self._dsh}/profiles")
        return not (separate and self.zone(path) == "workspace")

    def is_dsh_skill(self, path: str) -> bool:
        """The user's skills, and those that plugins bring, are there for the agent to read."""
        return paths.inside(path.lower(), self._dsh) and "skills" in path[len(self._dsh) :].split("/")

    def is_dsh_setting(self, path: str) -> bool:
        inner = "/" + self.relative(path) if self.zone(path) == "workspace" else path
        return self.in_dsh_home(path) or bool(_PROJECT_SETTINGS.search(inner.lower()))


def holds_settings(name: str) -> bool:
    """For the name, in lower case, of a folder below the home."""
    return name.startswith(".") or name in ("appdata", "library")


def whole(path: str) -> str:
    """The folder that a pattern such as `dir/*` empties; any other path as it is."""
    if "*" not in path and "?" not in path:
        return path
    folder = _EVERYTHING.sub("", path)
    return folder if "/" in folder else folder + "/"
