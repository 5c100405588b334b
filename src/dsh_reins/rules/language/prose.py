"""Telling the user's own words from what they pasted."""

import re
from collections.abc import Iterator

from dsh_reins.rules.language.clauses import BULLET, plain, sentences
from dsh_reins.rules.language.roles import Role, role_of
from dsh_reins.rules.language.signs import SIGNS

MAX_PROSE = 64_000

_BLOCK = re.compile(
    r"^[ \t]*(`{3,}+|~{3,}+|\"{3})(?s:.*?)(?:\1|\Z)|```(?s:.*?)(?:```|\Z)|<!--(?s:.*?)(?:-->|\Z)"
    r"|^[ \t]*/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,300})?>(?s:.*?)(?:</\2>|\Z)"
    r"|^[ \t]*[\"“「][^\"“”「」]{0,4000}+[\"”」][ \t\r]*$",
    re.MULTILINE,
)
_MACHINE = re.compile(
    r"\s*(?:>|//|/\*|--\s|\$ |@@|[{}<|]|\+\+\+|\+\S|PS [A-Z]:|E {2,}|at [\w$<>.]+ ?\(|at \S+:\d|File \"|Traceback"
    r"|npm (?:ERR|WARN|error|warn)|\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\[[\w :.-]{1,30}\]|[A-Z][a-z]{2} +\d+ \d\d:"
    r"|\d+:\d+\s|\S+\.\w+[:(]\d+|(?:ERROR|WARN|INFO|DEBUG|FATAL|FAIL|FAILED|PASS|TRACE)\b"
    r"|[\w.]*(?:Error|Exception|Warning)\b[^:\s]*:|(?i:error|warning|fatal|remote|hint|panic|usage|caused by|from"
    r"|subject|assistant|system)(?:\[\w+\]| \w*\d+)?:|[^\s，。：:]{0,8}(?:错误|异常|警告|失败)码? ?\w{0,8}[：:]"
    r"|(?:发件人|主题|提示)[：:]|# ?[A-Z]{2,}\b.* [A-Z]{2,}\b)|(?:\t| {4})\s*[^\s\d*+•-]|.*(?:[{}]|\);)\s*$"
)
_RULER = re.compile(r"\s*[-=_*]{3,}\s*$")
_COLON = re.compile(r"[：:](?=\s|[^\x00-\x7f])|：")

Span = tuple[int, int]


def own_lines(text: str) -> list[Span]:
    """The lines that the user wrote."""
    lines = list(_unintroduced(text, _ends(list(_lines(text)))))
    if len(lines) > 1 and _says(SIGNS.pasted_above, text, lines[-1]) and not _announces_rules(text, lines[-1]):
        return lines[-1:]
    return lines


def _ends(lines: list[Span | None]) -> list[Span | None]:
    """Of more than MAX_PROSE characters, the first and the last half of that."""
    spans = [line for line in lines if line]
    if sum(end - start for start, end in spans) <= MAX_PROSE:
        return lines
    head, tail = spans[0][0] + MAX_PROSE // 2, spans[-1][1] - MAX_PROSE // 2
    return [*((a, min(b, head)) for a, b in spans if a < head), *((max(a, tail), b) for a, b in spans if b > tail)]


def _lines(text: str) -> Iterator[Span | None]:
    """Each line that is not blank; None for a block or a line whose form shows that it was pasted."""
    position = int(text.startswith("\ufeff"))
    for start, end in (*(block.span() for block in _BLOCK.finditer(text)), (len(text), len(text))):
        for line in re.compile(r"[^\r\n]+").finditer(text, position, start):
            if line[0].strip():
                yield None if _MACHINE.match(line[0][:2000]) else line.span()
        if end > start:
            yield None
        position = max(position, end)


def _unintroduced(text: str, lines: list[Span | None]) -> Iterator[Span]:
    """Prose that follows "here is the email:" is pasted too, up to a closing ruler or the user's last word."""
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if line is None:
            continue
        colon = _COLON.search(text, line[0], min(line[1], line[0] + 200))
        if colon and text[colon.end() : line[1]].strip() and _introduces(text, (line[0], colon.end())):
            yield line[0], colon.start()
            yield from _afterword(text, colon.end(), line[1])
            continue
        yield line
        if (
            index < len(lines)
            and (first := lines[index])
            and not _carries_on(text, line, first)
            and (_introduces(text, line) or _captions(text, line))
        ):
            index = _end_of_paste(text, lines, index, ruled=bool(_RULER.match(text, *first)))


def _end_of_paste(text: str, lines: list[Span | None], first: int, *, ruled: bool) -> int:
    if ruled:
        rulers = (i for i in range(first + 1, len(lines)) if (line := lines[i]) and _RULER.match(text, *line))
        return next(rulers, len(lines))
    last = lines[-1]
    own = last and len(lines) - first > 1 and not BULLET.match(text, *last) and any(_afterword(text, *last, skip=0))
    return len(lines) - 1 if own else len(lines)


def _afterword(text: str, start: int, end: int, skip: int = 1) -> Iterator[Span]:
    """The rest of a line, from where the user speaks again: with a question, a new subject, or an order about "it"."""
    for sentence in list(sentences(text, start, min(end, start + 4000)))[skip:]:
        for clause in sentence:
            role = role_of(clause)
            if (
                role in (Role.QUESTION, Role.ORDER)
                or SIGNS.shift.search(clause.whole)
                or SIGNS.dissent.search(clause.core)
            ):
                yield sentence[0].start, end
                return


def _introduces(text: str, line: Span) -> bool:
    return _says(SIGNS.paste, text, line) and not _announces_rules(text, line)


def _carries_on(text: str, line: Span, following: Span) -> bool:
    """Whether the next line is plainly more of the user's own list or speech."""
    if BULLET.match(text, *line) and BULLET.match(text, *following):
        return True
    opening = plain(text[following[0] : min(following[1], following[0] + 40)])
    return bool(SIGNS.shift.match(opening)) or opening.startswith("and ")


def _captions(text: str, line: Span) -> bool:
    """A short line that only names a kind of text: "pre-commit output"."""
    if line[1] - line[0] > 60 or BULLET.match(text, *line) or not _says(SIGNS.source, text, line):
        return False
    clauses = [clause for sentence in sentences(text, *line) for clause in sentence]
    ends = any(match.end() == len(c.core) for c in clauses[-1:] for match in SIGNS.source.finditer(c.core))
    return (
        ends
        and role_of(clauses[-1]) not in (Role.LASTING, Role.BAN, Role.MANNER, Role.HEADING)
        and not _orders(clauses[-1].core)
    )


def _orders(core: str) -> bool:
    return bool(SIGNS.errand.search(core) or (SIGNS.order.match(core) and (core.isascii() or "的" not in core)))


def _says(sign: re.Pattern[str], text: str, line: Span) -> bool:
    return bool(sign.search(plain(text[max(line[0], line[1] - 120) : line[1]])))


def _announces_rules(text: str, line: Span) -> bool:
    last = list(sentences(text, max(line[0], line[1] - 120), line[1]))[-1:]
    return any(role_of(clause) in (Role.HEADING, Role.LASTING) for sentence in last for clause in sentence)
