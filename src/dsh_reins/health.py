"""One row of `reins doctor`, `/reins` and the Reins page."""

from typing import Literal

from msgspec import Struct

from dsh_reins.locale import Text


class Check(Struct, frozen=True):
    id: str
    title: Text
    state: Literal["ok", "warn", "fail"]
    detail: Text
    remedy: Text | None = None
