"""Asking a model through DSH's own model service, so that the worker never needs a key."""

import hashlib
import time
from weakref import WeakKeyDictionary

from msgspec import Struct

from dsh_reins.dsh.host import Link

DEEPSEEK = "deepseek-official"
RETRY_PAUSES = (0.5, 2.0)
_PASSING_FAULTS = ("EMPTY_RESPONSE", "RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT")
_POLL_SECONDS = 0.1
_quiet_until: WeakKeyDictionary[Link, dict[str, float]] = WeakKeyDictionary()
"""When each provider's `Retry-After` ends. It binds all our requests, not only the one that was told."""


class Route(Struct, frozen=True, rename="camel", omit_defaults=True):
    provider: str
    model: str
    reasoning_effort: str | None = None


class ModelInfo(Struct, frozen=True, rename="camel"):
    efforts: tuple[str, ...] = ()
    """The efforts that the model lists, lowest first."""
    context_window: int | None = None
    default_max_tokens: int | None = None
    """DSH knows the limits of the models in its catalogue, but names one only if the user has set it."""

    @property
    def least_reasoning(self) -> str | None:
        """The lowest listed effort that still reasons."""
        return next((effort for effort in self.efforts if effort not in ("off", "none")), None)


class Provider(Struct, frozen=True, rename="camel"):
    name: str
    is_set_up: bool = True
    lacks_key: bool = False
    """Its settings name a key, and DSH has none. Some providers log in by other means."""


class Completion(Struct, frozen=True, rename="camel"):
    text: str
    finish: str
    """DSH's finish kind, such as `stop`, `max-tokens` or `error`."""
    failure: str = ""
    retry_after_ms: float = 0
    tokens: int = 0


class Cost(Struct):
    """What one job has sent so far."""

    requests: int = 0
    prompt_bytes: int = 0
    tokens: int = 0


def session_route(link: Link, session: str) -> Route:
    """The model that a live session uses."""
    return link.call("model.route", {"session": session}, Route)


def model_info(link: Link, route: Route) -> ModelInfo:
    return link.call("model.info", route, ModelInfo)


def complete(
    link: Link,
    route: Route,
    system: str,
    prompt: str,
    *,
    max_tokens: int,
    timeout: float,
    session: str = "",
    cost: Cost | None = None,
) -> Completion:
    """One answer, with no tools and no session log attached. DSH does not retry these requests, so a passing fault is
    tried again here, within `timeout`. The tokens count towards the limits of `session`."""
    deadline = time.monotonic() + timeout
    cost = cost or Cost()
    limit = model_info(link, route).default_max_tokens
    params = {
        "route": route,
        "system": system,
        "prompt": prompt,
        # Where the limit is not named, any number of ours might pass it. Left out, the model's own applies.
        "maxTokens": min(max_tokens, limit) if limit else None,
        "session": session,
        # Some providers require a session header. To the id of a real session, DSH would attach its whole log.
        "headerId": f"reins-{hashlib.sha256(session.encode()).hexdigest()[:32]}",
    }
    quiet_until = _quiet_until.setdefault(link, {})
    done = Completion("", "error", "RATE_LIMIT: the provider has asked for a pause")
    for pause in (0, *RETRY_PAUSES):
        begin = max(time.monotonic() + pause, quiet_until.get(route.provider, 0))
        if begin >= deadline:
            break
        _wait_until(link, begin)
        cost.requests += 1
        cost.prompt_bytes += len(system.encode()) + len(prompt.encode())
        done = link.call("model.complete", params, Completion, max(deadline - time.monotonic(), _POLL_SECONDS))
        cost.tokens += done.tokens
        if done.retry_after_ms:
            quiet_until[route.provider] = time.monotonic() + done.retry_after_ms / 1000
        if not done.failure.startswith(_PASSING_FAULTS):
            break
    return done


def provider_state(link: Link, provider: str) -> Provider:
    """With no name, of the provider that new sessions use."""
    return link.call("model.provider", {"provider": provider}, Provider)


def _wait_until(link: Link, moment: float) -> None:
    link.extend(max(moment - time.monotonic(), 0))
    while (left := moment - time.monotonic()) > 0:
        link.check_cancelled()
        time.sleep(min(left, _POLL_SECONDS))
