"""What a secret is: the names that label one, the values that can be one, and the files and folders that hold them.

Paths have forward slashes. Nothing here touches the disk.
"""

import re
from functools import lru_cache
from typing import Literal

# Files and folders

HOME_CREDENTIAL_FOLDERS = (
    *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".oci", ".password-store", ".mozilla", ".secrets", ".1password"),
    *(".electrum", ".bitcoin"),
    *(f".config/{name}" for name in ("gcloud", "gh", "hub", "glab-cli", "op", "rclone", "sops", "doctl")),
    *(f".config/{name}" for name in ("google-chrome", "chromium", "github-copilot")),
)
SYSTEM_CREDENTIAL_FOLDERS = (
    "run/secrets",
    *(f"etc/{name}" for name in ("sudoers.d", "wireguard", "kubernetes", "rancher", "letsencrypt")),
    "etc/NetworkManager/system-connections",
)
_BROWSERS = ("Google/Chrome", "Chromium", "Firefox", "Microsoft Edge", "BraveSoftware", "Arc", "Vivaldi")
CREDENTIALS_AT_HOME = (
    *HOME_CREDENTIAL_FOLDERS,
    *(".docker/config.json", ".config/git/credentials", ".cargo/credentials", ".cargo/credentials.toml"),
    *(".gem/credentials", ".local/share/gem/credentials", ".config/pypoetry/auth.toml", ".local/share/uv/credentials"),
    *(".config/composer/auth.json", ".composer/auth.json"),
    *(".cache/huggingface/token", ".cache/huggingface/stored_tokens"),
    *(".local/share/keyrings", ".local/share/kwalletd", ".local/share/fish/fish_history", ".pki", ".Xauthority"),
    *(".aliyun", ".tccli", ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".minikube/profiles"),
    *(".dsh", ".claude.json", ".claude/.credentials.json", ".codex/auth.json", ".gemini", ".thunderbird", ".var/app"),
    *("snap/firefox", "snap/chromium", "AppData", "Library/Cookies", "Library/Safari", "Library/Keychains"),
    *(f"Library/Application Support/{browser}" for browser in _BROWSERS),
)  # fmt: skip
"""These are credentials in a home folder, although some of the names mean nothing elsewhere."""
SYSTEM_CREDENTIALS = (
    *(f"/{folder}" for folder in SYSTEM_CREDENTIAL_FOLDERS),
    *("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private", "/var/lib/docker"),
    *(f"/etc/ssh/ssh_host_{kind}_key" for kind in ("rsa", "ecdsa", "ed25519")),
)
SAMPLE_FILES = (
    *(".env", ".env.local", ".env.production", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials"),
    *(".credentials.yaml", "id_rsa", "id_ed25519", "a.pem", "a.key", "credentials", "shadow", "environ"),
)
"""Names to try a wildcard on, to learn whether it can pick a secret file."""
SAMPLE_FOLDERS = (".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker")

_FOLDER = re.compile(
    rf"/(?:{'|'.join(re.escape(each.lower()) for each in HOME_CREDENTIAL_FOLDERS + SYSTEM_CREDENTIAL_FOLDERS)}"
    r"|keychains|keyrings|microsoft/(?:credentials|protect|vault)|(?:chrome|edge)/user data|google/chrome"
    r"|firefox/profiles|github cli|roaming/gcloud|system32/config|ssl/private)(?:/|$)"
    r"|/(?:\.docker/config\.json|\.m2/settings[\w-]*\.xml|\.gradle/gradle\.properties|\.claude\.json)$"
    r"|^/proc/.*/(?:environ|mem)$|^/proc/kcore|/etc/(?:g?shadow-?|sudoers|master\.passwd|ssh/ssh_host_\w+_key)$"
    r"|/secrets/(?![^/]*\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|md)$)[^/]+$"
)
_FILE = re.compile(
    r"\.env(?:[._-].*|rc)?|.+\.env|[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|s3cfg|boto|dockercfg|dev\.vars)"
    r"|\.(?:git-credentials|vault-token|terraformrc)|id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.(?:md|rst|py|go|[jt]s)$).*"
    r"|kubeconfig|auth\.json"
    r"|.+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfstate|tfstate\.backup|tfvars)|\..*_history"
    r"|consolehost_history\.txt|login data|logins\.json|cookies(?:\.sqlite|\.txt)|service[-_]?account.*\.json"
    r"|\.?credentials|\.(?:secrets?|token|flaskenv|authinfo|msmtprc)|(?:client_secret|.*firebase-adminsdk).*\.json"
    r"|.*(?:deploy|private|secret|signing|ssh|api)[-_]key(?:\.(?:txt|json|asc))?|.+_(?:rsa|ecdsa|ed25519)"
    r"|(?:.*[._-])?(?:credentials?|secrets?|passwords?|api[-_]?keys?|token)\.(?:json|ya?ml|toml|txt|ini|xml|csv|tfrc\.json)"
)
_TEMPLATE = re.compile(r"(?:^|[._-])(?:example|sample|template|tmpl|dist|defaults|schema)(?:\.|$)")
_KEYED_SETTINGS = re.compile(
    r"/(?:\.git/(?:modules/.+/|worktrees/[^/]+/)?(?:config(?:\.worktree)?|fetch_head)|\.gitconfig|\.gitmodules|\.hg/hgrc"
    r"|\.yarnrc(?:\.yml)?|bunfig\.toml|pip\.(?:conf|ini)|uv\.toml|\.condarc|\.cargo/config(?:\.toml)?|\.bundle/config"
    r"|nuget\.config|(?:gradle|local|sentry)\.properties|\.?mcp\.json|settings\.local\.json|\.sentryclirc)$"
)
_PLAIN_AT_HOME = re.compile(
    r"/\.(?:bashrc|bash_profile|z?profile|zshrc|inputrc|vimrc|editorconfig|tool-versions|[\w]+-version|nvmrc|tmux\.conf)$"
    r"|/\.gitconfig$|/\.?(?:git)?ignore(?:_global)?$|/(?:temp|tmp|bin|skills|worktrees|toolchains)/|/package\.json$"
    r"|\.(?:md|rst|log|out|output|py|[cm]?[jt]sx?|go|rs|rb|java|c|h|lua|vim|pub|png|jpe?g|diff|patch)$"
)
_SOCKET = re.compile(
    r"/(?:docker|podman|containerd|crio|buildkitd|lxd|incus|libvirt|snapd)[^/]*[./-](?:sock|socket)[^/]*$"
    r"|/(?:\.docker|\.colima|\.orbstack|\.ssh|\.gnupg|gnupg|keyring|\.1password|systemd|WSL|screen|\.X11-unix)/"
    r"|/(?:ssh-|tmux-|dbus-|vscode-|wayland-)|/(?:bus|[^/]*(?:ssh|agent)[^/]*)$|/git/credential/"
)


def is_powerful_socket(path: str) -> bool:
    """Whoever reaches it can sign as the user, read their keys, or run a program outside the sandbox."""
    return bool(_SOCKET.search(path))


@lru_cache(maxsize=4096)
def is_secret_file(path: str) -> bool:
    """By its name or its folder. A public key or a template such as `.env.example` is none."""
    name = path.lower().rstrip("/").rpartition("/")[2]
    if name.endswith(".pub"):
        return False
    return in_credential_folder(path) or bool(_FILE.fullmatch(name) and not is_template(name))


def is_template(name: str) -> bool:
    return bool(_TEMPLATE.search(name.lower()))


def in_credential_folder(path: str) -> bool:
    return bool(_FOLDER.search(path.lower()))


@lru_cache(maxsize=4096)
def may_hold_key(path: str) -> bool:
    """A tool's settings, which are mostly harmless, and sometimes have a token in an address or a header."""
    return bool(_KEYED_SETTINGS.search(path.lower()))


def is_private_at_home(below_home: str) -> bool:
    """Programs keep their keys among their settings, under more names than any list could hold."""
    path = "/" + below_home.lower()
    return path.startswith(("/.", "/appdata/", "/library/")) and not _PLAIN_AT_HOME.search(path)


# Names

Label = Literal["password", "token", "key", ""]
"""What a name promises of its value. A person picks a password, so any word can be one. A token is made by a machine,
but the word has other meanings. Most keys are no secret at all."""

LABEL_ENDING = (
    r"(?=[acdjkpst密口令])"  # Most places are ruled out by their first letter.
    r"(?:pass(?:word|wd|phrase)|secret|token|credentials?|cookie|key|(?<![a-z])(?:pass|auth|pat|jwt|dsn)"
    r"|(?<=[_;-])pwd|密码|密钥|口令|令牌)(?:[_-](?:id|value|base))?"
)
"""A pattern for how the name of a secret ends, in any letter case."""
LABEL_WORDS = ("pass", "pwd", "secret", "token", "credential", "cookie", "auth", "key", "pat", "jwt", "dsn", "密", "令")
"""Text with none of these has no label."""

_LABEL_SUFFIX = re.compile(r"[_-](?:id|value|base)$")
_PASSWORD_LABEL = re.compile(
    r"(?:pass(?:word|wd|phrase)|[_.-]pass|pwd|secret|密码|密钥|口令"
    r"|(?:api|access|private|secret|account|signing|encryption|master|license)[_.-]?key)$"
)
_TOKEN_LABEL = re.compile(r"(?:token|credentials?|cookie|auth|pass|令牌)$")
_DATA_KEY = re.compile(
    r"(?:cache|sort|primary|foreign|partition|range|unique|lookup|idempotency|routing|row|index|group|object|map|dict"
    r"|public|pub|hot|mon|tur|hoc|translation|i18n|storage|query|meta|ctrl|alt|shift|parent|dedupe?)[_.-]?key$"
    r"|(?:^|[_.-])(?:max|min|num|pad|eos|bos|unk|sep|cls|mask|stop)[_.-]?token$"
)
_VARIABLE = re.compile(
    r"secret|passw(?:or)?d|passphrase|credential|(?:^|_)(?:token|sk|pass|pat|auth|dsn|cookie|jwt)(?:_|$)|(?:_|api)key(?:_|$)"
    r"|token$|(?:database|db|redis|mongo\w*|postgres\w*|webhook)_ur[li]|connection_?string|_pwd$",
    re.IGNORECASE,
)


def is_secret_variable(name: str) -> bool:
    """Whether an environment variable may hold a secret, when its value is not known."""
    return bool(_VARIABLE.search(name))


@lru_cache(maxsize=1024)
def label_of(name: str) -> Label:
    """For a name that ends in `LABEL_ENDING`."""
    stem = _LABEL_SUFFIX.sub("", name.lower())
    if _PASSWORD_LABEL.search(stem):
        return "password"
    if _DATA_KEY.search(stem):
        return ""
    if _TOKEN_LABEL.search(stem) or (name.isupper() and "_" in name):
        return "token"
    return "key"


# Values

TOKEN_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?>(?:[^-]++|-(?!----END))*)(?:-----END [A-Z ]{0,50}-----)?"
    r"|(?=[srgnhxpALewdtyS][khislpfoayvcKGSIT])"  # Most places are ruled out by their first two letters.
    r"(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt]))(?:"  # In JSON, a line begins after the letter of its `\n`.
    r"(?!(?>(?:[a-z]{2,12}+[_-]){2,12})(?:[a-z]{1,12}+|v?\d{1,4}+)(?![\w-]))"  # `npm_config_cache` is only words.
    r"(?:(?:sk|rk)[-_][\w-]{16,}+|(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|shpat|dop_v1)_\w{20,}+"
    r"|(?:glpat-|xox[abeprs]-|pypi-|xai-|tvly-|dckr_pat_|ya29\.|AGE-SECRET-KEY-)[\w-]{16,}+)"
    r"|SG\.[\w-]{20,}+\.[\w-]{30,}+|(?:AKIA|ASIA|LTAI|AKID)[A-Za-z0-9]{12,}+|AIza[\w-]{30,}+|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    re.ASCII,
)
"""Secrets that need no label."""

