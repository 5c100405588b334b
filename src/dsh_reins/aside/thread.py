"""Where an aside's conversation stands, worked out from its own log."""

from msgspec import Struct

from dsh_reins.dsh.host.aside import Activity, Question


class Thread(Struct, frozen=True):
    running: bool
    waiting: tuple[Question, ...] = ()
    """Sent, but not yet put to the model. DSH drops its queue when it stops, so the log is what remembers them."""
    failed: Question | None = None
    """The last question, if its turn ended in an error or a crash."""
    error: str = ""
    answer: str = ""
    """The last reply to the last question."""


def fold(activity: Activity) -> Thread:
    waiting: dict[str, Question] = {}
    asked: Question | None = None
    answer = error = ""
    broken = open_turn = False
    for step in activity.steps:
        match step.kind:
            case "queued":
                waiting.setdefault(step.id, Question(step.id, step.text))
            case "withdrawn":
                waiting.pop(step.id, None)
            case "asked":
                waiting.pop(step.id, None)
                asked, answer, error, broken = Question(step.id, step.text), "", "", False
                open_turn = True
            case "answered":
                answer = step.text or answer
            case "ended":
                # A turn can fail before its question is logged. That one is still waiting; the one before is done.
                broken, error = open_turn and step.outcome in ("error", "interrupted"), step.text
                open_turn = False
    failed = asked if (broken or open_turn) and not activity.running else None
    return Thread(activity.running, tuple(waiting.values()), failed, error, answer)
