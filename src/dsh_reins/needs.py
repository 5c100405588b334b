"""What a call needs beyond the tight sandbox. Review's rows name it, and the sandbox's plan grants it."""

from typing import Literal

from msgspec import Struct

Credential = Literal["git", "signing", "ssh", "git-host", "registry", "docker", "cloud", "database"]
"""`git` is whatever reaches a remote (SSH keys, the agent, credential helpers); `git-host` is the login of `gh` or
`glab`; `registry` is a package manager's own settings, with their tokens."""


class Needs(Struct, frozen=True):
    credentials: frozenset[Credential] = frozenset()
    hosts: frozenset[str] = frozenset()
    """The hosts that the command names."""
    git_remotes: bool = False
    """It reaches the remotes in the repository's own settings."""
    git_settings: bool = False
    """It writes git's settings or hooks, as `git remote add` and `git push -u` do."""
    reads: frozenset[str] = frozenset()
    """The secret files that it names."""

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(
            self.credentials | other.credentials,
            self.hosts | other.hosts,
            self.git_remotes or other.git_remotes,
            self.git_settings or other.git_settings,
            self.reads | other.reads,
        )