_NO_VALUE = re.compile(
    r"(?i:undefined|null|nil|none|nan|true|false|yes|no|on|off|required|optional|missing|empty|unset|invalid|expired"
    r"|enabled|disabled|include|omit|same-origin|str|string|bytes|int|number|bool|boolean|any|unknown|n/a|\[redacted\])"
    r"|[\^~]?\d{1,3}\.\d{1,3}\.\d{1,3}"
    r"|\d{0,3}|[*.…x_-]+|[\[{(]+\]?|\$[A-Z_][A-Z\d_]*|\$(?:env:)?[A-Za-z_]+|%\w+%|%s|<[A-Za-z _-]+>"
    r"|\$\{\w+\}?|\$\{\{[\w. ]*(?:\}\})?|\$\([a-z][^\n]*|\{\{?[A-Za-z_. ]*\}?\}?"
)
_WORD = r"(?:[a-z]{1,15}+|[A-Z][a-z]{1,14}+|[A-Z]{1,12}+)(?>(?:[A-Z][a-z]{1,14}+)*)\d{0,4}+|\d{1,10}+"
_WORDS = re.compile(rf"[\W_]*+(?>(?:(?:{_WORD})(?:[\W_]++|$))*)", re.ASCII)


def is_placeholder(value: str) -> bool:
    """Whether this only stands where a value would: `undefined`, a type, a version, `$TOKEN` or `<your key>`."""
    return bool(_NO_VALUE.fullmatch(value))


