"""Which of the user's files are hidden, and which of them a command gets back because its verdict names them."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from glob import glob
from itertools import islice
from typing import NamedTuple

from cachetools.func import ttl_cache

from dsh_reins import secret
from dsh_reins.needs import Credential
from dsh_reins.redact import holds_secret
from dsh_reins.sandbox import toolchains
from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.plan import Access
from dsh_reins.sandbox.state import UntilChanged, entries, read_text, real_path

_KEYED_SETTINGS = """
    .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml
    .config/pdm/config.toml .condarc .config/go/env .cargo/config .cargo/config.toml .m2/settings.xml .gemrc
    .gradle/gradle.properties .bundle/config .nuget/NuGet/NuGet.Config .config/NuGet/NuGet.Config .config/npm/npmrc
    .config/hatch/config.toml .config/pypoetry/config.toml .config/conda/.condarc .config/conda/condarc
""".split()  # noqa: SIM905
_GIT_SETTINGS = (".gitconfig", ".config/git/config")
_TOOLCHAINS = re.compile(
    r"\.(?:cache|config|local|npm|nvm|yarn|pnpm-store|bun|deno|volta|cargo|rustup|pyenv|rbenv|rvm|m2|gradle|sdkman|asdf"
    r"|nuget|dotnet|android|virtualenvs|venv|conda|julia|opam|oh-my-zsh|agents|git|Trash)|uv|pnpm|mise|virtualenvs?|pipx"
)
_SETTINGS_NAME = re.compile(
    r"(?i)[^.]*(?:config|auth|token|settings|login|key)[^.]*|.+\.(?:json|ya?ml|toml|ini|conf|cfg)"
)
_ENTRIES_SEARCHED = 100
_LARGEST_SETTINGS = 32 << 10
_LARGEST_BUNDLE = 2 << 20
_MOST_HIDDEN_SINGLY = 3
_LOGIN_LINE = re.compile(
    r"(?i):_(?:auth|password)|^\s*_auth|npmAuth|<password>|<passphrase>|password\"|^BUNDLE_\w+__\w+__"
)
_LOCKED_ACCOUNTS = re.compile(r"(?>(?:[^:\n]*+:[!*x]*+:.*+\n)+)")
_NAMES_A_KEY = re.compile(r"""(?i)\s*signingkey\s*=""")
"""Git's setting gives a key's file or its number, never the key."""

_SSH = (".ssh",)
_KEYCHAINS = "Library/Keychains"
_GIT_HOSTS = (".config/gh", ".config/hub", ".config/glab-cli")
_GRANTS: dict[Credential, tuple[str, ...]] = {
    "ssh": _SSH,
    "git": (*_SSH, *_GIT_HOSTS, *_GIT_SETTINGS, ".git-credentials", ".config/git/credentials", ".netrc", _KEYCHAINS),
    "signing": (*_SSH, ".gnupg"),
    "git-host": (*_GIT_HOSTS, _KEYCHAINS),
    "registry": (
        *_KEYED_SETTINGS,
        *(".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".composer/auth.json"),
        *(".config/pypoetry/auth.toml", ".config/composer/auth.json", ".local/share/uv/credentials"),
    ),
    "docker": (".docker/config.json", ".config/containers"),
    "cloud": (
        *(".aws", ".azure", ".kube", ".oci", ".aliyun", ".tccli", ".minikube/profiles", ".terraformrc"),
        *(".config/gcloud", ".config/doctl", ".config/helm", ".config/rclone", ".local/share/com.vercel.cli", ".fly"),
        *(".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".vault-token", ".s3cfg", ".boto"),
    ),
    "database": (".pgpass", ".pg_service.conf", ".my.cnf", ".mylogin.cnf"),
}  # fmt: skip
_MOVED_BY: dict[str, Credential] = {
    **dict.fromkeys(("KUBECONFIG", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AZURE_CONFIG_DIR"), "cloud"),
    **dict.fromkeys(("CLOUDSDK_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS"), "cloud"),
    "GNUPGHOME": "signing",
    "GH_CONFIG_DIR": "git-host",
    "DOCKER_CONFIG": "docker",
}
"""The variables that put a credential somewhere else."""
_FOLDERS_MOVED_BY = {"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_CACHE_HOME": ".cache"}
_WRITTEN_WHEN_USED = (".gnupg", ".azure", ".config/gcloud")
"""These programs fail unless they can keep a lock or a fresh token beside the credential."""


def homes() -> list[str]:
    found = (os.path.expanduser("~"), *_other_homes())
    return [home for home in dict.fromkeys(map(real_path, found)) if home not in ("", os.sep)]


@lru_cache(maxsize=1)
def _other_homes() -> list[str]:
    """ssh ignores $HOME and asks the system, and under WSL the user has a Windows home too."""
    found = [os.path.dirname(path) for path in glob("/mnt/[a-z]/Users/*/NTUSER.DAT") if "Default" not in path]
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            found.append(pwd.getpwuid(os.geteuid()).pw_dir)
    return found


class Guarded(NamedTuple):
    """These are the tight plan's, and mean what they do there."""

    paths: dict[str, Access]
    stand_ins: dict[str, bytes]
    links: dict[str, str]


