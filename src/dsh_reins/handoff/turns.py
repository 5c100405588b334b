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
_DIGEST_BYTES = 200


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
    """The start and end of each turn's request and answer, for as many of the latest as fit."""

    def line(turn: Turn) -> str:
        said = sorted(_outline(turn)[-2:], key=lambda entry: entry.seq)
        short = (marked(e, turn.ref(e.seq), cut(" ".join(safe_text(e).split()), _DIGEST_BYTES)) for e in said)
        return f"- {_label(turn)}: {' '.join(short) or turn.ref(turn.seqs[0])}"

    return "\n".join(reversed(fitting(map(line, reversed(turns)), limit)))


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