def looks_random(value: str) -> bool:
    """Whether a machine may have made this, where `user_id`, `build-cache-v2` and `src/main.py` are words."""
    return len(value) >= 8 and not _WORDS.fullmatch(value)


_ENDS_IN_LABEL = re.compile(rf"{LABEL_ENDING}$", re.IGNORECASE)
_OPAQUE = re.compile(r"(?=.*\d)[\w+/=.:-]{20,}", re.ASCII)
_PUBLIC = re.compile(r"(?i)public|publishable|^(?:vite|react_app)_|(?:^|_)(?:id|sha|commit|hash|version|arn|host)$")
_USUAL_DEFAULTS = re.compile(
    r"(?i)(?:my|your|the|test|dev|dummy|example|local)?[_-]?(?:password|secret|token|(?:api|secret)[_-]?key)(?:[_-]here)?"
    r"|postgres(?:ql)?|change[_-]?(?:me|this|it)|development|production|localhost|minioadmin|12345678"
)


def is_secret_value(name: str, value: str) -> bool:
    """For a setting in a secret file. A short or usual value is none: hiding it would damage ordinary text."""
    if len(value) < 8 or is_placeholder(value) or _USUAL_DEFAULTS.fullmatch(value) or "://" in value:
        return False
    if value.startswith(("/", "./", "~/")) and not looks_random(value):
        return False
    if TOKEN_SHAPES.search(value):
        return True
    if _ENDS_IN_LABEL.search(name) and label_of(name) in ("password", "token") and not _PUBLIC.search(name):
        return True
    is_suspect = is_secret_variable(name) or bool(_OPAQUE.fullmatch(value))
    return is_suspect and looks_random(value) and not _PUBLIC.search(name)


def without_logins(text: str) -> str:
    """Each URL loses its user and password, since a token may stand as either. The `git@` of SSH is no login."""
    return re.sub(r"(?<=://)(?!git@)(?:[^/\s@]+@)+", "", text)
