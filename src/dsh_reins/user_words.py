"""Reading a user's message: which lines are their own, where sentences end, and whether it may bear on a rule.

Every pattern here is anchored or bounded, so that the cost is linear in the length of the message.
"""

import re
from collections.abc import Iterator
from itertools import chain

Span = tuple[int, int]
READ_AT_EACH_END = 100_000

_LINE = re.compile(r"[^\r\n\ufeff]+")
_LINE_HEAD = 200
_FENCE = re.compile(r"\s*(`{3,}+|~{3,}+)(?![^`]*```)")
_FENCE_LINE = re.compile(r"^ {0,8}(?:```|~~~)[^\r\n]*", re.MULTILINE)
_PRINTED = re.compile(
    r"""\s*+(?:
        [>|{}<$] | // | /\* | @@ | \+\+\+ | PS\ [A-Z]: | E\ \ | --\s               # quotes, code and prompts
        | at\ \S+(?:\ \(|:\d) | File\ " | Traceback | npm\ (?i:err|warn)            # stack traces
        | \[?\d{2,4}[-/:]\d\d[-/:]\d\d | \[[\w\ :.-]{1,30}\]\ | \S{1,150}\.\w+[:(]\d  # logs
        | (?:ERROR|WARN|INFO|DEBUG|FATAL|FAIL|FAILED)\b
        | [\w.]{0,80}(?:Error|Exception|Warning): | (?i:error|warning|fatal|remote|hint):
        | \w{0,8}(?:错误|异常|警告|失败)[：:]
    )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[。！？]++|[.!?]++[*_)\"”]{0,3}(?=\s|$|[一-鿿])")
_ABBREVIATIONS = ("e.g.", "i.e.", " vs.")
_RULE_WORDS = re.compile(
    r"""\b(?:
        never|always|ever|do(?:es)?\ ?n['’o]?t|not|no|stop|avoid|without|only|instead|rather|unless|until
        |must\w*|should\w*|ha(?:ve|s)\ to|needs?\ to\ be|make\ sure|ensure|keep|stay|stick|leave|remember|prefer\w*
        |use|using|follow|ask|permission|approval|every\w*|each|whenever|any\ ?(?:time|more)|before|default
        |can(?:not|['’]t)|neither|limit|for\ now
        |from\ (?:now|here)|forward|future|rules?|convention|policy|off.limits|frozen|read.only|forbidden|banned
        |allowed|you\ (?:can|may)|feel\ free|forget|longer|lifted|answer|repl(?:y|ies)|respond
        |all|any|our|we|for\ good|this\ (?:repo|project|codebase)|my\ (?:job|call)|i\ (?:like|hate|want\ you)
    )\b
    |不[要許许准得能可用必需]|[别別勿禁]|避免|必[须須需]|[务務]必|一定|一律|统一|統一|永[远遠]|始[终終]|[总總]是
    |[以今往之][后後]|接下[来來]|[从從][现現今此]|每[次个個一]|凡是|任何|都[要用得]|只[能要许用改准]|[记記][住得着]
    |注意|保持|[尽盡]量|[优優]先|默[认認]|[规規][则則矩范範定]|[约約]定|[习習][惯慣]|限制|[问問]我|同意|允[许許]
    |可以(?!了)|使用|改用|中文|英文|遵[守循]|偏好|原[则則]
    |所有|我[们們]|咱|向来|一[贯向直]|商量|整[个個][项專]|先不|就[好行]|即可|[没沒][让讓]你""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_BAN_WORDS = re.compile(r"\b(?:never|don['’]?t|do not)\b|不要|不[许許准]|禁止|[别別][动動改]", re.IGNORECASE | re.ASCII)
_DUTY_WORDS = re.compile(
    r"\b(?:always|ever|must|avoid|keep|remember|instead|without|from now|going forward|for now)\b"
    r"|必[须須]|[务務]必|一定要|一律|永[远遠]|[以今][后後]|不可以|[记記][住得着]",
    re.IGNORECASE | re.ASCII,
)
_LETTER = re.compile(r"[^\W\d_]")
_LATIN_OR_HAN = re.compile(r"[a-zA-Z一-鿿]")


def own_lines(text: str) -> Iterator[Span]:
    """Leaves out fenced blocks, quotations, and lines that look like code or a program's output."""
    fence = ""
    for line in _lines(text):
        head = line[0][:_LINE_HEAD]
        mark = _FENCE.match(head)
        if fence:
            if line[0].rstrip().endswith(fence):
                fence = ""
        elif mark:
            fence = mark[1]
        elif not line[0].isspace() and not _is_printed(line[0]):
            yield line.span()


def sentences(text: str) -> Iterator[Span]:
    """The sentences of the user's own lines, each with its closing mark."""
    for start, stop in own_lines(text):
        for mark in _SENTENCE_END.finditer(text, start, stop):
            if not text.endswith(_ABBREVIATIONS, start, mark.end()):
                yield start, mark.end()
                start = mark.end()
        if text[start:stop].strip():
            yield start, stop


def may_bear_on_rules(text: str) -> bool:
    """Generous: false only for a message that very likely neither states a rule nor lifts one.

    A ban counts even in a line that looks pasted, as "WARNING: never push" and a fenced list of rules do.
    """
    if _BAN_WORDS.search(text, 0, READ_AT_EACH_END):
        return True
    return any(has_rule_words(text[start:stop]) for start, stop in own_lines(text))


def has_rule_words(prose: str) -> bool:
    """Always true in a script for which there is no word list."""
    return bool(_RULE_WORDS.search(prose) or _LETTER.search(_LATIN_OR_HAN.sub("", prose[:_LINE_HEAD])))


def rule_likelihood(prose: str) -> int:
    """2 with the words of a ban or a duty, 1 with words that ordinary requests have too, else 0."""
    return 2 if _BAN_WORDS.search(prose) or _DUTY_WORDS.search(prose) else int(has_rule_words(prose))


def _lines(text: str) -> Iterator[re.Match[str]]:
    """From the middle of a huge text only the fences, which tell whether its end is inside a block."""
    if len(text) <= 2 * READ_AT_EACH_END:
        return _LINE.finditer(text)
    head, tail = READ_AT_EACH_END, len(text) - READ_AT_EACH_END
    return chain(_LINE.finditer(text, 0, head), _FENCE_LINE.finditer(text, head, tail), _LINE.finditer(text, tail))


def _is_printed(line: str) -> bool:
    return bool(_PRINTED.match(line[:_LINE_HEAD])) or line.rstrip().endswith(("{", "}", ");"))
