"""Putting the concerns about a call into words that are quick to read."""

import re
from collections.abc import Sequence
from functools import reduce
from pathlib import PurePath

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


def from_workspace(text: Text, workspace: str) -> Text:
    """With the paths in the workspace spelled from there, as the user knows them."""
    inside = re.compile(rf"(?<![^\s'\"=]){re.escape(PurePath(workspace).as_posix())}/(?=[^\s'\"])")

    def shortened(value: object) -> object:
        if isinstance(value, Text):
            return from_workspace(value, workspace)
        return inside.sub("", value) if isinstance(value, str) else value

    return Text(text.key, **{name: shortened(value) for name, value in text.params.items()})
