"""Several messages as one."""

from collections.abc import Sequence
from functools import reduce

from dsh_reins.locale import Text

MOST_BULLETS = 20


def joined(*texts: Text | None) -> Text:
    return reduce(lambda first, then: Text("base.with_hint", reason=first, hint=then), filter(None, texts))


def bulleted(points: Sequence[Text], after: Text | None = None) -> Text:
    """One line for each point. A single point needs no bullet."""
    lines = list(points[:MOST_BULLETS])
    if len(points) > MOST_BULLETS:
        lines.append(Text("review.more_points", count=len(points) - MOST_BULLETS))
    if len(lines) > 1:
        lines = [Text("review.bullet", text=line) for line in lines]
    return reduce(lambda first, then: Text("review.lines", first=first, then=then), filter(None, (*lines, after)))
