"""When a session is full enough to move, and how large its brief may be."""

from msgspec import Struct

from dsh_reins.dsh.host.handoff import Gauge

INVITE_SHARE = 0.875
MOVE_SHARE = 0.9375
BRIEF_TOKENS = 32_000
GRACE_TURNS = 2
GRACE_STEPS = 20


class Levels(Struct, frozen=True):
    threshold: int
    """Where DSH compacts, in tokens."""

    @property
    def invite(self) -> int:
        return int(self.threshold * INVITE_SHARE)

    @property
    def move(self) -> int:
        return int(self.threshold * MOVE_SHARE)


def levels_of(gauge: Gauge) -> Levels | None:
    """None while the model's window is unknown."""
    if gauge.window <= 0:
        return None
    room = gauge.window - gauge.reserved
    if room > gauge.headroom:
        return Levels(int(min(gauge.window * gauge.ratio, room - gauge.headroom)))
    # DSH finds no threshold for so small a window, and compacts only after an overflow.
    return Levels(int((room if room > 0 else gauge.window) * gauge.ratio))


def brief_tokens(gauge: Gauge) -> int:
    """A quarter of the first trigger at most, so that a new session starts far below it."""
    levels = levels_of(gauge)
    return min(BRIEF_TOKENS, levels.invite // 4) if levels else BRIEF_TOKENS


def in_grace(gauge: Gauge) -> bool:
    """Whether a session that a handoff made is still too young for another."""
    return gauge.turns < GRACE_TURNS and gauge.longest_turn < GRACE_STEPS
