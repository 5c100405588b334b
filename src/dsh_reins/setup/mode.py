"""Which permission mode a new session gets, worked out from the patch files as DSH layers them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dsh_reins.dsh.home import Home
from dsh_reins.dsh.patches import read_patch
from dsh_reins.dsh.profile import PATCH, read_package, read_text
from dsh_reins.errors import BadInput
from dsh_reins.locale import Text
from dsh_reins.setup.bundles import REINS, ROW

MODE = "reins"
STOCK = "workspace-write"
VARIABLE = "DSH_PERMISSION_MODE"

_SANDBOX_MODES = ("read-only", STOCK, "danger-full-access")
# A file with none of these is not parsed: the YAML reader is slow, and a bundle's patch can be long.
_ROWS_THAT_MATTER = ("permission", "sandbox-policy", ROW)


class Mode(NamedTuple):
    name: str
    cause: Literal["ours", "saved", "set", "variable", "bad_variable", "expression", "dangling", "off"]
    """`saved` is the profile's own patch, which DSH's settings write; `set` is any other layer."""
    path: Path | None = None

    @property
    def text(self) -> Text:
        return Text(f"setup.mode_{self.cause}", name=self.name, path=self.path)

    @property
    def broken(self) -> bool:
        return self.cause in ("dangling", "bad_variable")

    @property
    def remedy(self) -> Text | None:
        return None if self.name == MODE and not self.broken else Text(f"setup.mode_{self.cause}.hint")


def permission_rows(rows: Sequence[dict[str, Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    for index, row in enumerate(rows):
        if row.get("id") == "permission" and "insert" not in row and isinstance(row.get("config"), dict):
            yield index, row["config"]


def new_session_mode(home: Home, profile: str, env: Mapping[str, str], overlays: Sequence[Path] = ()) -> Mode:
    folder = home.profile(profile)
    package = read_package(folder)
    if REINS.name not in package.bundles:
        return Mode(STOCK, "off", package.path)
    if env.get(VARIABLE, STOCK) not in _SANDBOX_MODES:
        return Mode(env[VARIABLE], "bad_variable")
    # A later layer replaces a row's whole value for a key.
    last: dict[tuple[str, str], tuple[Any, Path]] = {}
    from_user = [folder / PATCH, home.path / PATCH, *overlays]
    for layer, row in _rows([*_bundle_patches(folder, package.bundles)], from_user):
        last |= {(str(row.get("id")), key): (row[key], layer) for key in ("config", "disabled") if key in row}

    def setting(row: str, key: str) -> tuple[Any, Path | None]:
        config, path = last.get((row, "config"), ({}, None))
        return config.get(key) if isinstance(config, dict) else None, path

    disabled, path = last.get((ROW, "disabled"), (False, None))
    if disabled is True:
        return Mode(STOCK, "off", path)
    default, path = setting("permission", "defaultPreset")
    if isinstance(default, str):
        if default == MODE and MODE not in (setting("permission", "presets")[0] or ()):
            return Mode(MODE, "dangling", path)
        return Mode(default, "saved" if path == folder / PATCH else "set", path)
    if default is not None:
        return Mode("!!js", "expression", path)
    sandbox, path = setting("sandbox-policy", "mode")
    if isinstance(sandbox, str) and sandbox != STOCK:
        return Mode(sandbox, "set", path)
    return Mode(env[VARIABLE], "variable") if env.get(VARIABLE) else Mode(MODE, "ours")


def _rows(from_bundles: Sequence[Path], from_user: Sequence[Path]) -> Iterator[tuple[Path, dict[str, Any]]]:
    for path in (*from_bundles, *from_user):
        try:
            if path.exists() and any(word in read_text(path) for word in _ROWS_THAT_MATTER):
                yield from ((path, row) for row in read_patch(path) if "insert" not in row)
        except BadInput:
            if path in from_user:  # DSH skips a bundle that it cannot read.
                raise


def _bundle_patches(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    for name in names:
        if not name.startswith(REINS.name):
            try:
                yield from read_package(folder / "node_modules" / name).patches
            except BadInput:
                continue  # DSH's own bundles are not in the profile.