def guarded(search_path: tuple[str, ...]) -> Guarded:
    """The programs on the PATH must go on working."""
    found = Guarded({}, {}, {})
    hidden = list(filter(_needs_hiding, secret.SYSTEM_CREDENTIALS))
    for home in homes():
        survey = _survey(home, os.stat(home).st_mtime_ns if os.path.exists(home) else 0, search_path)
        listed = _listed_in(home)
        found.paths.update({path: "read" for path in survey.readable if os.access(path, os.F_OK)})
        found.links.update(survey.links)
        hidden += [*survey.secrets, *listed.secrets]
        for path in (*survey.settings, *listed.settings):
            if os.access(path, os.R_OK) and (copy := _without_secrets(path)) is not None:
                found.stand_ins[real_path(path)] = copy
    found.paths.update({real_path(path): "hidden" for path in hidden if os.access(path, os.F_OK)})
    return found


def _needs_hiding(path: str) -> bool:
    """Each mount costs every command time. Most users cannot read these anyway, and a container has no passwords."""
    if path.endswith(("shadow", "shadow-")):
        return os.access(path, os.R_OK) and not _lacks_passwords(path)
    return os.access(path, os.R_OK) or os.access(path, os.X_OK)


_lacks_passwords = UntilChanged(lambda path: bool(_LOCKED_ACCOUNTS.fullmatch(read_text(path))), False)


class _Listed(NamedTuple):
    secrets: list[str]
    settings: list[str]


def _list_known(home: str) -> _Listed:
    """The paths on our lists that may exist, because the home has the entry with which they begin."""

    def candidates(*names: str) -> list[str]:
        return [f"{home}/{name}" for name in names if os.path.lexists(f"{home}/{name.partition('/')[0]}")]

    return _Listed(candidates(".config", *secret.CREDENTIALS_AT_HOME), candidates(*_KEYED_SETTINGS, *_GIT_SETTINGS))


_listed_in = UntilChanged(_list_known, _Listed([], []))


class _Survey(NamedTuple):
    readable: list[str]
    secrets: list[str]
    settings: list[str]
    """Files that are shown without their secrets."""
    links: dict[str, str]


