"""Which failures of a model request pass by themselves, and how DSH is to wait for that."""

from msgspec import Struct

from dsh_reins.dsh.host.unattended import Failure
from dsh_reins.locale import Text
from dsh_reins.unattended.settings import UnattendedSettings

_PASSING = ("RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT", "STREAM_CLOSED", "HTTP_408")
_FOR_THE_USER = {"AUTH": "key", "MISSING_CREDENTIAL": "key", "INVALID_CREDENTIAL": "key", "QUOTA": "balance"}
_LASTING = (*_FOR_THE_USER, "CONTEXT_WINDOW_EXCEEDED")


class Retry(Struct, frozen=True, rename="camel"):
    """One of DSH's retry policies. DSH does the waiting, so the chat shows it and Stop ends it."""

    mode: str = "always"
    initial_delay_ms: int = 500
    max_delay_ms: int = 60_000
    jitter_ratio: float = 0.1


class Recovery(Struct, frozen=True, rename="camel"):
    retry: Retry | None = None
    give_up: bool = False
    """With neither, DSH's own policy holds."""


def recovery(failure: Failure, settings: UnattendedSettings) -> Recovery:
    # Gateways often label their own 5xx an invalid request, and DSH goes by the label.
    passes = failure.code in _PASSING or (failure.status >= 500 and failure.code not in _LASTING)
    if not (passes and failure.in_reins_mode and settings.outage_minutes):
        return Recovery()
    if failure.seconds >= settings.outage_minutes * 60:
        return Recovery(give_up=True)
    return Recovery(Retry())


def describe(code: str, error: str) -> Text:
    return Text(f"unattended.error_{_FOR_THE_USER.get(code, 'other')}", error=error)
