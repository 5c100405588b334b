"""Whose work a deletion would take: what git could not bring back and no tool could make again."""

from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from dsh_reins.review import paths
from dsh_reins.review.disk.build_output import BuildOutput, is_litter
from dsh_reins.review.disk.facts import Facts
from dsh_reins.review.disk.git import Change, State
from dsh_reins.review.place import Place
from dsh_reins.review.values import SOME
from dsh_reins.review.wildcards import as_glob, has_wildcard

Owner = Literal["nobody", "agent", "user", "no-answer"]
"""`agent` only where all of it is the agent's."""
NAMED = 3
"""How many of the user's files a reason names."""


class Work(NamedTuple):
    owner: Owner = "nobody"
    users_files: str = ""
    """The first of them, for a reason to name."""


def first_names(place: Place, files: Sequence[str]) -> str:
    named = [place.local_part(path).lstrip("/") or path for path in files[:NAMED]]
    return ", ".join(named + ["…"] * (len(files) > NAMED))


def is_agents_change(facts: Facts, change: Change) -> bool:
    """Whether all that git lacks of a file is the agent's doing."""
    known = facts.history(change.path)
    if known.made_by_agent:
        return True
    version = known.users_version
    if known.changed_by_agent and not version and change.state == "added":
        return _was_moved_by_agent(facts, change)
    if not (known.changed_by_agent and version and change.state == "edited"):
        return False
    if version == change.committed:
        return True
    # The agent has committed since, unless the user had only staged that version.
    repository = facts.repository(change.path)
    return version != change.staged and bool(repository and repository.known_objects([version]))


def _was_moved_by_agent(facts: Facts, added: Change) -> bool:
    """As by `git mv`, of a file in which the user had left nothing uncommitted."""
    repository = facts.repository(added.path)
    changes = (repository and repository.changes(repository.top)) or []
    sources = [each for each in changes if each.state == "edited" and each.committed == added.staged]
    return bool(sources) and all(not facts.exists(each.path) and is_agents_change(facts, each) for each in sources)


class Ownership:
    """For one call."""

    def __init__(self, facts: Facts, place: Place) -> None:
        self._facts, self._place = facts, place
        self._output = BuildOutput(facts, place)

    def of(self, pattern: str, only: Collection[State] = ()) -> Work:
        """With `only`, just such changes count, and the pattern is one of git's, in which `*` crosses folders."""
        matcher = _Pattern(pattern, crosses=bool(only))
        changes = self._changes(matcher.folder)
        if changes is None:
            return Work("no-answer")
        owner: Owner = "nobody"
        theirs: list[str] = []
        for change in changes:
            if (not only or change.state in only) and matcher.may_reach(change.path):
                for path, is_agents in self._work(change, matcher):
                    if is_agents:
                        owner = "agent"
                        continue
                    theirs.append(path)
                    if len(theirs) > NAMED:
                        return Work("user", first_names(self._place, theirs))
        return Work("user" if theirs else owner, first_names(self._place, theirs))

    def _changes(self, path: str) -> list[Change] | None:
        repository = self._facts.repository(path)
        if not repository or (repository.top == path and self._place.relative(path)):
            # A repository that goes as a whole takes its history with it.
            return [Change("repository" if repository else "untracked", path)]
        reported, hidden = repository.changes(path), repository.hidden_changes(path)
        return None if reported is None or hidden is None else reported + hidden

    def _work(self, change: Change, pattern: "_Pattern") -> Iterator[tuple[str, bool]]:
        """For each piece of work in a change that the pattern takes, its path and whether it is the agent's."""
        facts = self._facts
        if change.state in ("added", "edited"):
            if pattern.takes(change.path) and facts.exists(change.path):
                yield change.path, is_agents_change(facts, change)
            return
        if is_litter(self._place.local_part(pattern.text)):
            return
        root = max(change.path, pattern.folder, key=len)  # Git reports an ignored folder as a whole.
        files = self._output.files(root)
        if files is None:
            yield root, facts.history(root).made_by_agent
            return
        ignored = change.state == "ignored"
        work = [
            file for file in files if pattern.takes(file) and not self._output.can_be_rebuilt(file, ignored=ignored)
        ]
        if work and facts.history(root).made_by_agent:
            yield root, True
        else:
            yield from ((file, facts.history(file).made_by_agent) for file in work)


class _Pattern:
    """Letter case is ignored, as most Macs and Windows do."""

    def __init__(self, text: str, *, crosses: bool) -> None:
        self.text, self.folder = text, paths.fixed_part(text.replace(SOME, "*"))
        self._literal = text.lower()
        self._crosses = crosses or "**" in text
        self._glob = as_glob(self._literal).replace("**/", "*").replace(SOME, "*").replace("[^", "[!")
        self._names = self._glob.split("/")

    def may_reach(self, path: str) -> bool:
        """Whether it can take this path, or something in it."""
        if self._crosses or "[:" in self._glob or paths.inside(path.lower(), self._literal):
            return True
        return all(map(fnmatchcase, path.lower().split("/"), self._names))

    def takes(self, path: str) -> bool:
        path = path.lower()
        if paths.inside(path, self._literal) or "[:" in self._glob:
            return True
        if not has_wildcard(self._glob):
            return False
        if self._crosses:
            return fnmatchcase(path, self._glob) or fnmatchcase(path, self._glob + "/*")
        return path.count("/") >= self._glob.count("/") and self.may_reach(path)
