"""The local pass. It covers the time before the model answers, and a model that is down.

It takes only what is plain: a rule with an explicit marker, and a ban that maps to calls. The rest is the model's.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from dsh_reins.rules.bans import ASK_FIRST, CONFINED, OFF_LIMITS, Ban, bans_in
from dsh_reins.rules.rule import Finding, Scope
from dsh_reins.user_words import Span, sentences

MAX_PROSE = 64_000
MAX_SENTENCE = 600
NO_CHANGES = Ban("action", ("write",))


def pattern(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(forms), re.ASCII | re.IGNORECASE)


_BULLET = re.compile(r"\s*(?:[-*+•]\s+|\d{1,2}[.)、]\s*)?")
_BREAK = pattern(
    r"[,;:]\s+|[，；：]\s*|\s[-–—]+\s",
    # A ban that follows with no comma: "fix it and use npm not yarn", 修一下登录页 不要动 vendor/
    r"(?<! and)(?<! but)\s(?=(?:(?:and|but|please) ){1,2}(?:never|don['’]?t|do not|always|use \S+ not)\b)",
    r"(?=但是?(?:不要|[别別]))|(?<=[一-鿿])(?<![时時候话話])\s(?=(?:不要|[别別])[^，。]{3})",
)
_LEAD = pattern(
    r"(?>(?:[\s*_]|(?:and|but|also|so|ok|okay|btw|please|pls|just|again|oh|yes|remember(?: to)?"
    r"|make sure(?: that)?(?: you| to)?|(?:can|could|would) you)\b|[\u2600-\u2bff\ufe0f\U0001f300-\U0001faff]"
    r"|但是|[请請你但也还先]|另外|而且|注意|[记記]得|千万|暂时|这次|本次)*)"
)
# "Can you implement it?" is a request.
_QUESTION = pattern(r"^(?!(?:.*, |\W*)(?:can|could|would) you\b).*[?？吗嗎呢]\W{0,3}$")
FROM_NOW_ON = pattern(
    r"\b(?:from now on|from here on|going forward)\b",
    r"^(?:in (?:the )?future (?:please|always|never|don|do not))",
    # Not 以后端为准, 往后翻页 or 记住密码.
    r"^[以今往][后後](?!再|可能|也许|如果|[会會的我还有端台面缀者翻移退挪拖])",
    r"[从從](?:[现現]在(?:起|[开開]始)|今)|^[记記]住(?:$|[了要不别別这這]|以[后後]|我[们們])",
)
_MARKED = pattern(
    # "Always run the linter", "you must never ignore errors". Not "never mind", nor "always crashes".
    r"^(?:(?:you|we) (?:should|must) )?(?:always|never)\W{1,3}(?!mind|had|been|seen|got|saw|the\b)"
    r"(?!\w+(?:[^s]s|ed|ing)\b)\w",
    r"^(?:don['’]?t|do not) ever\b",
    # "We use pnpm in this repo"
    r"^we (?:only |always )?use \S+ (?:here|in this (?:repo|project|codebase))",
    # "Answer in English", 请用中文回答
    r"^(?:answer|reply|respond)(?: to me)? in (?:english|chinese)\b|^(?:使?用|说)(?:中|英)文(?:回[答复覆]|交流|$)",
    # 永远不要用浮点数, 注释一律写中文
    r"^.{0,12}(?:(?:永[远遠]|[绝絕][对對]|任何时候都?)(?:不要|不许|不准|禁止|别)|[严嚴]禁|一律(?![改换換删刪替]))",
)
_BAN = pattern(
    r"^(?:(?:you|we) (?:should|must|may)(?: not|n['’]?t)|don['’]?t|do not|never|avoid|let['’]?s not)\b",
    r"^(?:i (?:don['’]?t|do not|never) want you|you['’]re not allowed|not) to\b",
    # "Stop committing", "no commits". Not the orders "stop docker" and "no push it", nor "no changes were saved".
    r"^stop \S+ing\b|^no (?!use |run |\w+(?<!ing)(?<!ts) (?:the|it|this|that|them|first)\b|.*\b(?:was|were|found)\b)",
    r"^(?:绝对)?(?:不要|[别別]|不[许許准得]|禁止|不允[许許]|勿)",
    # "Use npm not yarn", "run it with uv instead of pip". Not "use a stash instead of committing".
    r"^(?:use|run)\b.{1,40}\b(?:not|instead of|rather than) (?!(?!using|running)\w+ing\b)|^用.{1,20}(?:不要|[别別])用",
)
# "Don't modify the main workspace": a place to keep out of, though no path names it.
_PLACE = pattern(
    r"\b(?:modify|edit|touch|change)(?:ing)? (?:[\w'-]+ ){0,4}?"
    r"(?:workspace|repo|repository|branch|files?|folders?|director(?:y|ies)|database|schema)\b",
    r"(?:[动動碰]|改)(?:其[他它]|[别別]的)(?:文件|檔案)|(?:[动動]|改)数据库",
)
# A clause that belongs to the one before it: "…, unless I say so", "…, use pnpm", "…, push, or deploy".
_GOES_ON = pattern(
    r"(?:unless|except|without|until|not|or|nor|ever|use|ask me)\b|除非|除了|改?用",
    r"[\w./*`-]+(?: (?:or|and) .*)?\W{0,3}$",
)
# A clause that belongs to the one after it: "For this fix, …", "Use pnpm, …", 用 pnpm，…
_LEADS_IN = pattern(r"(?:for|in|on|when|whenever|if|before|until|while|use|run)\b|用|如果|这次|本次")
_FOR_A_TASK = pattern(r"\b(?:for|in) this (?:fix|task|change|step|one|pr)\b|\bthis time\b|[这這本]次")
_FOR_A_WHILE = pattern(r"\b(?:yet|for now|until|today)\b|先(?:不|[别別])|[暂暫][时時]|今天")
# "Never push until the tests pass" holds for every push, and not only for the next.
_EACH_TIME = pattern(r"\b(?:n?ever|always)\b.{0,200}\buntil\b")
_FOR_EVER = pattern(r"\b(?:n?ever|always|without|ask)\b|永[远遠]|一律|[问問]我")
PERMISSION = pattern(
    r"\b(?:you (?:can|may|are (?:free|allowed) to)|feel free to|go ahead and|(?:ok|okay|fine) to)"
    r"(?!['’]t| not| only)\b",
    r"\b(?:(?:no need|(?:don['’]?t|do not) (?:need|have)|no longer (?:need|have)) to|stop|don['’]?t) ask\w*(?: me)?"
    r"(?: before| to)?",
    r"(?<![不只])(?:可以|允[许許])|(?:不用|不必|不需要|无需)再?[问問]我?",
)


def rules_in(message: str) -> list[Finding]:
    return [finding for sentence in plain_sentences(message) for finding in _rules_in(message, sentence)]


def plain_sentences(message: str) -> Iterator[Span]:
    """Neither questions nor over-long. Of a message with more than MAX_PROSE characters of them, its two ends."""
    spans = [(start, stop) for start, stop in sentences(message) if stop - start <= MAX_SENTENCE]
    total, before = sum(stop - start for start, stop in spans), 0
    for start, stop in spans:
        if min(before, total - before) <= MAX_PROSE // 2 and not _QUESTION.search(message[start:stop]):
            yield _after(_BULLET, message, start, stop), stop
        before += stop - start


def clauses(message: str, sentence: Span) -> list[Span]:
    start, stop = sentence
    edges = [(start, start), *(each.span() for each in _BREAK.finditer(message, start, stop)), (stop, stop)]
    return [(first[1], then[0]) for first, then in pairwise(edges) if first[1] < then[0]]


def core(message: str, clause: Span) -> str:
    """The clause without its "and please", and without its full stop."""
    return message[_after(_LEAD, message, *clause) : clause[1]].rstrip(" .!?。！*")


def scope_of(rule: str, otherwise: Scope = "always") -> Scope:
    """What the rule's own words say outranks `otherwise`, which is the model's view."""
    if FROM_NOW_ON.search(rule):
        return "always"
    if _FOR_A_TASK.search(rule):
        return "task"
    if _FOR_A_WHILE.search(rule) and not _EACH_TIME.search(rule):
        return "period"
    if _FOR_EVER.search(rule):
        return "always"
    # Nobody hires a coding agent never to write code: "don't write code" holds until the user says go.
    return "period" if bans_in(rule) == (NO_CHANGES,) else otherwise


def _rules_in(message: str, sentence: Span) -> Iterator[Finding]:
    spans = clauses(message, sentence)
    cores = [core(message, span) for span in spans]
    free = 0
    for index, words in enumerate(cores):
        if index < free:
            continue
        first = index - 1 if index > free and _LEADS_IN.match(cores[index - 1]) else index
        last = len(spans) - 1 if FROM_NOW_ON.search(words) else index
        while last + 1 < len(spans) and _GOES_ON.match(cores[last + 1]):
            last += 1
        start, stop = spans[first][0], spans[last][1]
        whole = core(message, (spans[index][0], stop))
        if _is_rule(words, whole):
            free = last + 1
            quote = message[start:stop].rstrip()
            yield Finding(start, start + len(quote), scope_of(quote), bans_in(quote))


def _is_rule(clause: str, with_its_sequel: str) -> bool:
    """A permission is never a rule, however lasting."""
    if FROM_NOW_ON.search(clause) or _MARKED.search(clause):
        return not PERMISSION.search(with_its_sequel) or bool(bans_in(with_its_sequel))
    is_ban = _BAN.match(with_its_sequel)
    if is_ban and _PLACE.search(clause):
        return True
    asks_first = any(form.search(with_its_sequel) for form in ASK_FIRST)
    return bool(
        (is_ban or asks_first or OFF_LIMITS.search(clause) or CONFINED.search(clause)) and bans_in(with_its_sequel)
    )


def _after(prefix: re.Pattern[str], text: str, start: int, stop: int) -> int:
    match = prefix.match(text, start, stop)
    return match.end() if match else start
