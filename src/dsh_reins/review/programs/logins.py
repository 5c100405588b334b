"""What git and the package managers need from the sandbox, where that depends on the user's own settings.

A login is named only when the command would fail without it, since project code in the same call could then read it.
"""

import re

from dsh_reins.review import paths
from dsh_reins.review.disk import questions
from dsh_reins.review.disk.git_settings import settings_files
from dsh_reins.review.disk.secret_scan import holds_key
from dsh_reins.review.run import Run

_SIGNS = r"(?ims)^\s*\[{section}\][^\[]*?^\s*gpgsign\s*(?:=\s*\"?(\w+)|$)"
_INCLUDED = re.compile(r"(?m)^\s*path\s*=\s*\"?([^\"\n]+)")
_NPM_REGISTRY = re.compile(r"(?m)^\s*(?:(@[\w.-]+):)?registry\s*=\s*[\"']?https?://([^/\s\"']+)")
_NETRC_HOST = re.compile(r"\bmachine\s+(\S+)")
_PIP_SETTINGS = ".config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml"
_LOGIN_FILES = {
    "yarn": ".yarnrc.yml",
    "bun": ".bunfig.toml",
    **dict.fromkeys(("pip", "pip-compile", "pip-sync", "uv", "uvx", "pipx", "pipenv", "hatch"), _PIP_SETTINGS),
    "poetry": ".config/pypoetry/auth.toml",
    "pdm": ".config/pdm/config.toml",
    "bundle": ".bundle/config",
    "composer": ".config/composer/auth.json .composer/auth.json",
    **dict.fromkeys(("mvn", "mvnw"), ".m2/settings.xml"),
    **dict.fromkeys(("gradle", "gradlew"), ".gradle/gradle.properties"),
    "dotnet": ".nuget/NuGet/NuGet.Config",
}


def _home_text(run: Run, names: str) -> str:
    return "\n".join(run.trace.facts.text(f"{run.trace.place.home}/{name}") or "" for name in names.split())


def _project_text(run: Run, names: str) -> str:
    folders = dict.fromkeys((*run.cwds, run.trace.place.workspace))
    return "\n".join(run.trace.facts.text(f"{folder}/{name}") or "" for folder in folders for name in names.split())


def git_settings(run: Run) -> str:
    """The user's settings, then the repository's, each followed by the files that it includes."""
    facts, place = run.trace.facts, run.trace.place
    texts: list[str] = []
    for file in (f"{place.home}/.config/git/config", f"{place.home}/.gitconfig", *settings_files(facts, run.cwds[0])):
        text = facts.text(file) or ""
        included = (paths.normal(place.expand(each.strip()), paths.parent(file)) for each in _INCLUDED.findall(text))
        texts += (text, *(facts.text(each) or "" for each in included))
    return "\n".join(texts)


def signing_key(run: Run, section: str) -> None:
    """`section` is `commit` or `tag`."""
    given = re.findall(_SIGNS.format(section=section), git_settings(run))
    if given and given[-1].lower() not in ("false", "no", "off", "0"):
        signs(run)


def signs(run: Run) -> None:
    run.needs("signing")
    run.ask(questions.git_runs_code, hooks=True)


def new_tracking_branch(run: Run, branch: str) -> None:
    """Switching to a branch that only a remote has records which remote it follows."""
    facts = run.trace.facts
    for folder in map(paths.parent, settings_files(facts, run.cwds[0])[:1]):
        packed = facts.text(f"{folder}/packed-refs") or ""
        is_local = facts.exists(f"{folder}/refs/heads/{branch}") or f" refs/heads/{branch}\n" in packed
        is_remote = facts.matches(f"{folder}/refs/remotes/*/{branch}") or f"/{branch}\n" in packed
        if is_remote and not is_local:
            run.needs(git_settings=True)


def private_registry(run: Run) -> None:
    """A login for a public registry serves only to publish."""
    facts, home = run.trace.facts, run.trace.place.home
    name = re.sub(r"[\d.]+$", "", run.name)
    files = _LOGIN_FILES.get(name, "")
    if any(holds_key(facts, f"{home}/{file}") for file in files.split()):
        run.needs("registry")
    elif files == _PIP_SETTINGS or name == "poetry":
        sources = _home_text(run, _PIP_SETTINGS) + _project_text(run, "pyproject.toml uv.toml requirements.txt")
        if any(re.search(rf"://{re.escape(host)}/\S*simple", sources) for host in _netrc_hosts(run)):
            run.needs("registry")
    elif name == "cargo":
        wanted = re.findall(r"\[registries\.([\w-]+)", _home_text(run, ".cargo/credentials.toml"))
        if any(f'"{registry}"' in _project_text(run, "Cargo.toml") for registry in wanted):
            run.needs("registry")
    elif name in ("npm", "pnpm", "yarn", "bun", "npx", "pnpx", "bunx") and _has_npm_login(run):
        run.needs("registry")


def _netrc_hosts(run: Run) -> list[str]:
    return _NETRC_HOST.findall(_home_text(run, ".netrc"))


def _has_npm_login(run: Run) -> bool:
    own = _home_text(run, ".npmrc")
    if ":_" not in own:
        return False
    wanted = " ".join(run.argv) + _project_text(run, "package.json")
    return any(
        f"//{host}/" in re.sub(r"https?://\S+", "", own) and (f"{scope}/" in wanted if scope else "npmjs" not in host)
        for scope, host in _NPM_REGISTRY.findall(f"{own}\n{_project_text(run, '.npmrc')}")
    )
