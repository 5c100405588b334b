"""The hosts that every command may reach: package registries, and the mirrors in the user's own settings.

A workspace's settings do not count, since the agent writes them.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from dsh_reins.sandbox.plan import Endpoint
from dsh_reins.sandbox.state import UntilChanged, read_text
from dsh_reins.sandbox.supervisor.permits import LOCALHOST

_PUBLIC = """
    registry.npmjs.org registry.npmjs.com registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io nodejs.org
    registry.npmmirror.com cdn.npmmirror.com
    pypi.org files.pythonhosted.org releases.astral.sh download.pytorch.org conda.anaconda.org repo.anaconda.com
    proxy.golang.org sum.golang.org sum.golang.google.cn goproxy.cn
    crates.io index.crates.io static.crates.io static.rust-lang.org
    repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org
    rubygems.org index.rubygems.org api.nuget.org repo.packagist.org pub.dev repo.hex.pm
""".split()  # noqa: SIM905
_AT_HOME = """
    .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml
    .config/pdm/config.toml .config/pypoetry/config.toml .condarc .config/go/env .cargo/config .cargo/config.toml
    .m2/settings.xml .gradle/init.gradle .gemrc .bundle/config .nuget/NuGet/NuGet.Config .config/composer/config.json
""".split()  # noqa: SIM905
_ON_A_MAC = ("Library/Application Support/pip/pip.conf", "Library/Application Support/go/env")
_OF_THE_SYSTEM = ("/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/uv/uv.toml", "/etc/npmrc", "/usr/local/etc/npmrc")
_FILE_VARIABLES = ("PIP_CONFIG_FILE", "UV_CONFIG_FILE", "NPM_CONFIG_USERCONFIG", "NPM_CONFIG_GLOBALCONFIG")
_MIRROR_VARIABLE = re.compile(r"REGISTR|INDEX|MIRROR|FIND_LINKS|GOPROXY|GOSUMDB|DIST_SERVER|DOWNLOAD_HOST|HF_ENDPOINT")
_PROXY = re.compile(r"""(?i)^\s*(?:npm_config_|pip_|cargo_)?(?:(?:https?|all)[_-]?)?proxy\s*[=: ]\s*["']?([^\s"']+)""")
_URL = re.compile(r"""https?://[^\s"'<>,|]+""")
_NO_SETTING = re.compile(r"^\s*(?:[#;]|<!--)|xmlns|schemaLocation")
_PORTS = {"http": 80, "https": 443}


def _endpoint(url: str) -> list[Endpoint]:
    with suppress(ValueError):
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if host := parts.hostname:
            is_local = host == "::1" or host.startswith("127.")
            return [(LOCALHOST if is_local else host, parts.port or _PORTS.get(parts.scheme, 1080))]
    return []


def _in_lines(lines: Iterable[str]) -> tuple[list[Endpoint], list[Endpoint]]:
    mirrors, proxies = [], []
    for line in lines:
        if proxy := _PROXY.match(line):
            proxies += _endpoint(proxy[1]) if ":" in proxy[1] else []
        elif not _NO_SETTING.search(line):
            mirrors += [endpoint for url in _URL.findall(line) for endpoint in _endpoint(url)]
    # A mirror that is named with http often sends its clients on to https.
    return mirrors + [(host, 443) for host, port in mirrors if port == 80], proxies


_in_file: UntilChanged[tuple[list[Endpoint], list[Endpoint]]] = UntilChanged(
    lambda path: _in_lines(read_text(path).splitlines()), ([], [])
)


def settings_files(environment: Mapping[str, str]) -> list[str]:
    home = os.path.expanduser("~")
    named = [value for name, value in environment.items() if name.upper() in _FILE_VARIABLES]
    files = [*(f"{home}/{name}" for name in (*_AT_HOME, *_ON_A_MAC)), *_OF_THE_SYSTEM, *named]
    return [file for file in files if os.access(file, os.R_OK)]


def reachable(environment: Mapping[str, str]) -> tuple[list[Endpoint], list[Endpoint]]:
    """The registries and mirrors, and the proxies."""
    settings = (f"{name}={value}" for name, value in environment.items())
    found = [
        _in_lines(
            line for line in settings if _PROXY.match(line) or _MIRROR_VARIABLE.search(line.upper().partition("=")[0])
        )
    ]
    found += map(_in_file, settings_files(environment))
    found.append(([], _in_file(os.path.expanduser("~/.gitconfig"))[1]))
    mirrors = [(host, 443) for host in _PUBLIC] + [mirror for each, _ in found for mirror in each]
    return list(dict.fromkeys(mirrors)), list(dict.fromkeys(proxy for _, each in found for proxy in each))
