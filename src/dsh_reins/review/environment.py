"""What reading or setting an environment variable means."""

import os
import re

from dsh_reins import secret
from dsh_reins.review import paths
from dsh_reins.review.run import Run
from dsh_reins.review.trace import Trace
from dsh_reins.review.values import MAYBE, SOME, UNKNOWN

_HARMLESS = re.compile(
    r"LANG|LANGUAGE|LC_\w+|TZ|TERM|COLUMNS|LINES|CI|NO_COLOR|FORCE_COLOR|CLICOLOR\w*|GH_REPO|GH_NO_UPDATE_NOTIFIER"
    r"|GIT_(?:(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL|DATE)|TERMINAL_PROMPT|OPTIONAL_LOCKS)|MSYS_NO_PATHCONV"
)
_HELPERS = re.compile(r"(?:\w+_)?(?:PAGER|EDITOR)|MANPAGER|VISUAL|BROWSER")
_STEERS_PROGRAMS = re.compile(
    r"(?:LD|DYLD|GIT|BASH|SSH|SUDO|LESS|DSH|REINS|GH|DOCKER|NPM_CONFIG(?!_CACHE$|_LOGLEVEL$))_\w+|LESS\w*|ENV|IFS|CDPATH"
    r"|HOME|USERPROFILE|O?L?D?PWD|SHELL|SHELLOPTS|BASHOPTS|GLOBIGNORE|EXECIGNORE|PROMPT_COMMAND|PS[0-4]|ZDOTDIR|COMSPEC"
    r"|PATHEXT|PSMODULEPATH|PYTHON(?:STARTUP|HOME|INSPECT|BREAKPOINT)|PERL5(?:OPT|DB)|RUBYOPT|GCONV_PATH|MAKEFLAGS"
    r"|MAKEFILES|RIPGREP_CONFIG_PATH|GREP_OPTIONS|TAR_OPTIONS|TAPE|(?:UN)?ZIP(?:OPT)?|AWKPATH|CURL_HOME|WGETRC"
    r"|XDG_CONFIG_HOME|KUBECONFIG|POSIXLY_CORRECT|(?:HTTPS?|ALL)_PROXY|\w*_WRAPPER|CARGO_\w+_RUNNER|TE?MP|TMPDIR"
    r"|S?RANDOM|OPTIND|HISTCMD|HISTFILE|SECONDS|MAILCHECK|UID|EUID|PPID"
)
_LOADS_CODE = re.compile(r"(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader|-toolexec|-exec|-javaagent)\b")
_INSTALLED_PROGRAMS = re.compile(r"/(?:node_modules/\.bin|\.?venv/(?:bin|Scripts))$")
_REMOTE = re.compile(r"://(?!(?:[^/@\s]*@)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)|/)")
_DATA_STORE = re.compile(
    r"(?i)(?:jdbc:)?(?:postgres|mysql|mariadb|mssql|sqlserver|mongodb|redis|amqp|clickhouse)[\w+]*://"
)
_DATA_STORE_HOST = re.compile(
    r"PGHOST(?:ADDR)?|(?:\w+_)?(?:DB|DATABASE|POSTGRES\w*|MYSQL|MONGO\w*|REDIS)_HOST(?:NAME)?"
)


def remote_address(text: str) -> bool:
    return "://" in text and bool(_REMOTE.search(text))


def inherited(trace: Trace, name: str) -> str:
    """The value of a variable that the command itself has not set."""
    place = trace.place
    match name.upper() if place.windows else name:
        case "HOME":
            return place.home
        case "USER" | "LOGNAME" | "USERNAME":
            return paths.name(place.home)
        case "TMPDIR" | "TMP" | "TEMP" if trace.facts.live and paths.is_absolute(value := os.environ.get(name, "")):
            return value  # DSH hands the worker and the shell the same one.
        case "DSH_HOME":
            return place.dsh
        case "DSH_PROFILE_DIR":
            return f"{place.dsh}/profiles/{SOME}"
        case "DSH_WEB_URL":
            trace.flag("dsh-access", name)
        case upper if place.windows and (known := _windows_folder(trace, upper)):
            return known
        case _ if secret.is_secret_variable(name):
            trace.flag("secret", name)
    return UNKNOWN


def _windows_folder(trace: Trace, name: str) -> str | None:
    home, temp = trace.place.home, trace.place.temps[0]
    return {
        "USERPROFILE": home,
        "HOMEDRIVE": home[:2],
        "HOMEPATH": home[2:],
        "APPDATA": f"{home}/AppData/Roaming",
        "LOCALAPPDATA": f"{home}/AppData/Local",
        "ONEDRIVE": f"{home}/OneDrive",
        "TEMP": temp,
        "TMP": temp,
        "SYSTEMDRIVE": "C:",
        "SYSTEMROOT": "C:/Windows",
        "WINDIR": "C:/Windows",
        "PROGRAMFILES": "C:/Program Files",
        "PROGRAMFILES(X86)": "C:/Program Files (x86)",
        "PROGRAMW6432": "C:/Program Files",
        "PROGRAMDATA": "C:/ProgramData",
        "ALLUSERSPROFILE": "C:/ProgramData",
        "PUBLIC": "C:/Users/Public",
    }.get(name)


def assigned(run: Run, name: str, value: str, *, exported: bool) -> None:
    """Note what follows from setting a variable. One that is not exported here may have been exported before."""
    key = name.upper() if run.trace.place.windows or name.lower().startswith(("npm_", "http", "all_")) else name
    if _HARMLESS.fullmatch(key):
        return
    if _HELPERS.fullmatch(key):
        if value not in ("", "cat", "true", ":"):
            run.flag("environment", name)
    elif key == "PATH":
        run.flag("project-code" if _only_installed_programs(run, value) else "environment", name)
    elif _STEERS_PROGRAMS.fullmatch(key) and not (key in ("TMP", "TEMP", "TMPDIR", "ENV") and not exported):
        run.flag("environment", name)
    elif exported and not run.trace.source.path and _names_remote_data(key, value):
        run.flag("production", name)
    elif exported:
        steers = _LOADS_CODE.search(value) or remote_address(value) or value.lower() in ("prod", "production")
        run.flag("environment" if steers else "project-code", name)


def _names_remote_data(name: str, value: str) -> bool:
    """Tests and migrations empty whichever database they are given."""
    if _DATA_STORE_HOST.fullmatch(name):
        return "." in value and remote_address(f"tcp://{value}")
    return bool(_DATA_STORE.match(value)) and remote_address(value)


def _only_installed_programs(run: Run, value: str) -> bool:
    place = run.trace.place
    for entry in value.split(";" if place.windows else ":"):
        if entry.replace(MAYBE, "") != UNKNOWN:  # That is the PATH as it was.
            for folder in run.locate(entry):
                unwritable = place.zone(folder) == "outside" and not place.in_temp_folder(folder)
                if UNKNOWN in folder or folder in place.temps or not (unwritable or _INSTALLED_PROGRAMS.search(folder)):
                    return False
    return value.count(UNKNOWN) == 1