@ttl_cache(maxsize=8, ttl=60)
def _survey(home: str, changed: int, search_path: tuple[str, ...]) -> _Survey:
    """What no list could name: the readable parts of ~/.config, other programs' logins, and start-up files."""
    config = os.path.realpath(f"{home}/.config")
    programs = toolchains.program_folders(home, search_path)
    tools = toolchains.in_config(config, programs)
    dotted = [entry for entry in entries(home) if entry.name.startswith(".")]
    in_tools = [entry for folder in tools for entry in entries(folder, _ENTRIES_SEARCHED)]
    near = (*dotted, *(entry for entry in in_tools if _is_named_secret(entry.path) or _is_settings(entry.name)))
    secrets: list[str] = []
    settings: list[str] = []
    for entry in filter(os.path.isfile, near):
        is_secret = _is_named_secret(entry.path) and entry.name not in _KEYED_SETTINGS
        (secrets if is_secret else settings).append(entry.path)
    named = toolchains.named_by(f"{home}/{name}" for name in (*_GIT_SETTINGS, *_KEYED_SETTINGS))
    settings += [path for path in named if not _is_named_secret(path) and not inside(config, real_path(path) or config)]
    for entry in (*dotted, *entries(f"{home}/.local/share")):
        is_listed = entry.name in secret.CREDENTIALS_AT_HOME
        if os.path.isdir(entry) and not is_listed and not _TOOLCHAINS.fullmatch(entry.name):
            logins = list(_logins_in(entry.path))
            has_programs = any(inside(each, real_path(entry.path)) for each in programs)
            secrets += logins if has_programs or len(logins) <= _MOST_HIDDEN_SINGLY else [entry.path]
    listed = [path for name in secret.CREDENTIALS_AT_HOME if (path := real_path(f"{home}/{name}"))]
    settings = [path for path in settings if not any(inside(real_path(path), each) for each in listed)]
    # A file of settings may be a link into a folder of dotfiles that is hidden.
    closed = [config, *filter(os.path.isdir, map(real_path, secrets))]
    shown = [path for path in map(real_path, settings) if any(inside(path, each) for each in closed)]
    readable = [path for path in map(real_path, tools) if path]
    readable += [path for path in shown if not any(inside(path, each) for each in readable)]
    links = {entry.path: real_path(entry.path) for entry in entries(config) if entry.is_symlink()}
    return _Survey(readable, secrets, settings, {link: target for link, target in links.items() if target})


def _is_settings(name: str) -> bool:
    """Taking a line out of a program, such as nvm's script, would break it."""
    return bool(_SETTINGS_NAME.fullmatch(name)) or name.endswith("rc")


def _is_named_secret(path: str) -> bool:
    """A `.pem` file is as often a certificate, without which no download works behind a company's proxy."""
    return secret.is_secret_file(f"/{os.path.basename(path)}") and not _is_certificate(path)


def _only_certificates(path: str) -> bool:
    if not path.endswith((".pem", ".crt", ".cer")) or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        content = file.read(_LARGEST_BUNDLE)
    return b"BEGIN CERTIFICATE" in content and b"PRIVATE KEY" not in content and len(content) < _LARGEST_BUNDLE


_is_certificate = UntilChanged(_only_certificates, False)


def _logins_in(folder: str) -> Iterator[str]:
    near = entries(folder, _ENTRIES_SEARCHED)
    below = (inner for entry in near if entry.is_dir(follow_symlinks=False) for inner in entries(entry.path, 20))
    for entry in (*near, *islice(below, _ENTRIES_SEARCHED)):
        is_named = _is_named_secret(entry.path)
        if os.path.isfile(entry) and (is_named or (_SETTINGS_NAME.fullmatch(entry.name) and _holds_login(entry.path))):
            yield entry.path


_holds_login = UntilChanged(
    lambda path: os.path.getsize(path) <= _LARGEST_SETTINGS and holds_secret(read_text(path)), False
)


def _cleaned(path: str) -> bytes | None:
    """None for a file that has no secret."""
    text = read_text(path)
    lines = secret.without_logins(text).splitlines(keepends=True)
    kept = "".join(
        line for line in lines if _NAMES_A_KEY.match(line) or not (_LOGIN_LINE.search(line) or holds_secret(line))
    )
    return None if kept == text or "\0" in text or _is_certificate(path) else kept.encode()


_without_secrets = UntilChanged(_cleaned, None)


def granted(credentials: frozenset[Credential]) -> dict[str, Access]:
    names = [name for credential in credentials for name in _GRANTS[credential]]
    paths: dict[str, Access] = {}
    for home in homes() if names else ():
        paths |= {real_path(f"{home}/{name}"): "write" if name in _WRITTEN_WHEN_USED else "read" for name in names}
        if "git" in credentials:  # An included file may hold a login too.
            included = map(real_path, toolchains.named_by(f"{home}/{name}" for name in _GIT_SETTINGS))
            paths |= {path: "read" for path in included if os.path.isfile(path)}
        if ".gnupg" in names:  # These name programs that gpg runs.
            paths |= {real_path(f"{home}/.gnupg/{name}.conf"): "read" for name in ("gpg", "gpg-agent")}
    paths.pop("", None)
    return paths


