"""The local rules, joined to the user's settings and this machine."""

from collections.abc import Collection, Sequence

from dsh_reins.config import Config
from dsh_reins.dsh.calls import Call
from dsh_reins.dsh.home import Home
from dsh_reins.health import Check
from dsh_reins.locale import Text
from dsh_reins.review.local.assessment import Assessment
from dsh_reins.review.local.settings import Rule

PROMPT = (
    "Reins always refuses: recursive searches of a disk root or the home folder; recursive deletion outside the"
    " workspace and temp folders, or of a path with a variable that may be empty; changing Reins itself. Do not work"
    " around a refusal: search a narrower folder, or ask the user.\n"
    "Plain, literal commands inside the workspace run at once; others wait for review. The sandbox writes only to the"
    " workspace and a /tmp that is emptied after each call, so move caches there instead of escalating:"
    " `npm install --cache /tmp/npm`, `UV_CACHE_DIR=/tmp/uv`, `GOCACHE=/tmp/go`; pip needs a venv in the workspace."
)


class Policy:
    def __init__(self, home: Home, config: Config) -> None:
        self._home = home
        self._config = config

    def assess(
        self,
        call: Call,
        *,
        opened: Sequence[str] = (),
        rules: Sequence[Rule] = (),
        cleared: Collection[str] = (),
        disk: bool = True,
    ) -> Assessment:
        return Assessment("review", "unknown-tool", Text("policy.unknown-tool", subject=call.tool))

    def remember(self, rules: Sequence[Rule]) -> None:
        raise NotImplementedError

    def health(self) -> list[Check]:
        return []
