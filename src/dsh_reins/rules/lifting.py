"""What ends a rule in the local pass. One yes is one yes: only words that say "for good" end a lasting rule."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from dsh_reins.rules.bans import Ban, calls_in
from dsh_reins.rules.local_pass import FROM_NOW_ON, NO_CHANGES, PERMISSION, clauses, core, pattern, plain_sentences
from dsh_reins.rules.rule import Finding

_Call = tuple[str, str]

_FOR_GOOD = pattern(r"\b(?:any ?more|no longer|whenever you (?:like|want)|any ?time)\b|不用再[问問]|随时")
_CONDITION = pattern(
    r"\b(?:once|this time|but|if|only|unless|except|after|when|as long as|said|says?)\b",
    r"[这這本]次|但|如果|只|(?<!解)除|才|[?？]",
)
_NEGATED = pattern(r"\b(?:not|never|no|stop|\w+n['’]t|dont)\b|[不别別勿]")
# "The vendor rule no longer applies", "forget the rule about commits", vendor 那条限制解除了
_WITHDRAWAL = pattern(
    r"\b(?:rule|restriction|ban)\b.{0,40}\b(?:no longer applies|is lifted)\b",
    r"^(?:forget|scrap|i(?:['’]m)? lift\w*) (?:about )?(?:the|that|my) .{0,40}\b(?:rule|restriction|ban)\b",
    r"(?:限制|规则|规矩)(?:已经?)?(?:解除|取消|作废|撤销)了?$",
)
# The words in which any rule or permission is put. What is left is its subject: "main", "secrets".
_NO_SUBJECT = pattern(
    r"\b(?:n?ever|always|rules?|restriction|ban|about|that|the|an?|my|me|i|i['’]m|is|are|no|not|do|don['’]?t|to|in|on"
    r"|of|or|and|you|we|it|longer|applies|lift\w*|forget|scrap|with|without|ask\w*|before|first|unless|say|so|please"
    r"|permission|approval|any\w*|more|time|whenever|like|want|directly|yourself|git|should|must|only|when|can|may|code)\b",
    r"[那这這][条條个個]|关于|限制|规则|规矩|已经?|解除|取消|作废|撤销|之?前|先|[问問]我?|不要|不[许許准]|禁止|直接|自己|随时"
    r"|代[码碼]|[别別都你的了再请請]",
)
_ACTION_NAME = re.compile("commit|push|rebas|merg|stash|pull|amend|instal|deploy|publis|提交|推送|安装|部署|发布")
# "Push failed", "build is slow", 实现思路是什么: it begins like an order, and is none.
_NO_ORDER = pattern(
    r"^\S+ (?:is|was|has|fail\w*|looks|seems|does|did|keeps|still|broke|errors?|crash\w*)\b",
    r"什[么麼]|怎[么麼样樣]|如何|之前|失[败敗]|报错",
)
# "Ok, implement option 2", 开始写吧
_GO_AHEAD = pattern(
    r"^(?:(?:now|then|let['’]?s|go ahead and|you can) )*(?:implement|build|apply|fix|code|proceed|go ahead$|do it"
    r"|go for it|write (?:it|the code)|make (?:the|those|these) changes?|start (?:coding|implementing))",
    r"^(?:[现現]在|那就?|可以|好的?|[帮幫]我|就)*(?:[按照用].{1,12})?(?:[开開]始|[动動]手|[实實][现現作]|修改|[改写寫做]吧)",
)
# "Thanks, next the footer", 好了，接下来做搜索页
_MOVES_ON = pattern(r"^(?:done|thanks|thank you|merged|next|moving on|now the)\b|^(?:好了|搞定|谢谢|接下来|下一个)")
_CARRIES_ON = pattern(r"^(?:keep going|carry on|continue|go on)\b|^(?:[继繼][续續]|接着)")


class Lifts(Struct, frozen=True):
    """All that one message may end."""

    for_good: frozenset[_Call] = frozenset()
    subject: frozenset[str] = frozenset()
    """What else the lasting permissions speak of."""
    for_now: frozenset[_Call] = frozenset()
    withdrawn_topics: frozenset[frozenset[str]] = frozenset()
    moves_on: bool = False

    def withdrawn(self, rules: Sequence[str]) -> set[str]:
        """The rules that the message withdraws by name. Each is the only one with all that its clause names."""
        topics = {words: _topics(words) for words in rules if self.withdrawn_topics}
        fits = ([words for words in rules if named <= topics[words]] for named in self.withdrawn_topics if named)
        return {fitting[0] for fitting in fits if len(fitting) == 1}

    def ends(self, rule: Finding, words: str) -> bool:
        if self.moves_on and rule.scope == "task":
            return True
        allowed = self.for_good if rule.scope == "always" else self.for_good | self.for_now
        if not (allowed and rule.bans and _calls(rule.bans) <= allowed):
            return False
        # "Never push to main" outlives "you can push to feature branches from now on".
        is_of_an_action = any(ban.kind == "action" for ban in rule.bans)
        return rule.scope != "always" or not is_of_an_action or _subject(words) == self.subject


def lifts_in(message: str) -> Lifts:
    for_good: set[_Call] = set()
    for_now: set[_Call] = set()
    subject: set[str] = set()
    topics: set[frozenset[str]] = set()
    moves_on = carries_on = False
    for sentence in plain_sentences(message):
        cores = [core(message, clause) for clause in clauses(message, sentence)]
        is_plain = not _CONDITION.search(message, *sentence)
        # "From now on, …" speaks for the whole sentence. Inside a clause, it speaks for that clause alone.
        all_last = any(FROM_NOW_ON.fullmatch(words) for words in cores)
        for words in cores:
            if is_plain and (all_last or FROM_NOW_ON.search(words) or _FOR_GOOD.search(words)):
                if allowed := _allowed(words, lasts=True):
                    for_good |= allowed
                    subject |= _subject(words)
            elif not _NO_ORDER.search(words):
                for_now |= _allowed(words, lasts=False)
            moves_on = moves_on or bool(_MOVES_ON.match(words))
            carries_on = carries_on or bool(_CARRIES_ON.match(words))
            if is_plain and _WITHDRAWAL.search(words) and not _NEGATED.search(words.replace("no longer", "")):
                topics.add(_topics(words))
    moves_on = moves_on and not carries_on
    return Lifts(frozenset(for_good), frozenset(subject), frozenset(for_now), frozenset(topics), moves_on)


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


def _subject(words: str) -> frozenset[str]:
    topics = _topics(PERMISSION.sub(" ", FROM_NOW_ON.sub(" ", words)))
    return frozenset(topic for topic in topics if not _ACTION_NAME.match(topic))


def _topics(words: str) -> frozenset[str]:
    """The first six letters of each word, and each pair of Chinese characters."""
    words = _NO_SUBJECT.sub(" ", words).lower()
    starts = (word[:6] for word in re.findall("[a-z]{2,}", words))
    return frozenset((*starts, *re.findall("(?=([一-鿿]{2}))", words)))