def moved(environment: Mapping[str, str], needed: frozenset[Credential]) -> Iterator[str]:
    """The real paths of the credentials that the user's environment has moved, but for those needed. Some are empty."""
    for variable in _MOVED_BY.keys() & environment.keys():
        if _MOVED_BY[variable] not in needed:
            yield from map(real_path, filter(os.path.isabs, environment[variable].split(os.pathsep)))
    opened = {name for credential in needed for name in _GRANTS[credential]}
    for variable, usual in _FOLDERS_MOVED_BY.items():
        if os.path.isabs(folder := environment.get(variable, "")) and folder != os.path.expanduser(f"~/{usual}"):
            names = [name for name in secret.CREDENTIALS_AT_HOME if inside(name, usual) and name not in opened]
            yield from (real_path(folder + name.removeprefix(usual)) for name in names)
    if runtime := environment.get("XDG_RUNTIME_DIR"):
        yield real_path(f"{runtime}/containers/auth.json")


def registry_logins(hosts: Iterable[str]) -> dict[str, bytes]:
    """A stand-in for ~/.netrc with only these hosts' entries. The others are mostly for git."""
    path = real_path(os.path.expanduser("~/.netrc"))
    entries = re.findall(r"(?s)\bmachine\s+(\S+)(.*?)(?=\bmachine\s|\bdefault\s|\Z)", read_text(path))
    wanted = set(hosts)
    kept = "".join(f"machine {host}{rest}\n" for host, rest in entries if host.lower() in wanted)
    return {path: kept.encode()} if kept else {}


def sockets(credentials: frozenset[Credential], environment: Mapping[str, str]) -> list[str]:
    """How the real paths begin of the sockets that hold these credentials."""
    home, runtime = os.path.expanduser("~"), environment.get("XDG_RUNTIME_DIR", "/run")
    helpers = "".join(read_text(f"{home}/{name}") for name in _GIT_SETTINGS) if "git" in credentials else ""
    found = []
    if credentials & {"git", "ssh", "signing"}:
        found += [environment.get("SSH_AUTH_SOCK", ""), f"{home}/.ssh/", f"{home}/.1password/"]
    if "signing" in credentials:
        found += [f"{home}/.gnupg/", f"{runtime}/gnupg/", environment.get("GNUPGHOME", f"{home}/.gnupg") + "/"]
    if "git" in credentials:
        found += [f"{home}/.cache/git/credential/", f"{home}/.git-credential-cache/"]
    if "git-host" in credentials or re.search(r"helper\s*=.*(?:libsecret|manager|auth git-credential)", helpers):
        found += [named_sockets(environment)["bus"], f"{runtime}/bus"]  # The desktop's keyring is on the session bus.
    if "docker" in credentials:
        found += [named_sockets(environment)["docker"], "/var/run/docker.sock", f"{home}/.docker/"]
        found += [f"{runtime}/docker.sock", f"{runtime}/podman/", "/run/podman/"]
    if "database" in credentials:
        found += ["/var/run/postgresql/", "/var/run/mysqld/"]
    return [each if each[0] == "@" else os.path.realpath(each) + "/" * each.endswith("/") for each in found if each]


def named_sockets(environment: Mapping[str, str]) -> dict[str, str]:
    """The powerful sockets, wherever the user's environment has put them. An abstract one begins with `@`."""
    bus = re.search(r"unix:(?:path=|(abstract)=)([^,;]+)", environment.get("DBUS_SESSION_BUS_ADDRESS", ""))
    docker = environment.get("DOCKER_HOST", "")
    return {
        "agent": environment.get("SSH_AUTH_SOCK", ""),
        "bus": "@" * bool(bus[1]) + bus[2] if bus else "",
        "docker": docker.removeprefix("unix://") if docker.startswith("unix://") else "",
    }
