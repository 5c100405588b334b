"""Putting a plugin that passed into the real profile, and taking one out with all that it brought."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dsh_reins.dsh.patch_edit import Key, cut
from dsh_reins.dsh.patches import parse_patch
from dsh_reins.dsh.profile import Package, read_package, read_text
from dsh_reins.errors import Problem
from dsh_reins.files import write_atomic
from dsh_reins.plugins import layout, manifest, swap
from dsh_reins.plugins.layout import ARCHIVES, MODULES
from dsh_reins.plugins.source.candidate import Candidate


def install(profile: Path, candidate: Candidate, tarball: Path | None, *, switch_on: bool = True) -> None:
    """Call it inside `writer_lock`. Without a tarball, the dependency is the published version."""
    package, name = read_package(profile), candidate.name
    with swap.Staging(profile) as staging:
        paths = _belongings(profile, package, name)
        shutil.copytree(candidate.folder, staging.path(f"{MODULES}/{name}"))
        package.dependencies[name] = candidate.version or "*"
        if tarball:
            digest = hashlib.sha256(tarball.read_bytes()).hexdigest()[:12]
            kept = f"{ARCHIVES}/{name.lstrip('@').replace('/', '-')}-{digest}.tgz"
            shutil.copyfile(tarball, staging.path(kept))
            package.dependencies[name] = f"file:{kept}"
            paths.insert(0, kept)
        swap.switch_off(profile, [name])
        staging.move_in(dict.fromkeys([*paths, f"{MODULES}/{name}"]))
        if switch_on and name not in package.bundles:
            package.bundles.append(name)
        write_atomic(package.path, package.render().encode())


def uninstall(profile: Path, name: str, patches: Iterable[Path]) -> int:
    """Call it inside `writer_lock`. Gives the number of rows that it cleared from `patches`."""
    package = read_package(profile)
    paths = _belongings(profile, package, name)
    ids = {row.id for row in manifest.inspect(profile / MODULES / name)[1] if row.inserted and row.id}
    others = (other for other in package.bundles if other != name)
    ids -= {row.id for other in others for row in manifest.inspect(profile / MODULES / other)[1] if row.inserted}
    edits = {path: _cleared(path, name, ids) for path in patches if path.exists()}
    package.bundles = [bundle for bundle in package.bundles if bundle != name]
    package.dependencies.pop(name, None)
    package.save()
    for path, (text, count) in edits.items():
        if count:
            write_atomic(path, text.encode())
    with swap.Staging(profile) as staging:
        staging.move_in(paths)
    return sum(count for _, count in edits.values())


def _belongings(profile: Path, package: Package, name: str) -> list[str]:
    """Its folder, its tarball, and what pnpm hoisted for it alone, such as a second copy of a core package."""
    paths = [f"{MODULES}/{each}" for each in sorted(layout.only_for(profile, package, [name]))]
    kept = package.dependencies.get(name, "").removeprefix("file:")
    return [*paths, kept] if Path(kept).parent == Path(ARCHIVES) else paths


def _cleared(path: Path, name: str, ids: set[str]) -> tuple[str, int]:
    text, count = read_text(path), 0
    with suppress(Problem):  # A damaged patch is left as it is: removing its cause must still work.
        rows = parse_patch(text, path)
        inserted = (row for patch in rows if isinstance(patch.get("insert"), list) for row in patch["insert"])
        ids = ids | {str(row.get("id")) for row in inserted if _loads(row, name) and row.get("id")}
        for keys in reversed(list(_its_rows(rows, name, ids))):
            text, count = cut(text, path, keys).apply(text), count + 1
    return text, count


def _its_rows(rows: list[dict[str, object]], name: str, ids: set[str]) -> Iterator[tuple[Key, ...]]:
    for position, patch in enumerate(rows):
        inserted = patch.get("insert")
        if not isinstance(inserted, list):
            if str(patch.get("id")) in ids or _loads(patch, name):
                yield (position,)
        elif inserted and all(_loads(row, name) for row in inserted):
            yield (position,)
        else:
            yield from ((position, "insert", index) for index, row in enumerate(inserted) if _loads(row, name))


def _loads(row: object, name: str) -> bool:
    return isinstance(row, dict) and f"{row.get('name')}/".startswith(f"{name}/")
