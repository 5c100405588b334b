"""Telling what a tool can make again from someone's only copy, by what a folder holds and not by its name alone."""

import re
from functools import cache

from dsh_reins.review import paths
from dsh_reins.review.disk.facts import BINARY, Facts
from dsh_reins.review.place import Place
from dsh_reins.review.values import words

MAX_FILES = 20_000

_TOOL_FOLDERS = words(
    "node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .eggs .hypothesis"
    " .next .nuxt .svelte-kit .astro .turbo .vite .parcel-cache .docusaurus .angular .expo .nyc_output .sass-cache"
    " storybook-static playwright-report .gradle .dart_tool .stack-work dist-newstyle .zig-cache elm-stuff cmakefiles"
    " htmlcov deriveddata .terraform .serverless"
)
"""Only a tool would call a folder this."""
_MARKS = words("CACHEDIR.TAG conda-meta maven-status project.assets.json .buildinfo")
_VIRTUAL_ENVIRONMENT = words("bin lib lib64 include share etc scripts pyvenv.cfg .gitignore")
_OUTPUT_FOLDER = re.compile(
    r"[._]?(?:dist|build|out|output|site|target|bin|obj|coverage|debug|release|zig-out)(?:[_-].+)?"
)
_LITTER = re.compile(r"\.(?:py[co]|o|class|tsbuildinfo|pid|ds_store|coverage|eslintcache|egg-info)$|/thumbs\.db$")
_IGNORED_LITTER = re.compile(r"\.(?:log|tmp|swp|prof|aux|toc)$")
_COMPILED = re.compile(
    r"\.(?:a|so|dylib|exe|dll|pdb|jar|war|whl|wasm|beam|o|class|d\.[cm]?ts|(?:[cm]?js|css|ts)\.map)$"
)
_BUNDLED = re.compile(r"\.(?:[cm]?js|css)$")
_BESIDE_CODE = re.compile(
    r"\.(?:html|json|xml|txt|info|d|bin|config|properties|webmanifest|svg|png|jpe?g|gif|webp|ico|woff2?|ttf|gz|br)$"
    r"|/\.gitignore$"
)


def is_litter(local_path: str) -> bool:
    """Whether a path or a pattern, from the workspace, can only name what a tool leaves behind."""
    path = local_path.lower()
    return bool(_LITTER.search(path)) or any(
        name in _TOOL_FOLDERS or name.endswith(".egg-info") for name in path.split("/")
    )


class BuildOutput:
    """For one call."""

    def __init__(self, facts: Facts, place: Place) -> None:
        self._facts, self._place = facts, place
        self._is_marked = cache(self._find_mark)
        self._holds_code = cache(self._find_code)

    def files(self, root: str) -> list[str] | None:
        """Those in a folder, but for the parts that a tool has marked as its own. None when there are too many."""
        if not self._facts.is_folder(root) or self._facts.is_link(root):
            return [root]
        found: list[str] = []
        waiting = [root]
        for folder in waiting:  # It grows as we go.
            if self._is_marked(folder):
                continue
            for name, is_folder in self._facts.entries(folder).items():
                (waiting if is_folder else found).append(f"{folder}/{name}")
            if len(found) + len(waiting) > MAX_FILES:
                return None
        return found

    def can_be_rebuilt(self, file: str, *, ignored: bool) -> bool:
        """`ignored`: the project tells git to leave it out."""
        local = self._place.local_part(file).lower()
        if is_litter(local) or self._is_marked(paths.parent(file)) or self._is_part_of_environment(file):
            return True
        if self._facts.is_link(file) or (ignored and _IGNORED_LITTER.search(local)):
            return True
        output = self._output_folder(file)
        if not (ignored or output):
            return False
        if _COMPILED.search(local) or ("." not in paths.name(local) and self._facts.text(file) == BINARY):
            return True
        return bool(output) and self._is_bundled(local, output, ignored)

    def _is_bundled(self, local: str, output: str, ignored: bool) -> bool:
        """Scripts and pictures may as well be written by hand, so the project must treat the folder as output."""
        has_no_git = not self._facts.repository(output)
        if not (ignored or (has_no_git and self._facts.exists(f"{paths.parent(output)}/package.json"))):
            return False
        if _BUNDLED.search(local):
            return paths.name(output) != "bin"
        return bool(_BESIDE_CODE.search(local)) and self._holds_code(output)

    def _output_folder(self, file: str) -> str:
        """The outermost folder above a file that is named like build output."""
        names = self._place.relative(file).split("/")
        for depth, name in enumerate(names[:-1]):
            if _OUTPUT_FOLDER.fullmatch(name.lower()):
                return file.removesuffix("/" + "/".join(names[depth + 1 :]))
        return ""

    def _find_code(self, folder: str) -> bool:
        return any(_COMPILED.search(file) or _BUNDLED.search(file) for file in self.files(folder) or ())

    def _find_mark(self, folder: str) -> bool:
        if self._place.zone(folder) != "workspace" or not self._place.relative(folder):
            return False
        if is_litter("/" + paths.name(folder)) or self._is_marked(paths.parent(folder)):
            return True
        names = self._facts.entries(folder).keys()
        is_cmakes = "CMakeCache.txt" in names and "CMakeLists.txt" not in names
        is_setuptools = any(name.startswith("bdist.") for name in names)
        return not _MARKS.isdisjoint(names) or is_cmakes or is_setuptools or self._is_part_of_environment(folder)

    def _is_part_of_environment(self, path: str) -> bool:
        """`python -m venv DIR` may have put one among the user's own files."""
        above = paths.parent(path)
        is_usual = paths.name(path).lower() in _VIRTUAL_ENVIRONMENT and bool(self._place.relative(above))
        return is_usual and self._facts.exists(f"{above}/pyvenv.cfg")
