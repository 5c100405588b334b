"""Asking a model through DSH's own model service, so that the worker never needs a key."""

from msgspec import Struct

from dsh_reins.dsh.host import Link


class Route(Struct, frozen=True, rename="camel", omit_defaults=True):
    provider: str
    model: str
    reasoning_effort: str | None = None


class ModelInfo(Struct, frozen=True, rename="camel"):
    efforts: tuple[str, ...] = ()
    """The efforts that the model lists, lowest first."""
    context_window: int | None = None
    default_max_tokens: int | None = None

    @property
    def least_reasoning(self) -> str | None:
        """The lowest listed effort that still reasons."""
        return next((effort for effort in self.efforts if effort not in ("off", "none")), None)


class Completion(Struct, frozen=True):
    text: str
    finish: str
    """DSH's finish kind, such as `stop`, `max-tokens` or `error`. DSH does not retry these calls."""
    failure: str = ""


def session_route(link: Link, session: str) -> Route:
    """The model that a live session uses."""
    return link.call("model.route", {"session": session}, Route)


def model_info(link: Link, route: Route) -> ModelInfo:
    return link.call("model.info", route, ModelInfo)


def complete(link: Link, route: Route, system: str, prompt: str, *, max_tokens: int, timeout: float) -> Completion:
    """One request, with no tools and no session log attached."""
    params = {"route": route, "system": system, "prompt": prompt, "maxTokens": max_tokens}
    return link.call("model.complete", params, Completion, timeout)
