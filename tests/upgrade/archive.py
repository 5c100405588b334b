"""A user's folder as an archive that can be unpacked anywhere.

DSH and Reins store absolute paths. Packing replaces the user's folder in them with `NEUTRAL`, and unpacking replaces
that with the new place. Nothing else is changed.
"""

import re
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import zstandard

NEUTRAL = "/home/user"


def pack(user: Path, archive: Path) -> None:
    relocate(user, str(user), NEUTRAL)

    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:xz") as tar:
        tar.add(user, ".", filter=anonymous)


def unpack(archive: Path, user: Path) -> None:
    with tarfile.open(archive) as tar:
        tar.extractall(user)
    relocate(user, NEUTRAL, str(user))


def content(path: Path) -> bytes:
    if path.suffix != ".zstd":
        return path.read_bytes()
    with path.open("rb") as file:
        return zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True).read()


def relocate(user: Path, old: str, new: str) -> None:
    home = user / ".dsh"
    for log in home.glob("sessions/*/*/*.zstd"):
        header, rest = content(log).replace(old.encode(), new.encode()).split(b"\n", 1)
        log.write_bytes(zstandard.compress(header + b"\n") + zstandard.compress(rest))
    for path in (*home.glob("storages/**/*.json"), home / "reins/config.toml"):
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    (home / "sessions" / _group(f"{old}/project")).rename(home / "sessions" / _group(f"{new}/project"))
    _relocate_state(home / "reins/state.db", old, new)


def _group(workspace: str) -> str:
    """The folder in which DSH keeps the sessions of a workspace."""
    dashed = workspace.lstrip("/").replace("/", "-")
    return "--" + re.sub(r"[^A-Za-z0-9._-]", lambda found: f"~{ord(found[0]):04X}", dashed) + "--"


def _relocate_state(path: Path, old: str, new: str) -> None:
    columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        for table, column in db.execute(columns).fetchall():
            for kind in ("text", "blob"):
                changed = f"CAST(replace({column}, ?, ?) AS {kind})"
                where = f"typeof({column}) = '{kind}' AND instr({column}, ?)"
                db.execute(f"UPDATE {table} SET {column} = {changed} WHERE {where}", (old, new, old))
        db.execute("VACUUM")
