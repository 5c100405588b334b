"""The facts that Reins gathers for the reviewer, so that it need not take the agent's word for them."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct

from dsh_reins.effects import Effect
from dsh_reins.review import paths
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.disk.git import Change, Repository, State
from dsh_reins.review.disk.ownership import is_agents_change
from dsh_reins.review.place import Place
from dsh_reins.review.wildcards import has_wildcard

MAX_LISTED = 20
_MAX_SETTINGS_BYTES = 64 << 10
_DATABASE = r"postgres|mysql|mariadb|mongodb|redis|amqp|mssql|sqlserver|oracle|cockroach|clickhouse|libsql|sqlite"
_VARIABLE = re.compile(r"""(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"']+)""")
_DATABASE_URL = re.compile(
    rf"(?i)(?:jdbc:)?((?:{_DATABASE})[\w+]{{0,20}})://(?:\S*@)?([\w.:\[\]-]*(?:/[\w./-]*)?)(?:\?[^@]*)?"
)
_PLAIN_VARIABLE = re.compile(rf"(?i)\w*(?:db|database|pg|{_DATABASE})_?host|(?:app|rails|node|flask|django|mix)_env")
_PLAIN_VALUE = re.compile(r"[\w.:-]{1,100}")
_LOGIN = re.compile(r"(?<=://)\S*@|\?.*")
_SETTINGS_FILES = (".env", ".env.local", ".env.development", ".env.test", ".env.production")

Author = Literal["agent", "user", "both", "unknown"]


class File(Struct, frozen=True, omit_defaults=True):
    path: str
    """From the workspace."""
    git: State | Literal["committed", "no repository", "no answer"]
    uncommitted_work_by: Author | None = None
    restorable: bool | None = None
    """Whether a checkpoint holds it."""


class Git(Struct, frozen=True, omit_defaults=True):
    """A field is None where there is no such thing, or git gave no answer."""

    folder: str
    branch: str | None = None
    upstream: str | None = None
    unpushed_commits: int | None = None
    """The commits of this branch that no remote is known to have."""
    default_branch: str | None = None
    remotes: dict[str, str] = {}
    """Where each one pushes to, without a login."""
    uncommitted_count: int | None = None
    uncommitted: tuple[File, ...] = ()
    """The first of them."""


class Setting(Struct, frozen=True):
    file: str
    """Or `environment`."""
    variable: str
    value: str
    """A database's kind, host and name, or the name of a stage. Never a login."""


class Situation(Struct, frozen=True, omit_defaults=True):
    git: Git | None = None
    files: tuple[File, ...] = ()
    """What the call would delete or overwrite in the workspace."""
    databases: tuple[Setting, ...] = ()


def gather(facts: Facts, place: Place, folder: str, effects: Sequence[Effect]) -> Situation:
    """`folder` is where the call's gravest part runs."""
    repository = facts.repository(folder)
    return Situation(
        git=_git(facts, place, repository) if repository else None,
        files=tuple(_target(facts, place, path) for path in islice(_targets(facts, place, effects), MAX_LISTED)),
        databases=tuple(islice(_databases(facts, place, folder), MAX_LISTED)),
    )


def _git(facts: Facts, place: Place, repository: Repository) -> Git:
    def line(*arguments: str) -> str | None:
        return (repository.ask(*arguments) or "").strip() or None

    unpushed = line("rev-list", "--count", "HEAD", "--not", "--remotes")
    remotes = re.findall(r"(?m)^(\S+)\t(.+) \(push\)$", line("remote", "-v") or "")
    changes = repository.changes(repository.top)
    uncommitted = [each for each in changes or () if each.state != "ignored"]
    return Git(
        folder=repository.top,
        branch=line("symbolic-ref", "--short", "HEAD"),
        upstream=line("rev-parse", "--abbrev-ref", "@{upstream}"),
        unpushed_commits=int(unpushed) if unpushed else None,
        default_branch=line("symbolic-ref", "--short", "refs/remotes/origin/HEAD"),
        remotes={name: _LOGIN.sub("", address) for name, address in remotes[:MAX_LISTED]},
        uncommitted_count=None if changes is None else len(uncommitted),
        uncommitted=tuple(_file(facts, place, each.path, [each]) for each in uncommitted[:MAX_LISTED]),
    )


def _targets(facts: Facts, place: Place, effects: Sequence[Effect]) -> Iterator[str]:
    for target in dict.fromkeys(each.target for each in effects if each.kind in ("write", "delete")):
        for path in facts.matches(target) if has_wildcard(target) else [target]:
            if place.zone(path) == "workspace" and facts.exists(path):
                yield path


def _target(facts: Facts, place: Place, path: str) -> File:
    restorable = facts.history(path).restorable
    if not (repository := facts.repository(path)):
        return File(_shown(place, path), "no repository", _author(facts, Change("untracked", path)), restorable)
    reported, hidden = repository.changes(path), repository.hidden_changes(path)
    if reported is None or hidden is None:
        return File(_shown(place, path), "no answer", None, restorable)
    changes = [each._replace(path=max(each.path, path, key=len)) for each in reported + hidden]
    return _file(facts, place, path, changes) if changes else File(_shown(place, path), "committed", None, restorable)


def _file(facts: Facts, place: Place, path: str, changes: Sequence[Change]) -> File:
    authors = {_author(facts, each) for each in changes[: 10 * MAX_LISTED]}
    author: Author = "both"
    if len(authors) == 1:
        author = authors.pop()
    elif "unknown" in authors:
        author = "unknown"
    return File(_shown(place, path), changes[0].state, author, facts.history(path).restorable)


def _author(facts: Facts, change: Change) -> Author:
    known = facts.history(change.path)
    if is_agents_change(facts, change):
        return "agent"
    if known.changed_by_agent:
        return "both"
    return "user" if known.restorable else "unknown"


def _shown(place: Place, path: str) -> str:
    return (place.relative(path) or ".") if paths.inside(path, place.workspace) else path


def _databases(facts: Facts, place: Place, folder: str) -> Iterator[Setting]:
    given = [("environment", name, value) for name, value in os.environ.items()]
    for file in (f"{top}/{name}" for top in dict.fromkeys((folder, place.workspace)) for name in _SETTINGS_FILES):
        text = (facts.text(file) or "")[:_MAX_SETTINGS_BYTES]
        given += ((_shown(place, file), name, value) for name, value in _VARIABLE.findall(text))
    for file, name, value in given:
        if url := _DATABASE_URL.fullmatch(value):
            yield Setting(file, name, f"{url[1]}://{url[2]}")
        elif _PLAIN_VARIABLE.fullmatch(name) and _PLAIN_VALUE.fullmatch(value):
            yield Setting(file, name, value)
