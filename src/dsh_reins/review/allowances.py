"""What the user, or an approval, has allowed for one session and its later generations."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from dsh_reins.errors import BadInput, Problem
from dsh_reins.lineage import Lineage
from dsh_reins.review.policy.settings import Rule
from dsh_reins.store import Schema, Store

CODE_KEPT = 5000
SCHEMA = Schema(
    "allowances",
    (
        "CREATE TABLE allowances (chain TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL,"
        " UNIQUE (chain, kind, value))",
        "CREATE TABLE cleared_code (chain TEXT NOT NULL, digest TEXT NOT NULL, UNIQUE (chain, digest))",
    ),
)
_rule = msgspec.json.Decoder(Rule).decode


Kind = Literal["rule", "path", "host", "blocked-host", "folder"]


class Allowed(Struct, frozen=True):
    rules: tuple[Rule, ...] = ()
    paths: tuple[str, ...] = ()
    """Opened to the hard guard."""
    hosts: tuple[str, ...] = ()
    blocked_hosts: tuple[str, ...] = ()


class Allowance(Struct, frozen=True):
    chain: str
    kind: Kind
    value: str

    @property
    def rule(self) -> Rule:
        return _rule(self.value)


class Allowances:
    def __init__(self, store: Store, lineage: Lineage) -> None:
        self._store = store
        self._lineage = lineage

    def listed(self, session: str | None) -> list[Allowance]:
        """Of one session's chain, or of all."""
        sql = "SELECT chain, kind, value FROM allowances"
        if session is None:
            return [Allowance(*row) for row in self._store.read(SCHEMA, f"{sql} ORDER BY rowid")]
        rows = self._store.read(SCHEMA, f"{sql} WHERE chain = ? ORDER BY rowid", (self._lineage.origin(session),))
        return [Allowance(*row) for row in rows]

    def of(self, session: str) -> Allowed:
        listed = self.listed(session)

        def values(kind: Kind) -> tuple[str, ...]:
            return tuple(each.value for each in listed if each.kind == kind)

        return Allowed(tuple(map(_rule, values("rule"))), values("path"), values("host"), values("blocked-host"))

    def withdraw(self, allowance: Allowance) -> None:
        with self._store.write(SCHEMA) as db:
            sql = "DELETE FROM allowances WHERE chain = ? AND kind = ? AND value = ?"
            db.execute(sql, (allowance.chain, allowance.kind, allowance.value))

    def remember_host(self, session: str, name: str, *, allowed: bool) -> None:
        self.withdraw(Allowance(self._lineage.origin(session), "blocked-host" if allowed else "host", name))
        self._add(session, "host" if allowed else "blocked-host", [name])

    def note_folder(self, session: str, folder: str) -> None:
        """An approval has made it writable. This only lists it, so that it can be withdrawn."""
        self._add(session, "folder", [folder])

    def add_rules(self, session: str, rules: Iterable[Rule]) -> None:
        self._add(session, "rule", [msgspec.json.encode(rule).decode() for rule in rules])

    def open_path(self, session: str, typed: str, cwd: str) -> Path:
        if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "\"'":
            typed = typed[1:-1]
        path = Path(cwd, os.path.expanduser(typed))
        if not typed or not os.path.exists(path):
            raise BadInput("review.no_path", path=typed)
        path = path.resolve()
        self._add(session, "path", [str(path)])
        return path

    def is_cleared(self, session: str, digest: str) -> bool:
        """Whether code was approved. If we cannot tell, it is reviewed again."""
        sql = "SELECT 1 FROM cleared_code WHERE chain = ? AND digest = ?"
        try:
            return bool(self._store.read(SCHEMA, sql, (self._lineage.origin(session), digest)))
        except Problem:
            return False

    def clear(self, session: str, digests: Iterable[str]) -> None:
        chain = self._lineage.origin(session)
        with self._store.write(SCHEMA) as db:
            db.executemany("REPLACE INTO cleared_code VALUES (?, ?)", [(chain, digest) for digest in digests])
            db.execute("DELETE FROM cleared_code WHERE rowid <= (SELECT max(rowid) FROM cleared_code) - ?", [CODE_KEPT])

    def forget(self, session: str) -> None:
        chain = self._lineage.origin(session)
        with self._store.write(SCHEMA) as db:
            db.execute("DELETE FROM allowances WHERE chain = ?", (chain,))
            db.execute("DELETE FROM cleared_code WHERE chain = ?", (chain,))

    def _add(self, session: str, kind: Kind, values: list[str]) -> None:
        chain = self._lineage.origin(session)
        with self._store.write(SCHEMA) as db:
            db.executemany("INSERT OR IGNORE INTO allowances VALUES (?, ?, ?)", [(chain, kind, v) for v in values])
