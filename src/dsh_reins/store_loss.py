"""Knowing that the state file was lost. A small file beside it says that there was one, and when it last went."""

import time
from pathlib import Path

import msgspec
from msgspec import Struct

from dsh_reins.files import write_atomic

SHOWN_SECONDS = 7 * 24 * 3600


class Loss(Struct, frozen=True):
    version: int = 1
    time: float = 0
    """When the loss was noticed, in seconds since the epoch. Zero if the state file was never lost."""
    told: bool = False
    dismissed: bool = False

    @property
    def is_recent(self) -> bool:
        return time.time() - self.time < SHOWN_SECONDS


class LossRecord:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "state-loss.json"

    def read(self) -> Loss | None:
        """None where there has never been a state file."""
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=Loss)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.DecodeError):
            return Loss()

    def write(self, loss: Loss) -> None:
        write_atomic(self.path, msgspec.json.encode(loss))
