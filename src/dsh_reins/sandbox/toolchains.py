"""What the user's tools need from the parts of the home folder that are otherwise hidden."""

import os
import re
from collections.abc import Iterable, Iterator

from dsh_reins.sandbox.folders import inside
from dsh_reins.sandbox.state import entries, read_text

_IN_CONFIG = """
    git jj pre-commit husky lefthook delta pip uv pypoetry pdm hatch rye pixi conda virtualenv ruff black flake8 mypy
    pytest pylintrc pycodestyle yamllint matplotlib go cargo rustup rustfmt pnpm yarn npm deno nvm fnm mise asdf direnv
    composer NuGet swiftpm cabal rubocop nix ccache clangd shellcheckrc fontconfig Cypress ripgrep fd bat
""".split()  # noqa: SIM905
"""All that can be read of ~/.config, beside what holds a program. Most programs that keep a login keep it there."""
_FILE_VARIABLES = """
    GIT_CONFIG_GLOBAL GIT_SSL_CAINFO SSL_CERT_FILE NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT
""".split()  # noqa: SIM905
_NAMED_PATH = re.compile(
    r"(?im)^\s*(?:path|(?:excludes|attributes|allowedsigners|ca)file|template(?:dir)?|hookspath|sslcainfo|cert)"
    r"""\s*=\s*"?([^"\r\n]+?)"?\s*$"""
)
_MOST_FILES = 100


def program_folders(home: str, search_path: Iterable[str]) -> set[str]:
    """Version managers and installers put links on the PATH, and keep the programs elsewhere."""
    folders = {os.path.realpath(folder) for folder in search_path if os.path.isabs(folder)}
    links = [entry for folder in folders if inside(folder, home) for entry in entries(folder) if entry.is_symlink()]
    return folders | {os.path.dirname(os.path.realpath(link)) for link in links}


def in_config(config: str, programs: Iterable[str]) -> list[str]:
    """Some of these may not exist."""
    holders = [os.path.relpath(each, config).split(os.sep)[0] for each in programs if inside(each, config)]
    return [f"{config}/{name}" for name in dict.fromkeys([*_IN_CONFIG, *holders]) if name != "."]


def shown_in(config: str, shown: Iterable[str]) -> list[str]:
    """The names in the folder that are the user's own in the sandbox too, whether or not they exist."""
    below = (path.removeprefix(f"{config}/").partition("/")[0] for path in shown if path.startswith(f"{config}/"))
    return sorted({*_IN_CONFIG, *below})


def named_by(settings: Iterable[str]) -> Iterator[str]:
    """What these settings and the environment point to, such as a git identity or a company's certificates."""
    from_environment = [path for name in _FILE_VARIABLES if os.path.isabs(path := os.environ.get(name, ""))]
    yield from from_environment
    waiting = [*settings, *from_environment]
    for file in waiting:  # It grows as we go.
        for named in _NAMED_PATH.findall(read_text(file).replace("\0", "")):
            path = os.path.join(os.path.dirname(file), os.path.expanduser(named))
            if path not in waiting and len(waiting) < _MOST_FILES:
                waiting.append(path)
                yield path
