"""Turns as text within a size: recent ones word for word, older ones a line each."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dsh_reins.handoff.quote import RESULT_CHARS, cut, fitting, marked, quote, safe_text, size
from dsh_reins.handoff.transcript import Entry, Turn

_ENDINGS = {"": "under way", "completed": "finished", "blocked": "handed off", "aborted": "stopped by the user"}
_LATEST_RESULT_CHARS = 8000
"""The agent has not read the last step's results yet, so more of them come whole."""
_TURN_FRAME = 160
"""Room for a turn's heading and one gap."""
_ENTRY_FRAME = 200
"""Room for an entry's tags, and the gap that may follow it."""
_DIGEST_FRAME = 140
"""Room for a line's label and tags."""
_DIGEST_REQUEST = 100
"""Only enough to know the turn by: the user's messages are carried apart."""
_DIGEST_ANSWER = (160, 2000)
"""The least and the most."""


def verbatim(turns: Sequence[Turn], limit: int) -> str:
    """Each turn's request and last answer have first claim, the newest first. Then whole steps, back from the end."""
    shown: dict[tuple[int, int], str] = {}
    room = limit
    needed = sum(size(entry.text) + _ENTRY_FRAME + _TURN_FRAME for turn in turns for entry in _outline(turn))
    share = 1 if needed <= limit else 2  # When they cannot all come whole, none takes over half of what is left.
    for turn in reversed(turns):
        room -= _TURN_FRAME
        for entry in _outline(turn):
            if room > share * _ENTRY_FRAME:
                text = quote(entry, turn.ref(entry.seq), (room - _ENTRY_FRAME) // share)
                shown[turn.generation, entry.seq] = text
                room -= size(text) + _ENTRY_FRAME // 2
    room = max(room, 0)
    for number, (turn, step) in enumerate(_steps_backwards(turns)):
        longest = RESULT_CHARS if number or turn.ending else _LATEST_RESULT_CHARS
        texts = {
            (turn.generation, entry.seq): quote(entry, turn.ref(entry.seq), limit // 8, longest)
            for entry in step
            if (turn.generation, entry.seq) not in shown
        }
        room -= sum(size(text) + 1 for text in texts.values())
        if room < 0:
            break
        shown |= texts
    parts = (_turn_text(turn, shown) for turn in reversed(turns))
    return "\n".join(reversed(fitting(filter(None, parts), limit)))


def digest(turns: Sequence[Turn], limit: int) -> str:
    """A line for each turn, with as much of its answer as the room allows. If need be, the oldest are left out."""
    if not turns:
        return ""
    least, most = _DIGEST_ANSWER
    longest = max(least, min(most, limit // len(turns) - _DIGEST_FRAME - _DIGEST_REQUEST))

    def short(turn: Turn, entry: Entry) -> str:
        text = " ".join(safe_text(entry).split())
        return marked(entry, turn.ref(entry.seq), cut(text, _DIGEST_REQUEST if entry.kind == "user" else longest))

    def line(turn: Turn) -> str:
        said = " ".join(short(turn, entry) for entry in sorted(_outline(turn)[-2:], key=lambda entry: entry.seq))
        return f"- {_label(turn)}: {said or turn.ref(turn.seqs[0])}"

    def gap(count: int) -> str:
        return f"[{count:,} earlier turns left out: read with history from {turns[0].ref(turns[0].seqs[0])}]"

    lines = fitting(map(line, reversed(turns)), limit - size(gap(len(turns))) - 1)
    if len(lines) < len(turns):
        lines.append(gap(len(turns) - len(lines)))
    return "\n".join(reversed(fitting(lines, limit + 1)))


def _outline(turn: Turn) -> list[Entry]:
    """The user's messages, the newest first, and the agent's last words."""
    answer = next((entry for entry in reversed(turn.entries) if entry.kind == "agent"), None)
    return [*(entry for entry in reversed(turn.entries) if entry.kind == "user"), *filter(None, [answer])]


def _steps_backwards(turns: Sequence[Turn]) -> Iterator[tuple[Turn, list[Entry]]]:
    for turn in reversed(turns):
        for _, step in groupby(reversed(turn.entries), key=lambda entry: entry.step):
            yield turn, list(step)


def _label(turn: Turn) -> str:
    return f"generation {turn.generation}, turn {turn.number} ({_ENDINGS.get(turn.ending, 'cut short')})"


def _turn_text(turn: Turn, shown: dict[tuple[int, int], str]) -> str:
    if not any((turn.generation, entry.seq) in shown for entry in turn.entries):
        return ""
    lines = [f"### {_label(turn)}"]
    for is_shown, run in groupby(turn.seqs, key=lambda seq: (turn.generation, seq) in shown):
        seqs = list(run)
        if is_shown:
            lines += [shown[turn.generation, seq] for seq in seqs]
        else:
            lines.append(f"[{len(seqs):,} entries left out: read with history from {turn.ref(seqs[0])}]")
    return "\n".join(lines)
