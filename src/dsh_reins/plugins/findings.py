"""What a check concludes."""

import re
from typing import Literal, get_args
from urllib.parse import unquote

from msgspec import Struct

from dsh_reins.locale import Text, has
from dsh_reins.redact import excerpt

Stage = Literal["manifest", "conflicts", "start", "rows", "alive", "turn", "restart", "browser"]
STAGES: tuple[Stage, ...] = get_args(Stage)

_FRAME = re.compile(
    r"(?:^|[\s(])((?:file://|https?://[\w.]+:\d+|[A-Za-z]:)?[^\s():]+\.[cm]?[jt]sx?)(?:\?[^\s():]*)?:(\d+)",
    re.MULTILINE,
)
_NOT_THE_PLUGIN = re.compile(r"@deepseek-ai[\\/]|reins-trial-|[\\/]snapshot[\\/]node|^https?:|^internal")


class Fault(Struct, frozen=True):
    stage: Stage
    code: str
    cause: Text
    remedy: Text
    error: str = ""
    """The original error, redacted."""
    file: str | None = None
    line: int | None = None
    subject: str = ""
    """The row, module or tool that it concerns. Two trials show the same fault if code and subject agree."""
    suspect: str = ""
    """The module whose hook was involved."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""


class StageResult(Struct, frozen=True):
    stage: Stage
    state: Literal["passed", "failed", "not-run", "not-needed"]
    why: Text | None = None


class Report(Struct, frozen=True):
    name: str
    version: str
    fault: Fault | None
    stages: tuple[StageResult, ...]
    notes: tuple[Text, ...] = ()
    confined: bool = False

    @property
    def verdict(self) -> Literal["pass", "fail"]:
        """A plugin has not passed while a stage that it needs could not run."""
        return "fail" if self.fault or self.not_run else "pass"

    @property
    def obstacle(self) -> Fault | None:
        """Why it did not pass: its fault, or else the first stage that could not run."""
        gaps = (fault(result.stage, "not_run", subject=result.stage, why=result.why) for result in self.not_run)
        return self.fault or next(gaps, None)

    @property
    def can_be_overruled(self) -> bool:
        """DSH could not load a package with a fault in its manifest, and Reins' own name is never given away."""
        return not self.fault or (self.fault.stage != "manifest" and self.fault.code != "reserved-name")

    @property
    def signature(self) -> str:
        """The same for two trials that tell the user the same."""
        found = self.obstacle
        return f"{self.name}@{self.version} {found.code} {found.subject}" if found else "passed"

    @property
    def not_run(self) -> list[StageResult]:
        return [result for result in self.stages if result.state == "not-run"]


def fault(
    stage: Stage,
    code: str,
    *,
    error: str = "",
    file: str | None = None,
    line: int | None = None,
    subject: str = "",
    **params: object,
) -> Fault:
    """`plugin_faults.<code>` words it. With no `file`, the first frame in `error` that is not DSH's own gives one."""
    key = f"plugin_faults.{code}"
    params |= {"subject": subject, "error": headline(error)}
    if file is None:
        file, line = place_in(error)
    remedy = Text(f"{key}.hint" if has(f"{key}.hint") else "plugin_faults.ask_author", **params)
    return Fault(stage, code.replace("_", "-"), Text(key, **params), remedy, excerpt(error, 6000), file, line, subject)


def place_in(error: str) -> tuple[str | None, int | None]:
    for file, line in _FRAME.findall(error):
        if not _NOT_THE_PLUGIN.search(file):
            return unquote(file.removeprefix("file://")), int(line)
    return None, None


def mentions(text: str, name: str) -> bool:
    """As a whole name, not as a part of a longer one."""
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text.replace("\\", "/")))


def headline(error: str) -> str:
    """The message, without the source line that Node prints before it or the stack after it."""
    lines = [line.strip() for line in error.splitlines()]
    first = next((number for number, line in enumerate(lines) if re.match(r"\[?\w*Error\b", line)), 0)
    message = []
    for line in lines[first : first + 6]:
        if line.startswith("at "):
            break
        message.append(line)
    return excerpt(" ".join(filter(None, message)), 500)
