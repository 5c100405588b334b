"""What ends a rule in the local pass. One yes is one yes: only words that say "for good" end a lasting rule."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from dsh_reins.rules.bans import Ban, calls_in
from dsh_reins.rules.local_pass import FROM_NOW_ON, NO_CHANGES, PERMISSION, clauses, core, pattern, plain_sentences
from dsh_reins.rules.rule import Finding

_Call = tuple[str, str]

_FOR_GOOD = pattern(r"\b(?:any ?more|no longer|whenever you|any ?time)\b|不用再[问問]|随时")
_CONDITION = pattern(
    r"\b(?:once|this time|but|if|only|unless|except|after|when|as long as|said|says?)\b",
    r"[这這本]次|但|如果|只|(?<!解)除|才",
)
_NEGATED = pattern(r"\b(?:not|never|no|stop|\w+n['’]t|dont)\b|[不别別勿]")
# "The vendor rule no longer applies", "forget the rule about commits", vendor 那条限制解除了
_WITHDRAWAL = pattern(
    r"\b(?:rule|restriction|ban)\b.{0,40}\b(?:no longer applies|is lifted)\b",
    r"^(?:forget|scrap|i(?:['’]m)? lift\w*) (?:about )?(?:the|that|my) .{0,40}\b(?:rule|restriction|ban)\b",
    r"(?:限制|规则|规矩)(?:已经?)?(?:解除|取消|作废|撤销)了?$",
)
_NO_TOPIC = re.compile(
    "never|always|rule|restri|ban|about|that|the|my|me|is|no|not|do|dont?|to|in|on|of|or|and|you|it|longer|applie"
    "|lifted|forget|scrap|with|withou"
)
# "Ok, implement option 2", 开始写吧
_GO_AHEAD = pattern(
    r"^(?:(?:now|then|yes|let['’]?s|go ahead and|you can) )*(?:implement|build|apply|fix|code|proceed|go ahead$|do it"
    r"|go for it|write (?:it|the code)|make (?:the|those|these) changes?|start (?:coding|implementing))",
    r"^(?:[现現]在|那就?|可以|好的?|[帮幫]我|就)*(?:[按照用].{1,12})?(?:[开開]始|[动動]手|[实實][现現作]|修改|[改写寫做]吧)",
)
# "Thanks, next the footer", 好了，接下来做搜索页
_MOVES_ON = pattern(r"^(?:done|thanks|thank you|merged|next|moving on|now the)\b|^(?:好了|搞定|谢谢|接下来|下一个)")


class Lifts(Struct, frozen=True):
    """All that one message may end."""

    for_good: frozenset[_Call] = frozenset()
    for_now: frozenset[_Call] = frozenset()
    withdrawn_topics: frozenset[str] = frozenset()
    moves_on: bool = False

    def withdrawn(self, rules: Sequence[str]) -> str | None:
        """The rule that the message withdraws by name, if only one fits best."""
        if not self.withdrawn_topics:
            return None
        shared = [len(self.withdrawn_topics & _topics(words)) for words in rules]
        best = max(shared, default=0)
        return rules[shared.index(best)] if best and shared.count(best) == 1 else None

    def ends(self, rule: Finding) -> bool:
        if self.moves_on and rule.scope == "task":
            return True
        allowed = self.for_good if rule.scope == "always" else self.for_good | self.for_now
        return bool(allowed and rule.bans) and _calls(rule.bans) <= allowed


def lifts_in(message: str) -> Lifts:
    for_good: set[_Call] = set()
    for_now: set[_Call] = set()
    topics: set[str] = set()
    moves_on = False
    for sentence in plain_sentences(message):
        cores = [core(message, clause) for clause in clauses(message, sentence)]
        is_plain = not _CONDITION.search(message, *sentence)
        lasts = is_plain and any(FROM_NOW_ON.search(words) or _FOR_GOOD.search(words) for words in cores)
        for words in cores:
            (for_good if lasts else for_now).update(_allowed(words, lasts=lasts))
            moves_on = moves_on or bool(_MOVES_ON.match(words))
            if is_plain and _WITHDRAWAL.search(words) and not _NEGATED.search(words.replace("no longer", "")):
                topics |= _topics(words)
    return Lifts(frozenset(for_good), frozenset(for_now), frozenset(topics), moves_on)


def _allowed(clause: str, *, lasts: bool) -> frozenset[_Call]:
    """An order also allows what it orders, which is enough to end "don't push yet". To last, it must pick a program."""
    words = FROM_NOW_ON.sub("", clause).strip().removeprefix("都")
    before, *after = PERMISSION.split(words, maxsplit=1)
    if _NEGATED.search(" ".join((before, *after))):
        return frozenset()
    bans = [ban for phrase in (before, *after) for ban in calls_in(phrase)]
    if lasts and not after:
        bans = [ban for ban in bans if ban.kind == "command"]
    if not lasts and _GO_AHEAD.match(words):
        bans.append(NO_CHANGES)
    return _calls(bans)


def _calls(bans: Iterable[Ban]) -> frozenset[_Call]:
    calls: set[_Call] = set()
    for ban in bans:
        names = [" ".join(ban.what)] if ban.kind == "command" else ban.what
        calls.update((ban.kind, name.lower().strip("/")) for name in names)
    return frozenset(calls)


def _topics(words: str) -> frozenset[str]:
    """The first six letters of each word, and each pair of Chinese characters."""
    starts = (word[:6] for word in re.findall("[a-z]{2,}", words.lower()))
    pairs = re.findall("(?=([一-鿿]{2}))", words)
    return frozenset(topic for topic in (*starts, *pairs) if not _NO_TOPIC.fullmatch(topic))
