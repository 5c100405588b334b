"""The user's own changes to a chain's rules. They outrank both passes."""

import base64
import re
from collections.abc import Iterable

from msgspec.structs import replace

from dsh_reins.errors import BadInput, Refused
from dsh_reins.redact import MASK, redact
from dsh_reins.rules.chain import Chain
from dsh_reins.rules.notes import Details, Note, Notes
from dsh_reins.rules.rule import MAX_RULE, Rule, gist
from dsh_reins.vault import Vault


class Edits:
    """Call each with the chain held and up to date."""

    def __init__(self, notes: Notes, vault: Vault) -> None:
        self._notes, self._vault = notes, vault

    def add(self, origin: str, chain: Chain, text: str) -> None:
        self._notes.change(origin, [self._worded(Note("added"), _checked(text, chain.book.standing))])

    def edit(self, origin: str, chain: Chain, rule_id: str, text: str) -> None:
        rule = _named(chain.book.enforced, rule_id)
        text = _checked(_unmasked(text, rule.text), (other for other in chain.book.standing if other is not rule))
        note = chain.place(rule)
        kept = note if text == rule.text else note._replace(details="")
        self._notes.put(origin, self._worded(kept._replace(kind="edited"), text))

    def drop(self, origin: str, chain: Chain, rule_id: str) -> None:
        self._notes.put(origin, chain.place(_named(chain.book.enforced, rule_id))._replace(kind="dropped"))

    def restore(self, origin: str, chain: Chain, rule_id: str) -> None:
        """It is then the user's own, and only they can end it again."""
        rule = _named((ended.rule for ended in chain.book.ended), rule_id)
        _checked(rule.text, chain.book.standing)
        self._notes.put(origin, self._worded(chain.place(rule)._replace(kind="edited"), rule.text))

    def words_of(self, note: Note) -> str:
        """As the user typed them, or masked if the key is lost."""
        sealed = Details.of(note).sealed
        typed = self._vault.key().unseal(base64.b64decode(sealed)) if sealed else None
        return typed.decode() if typed else note.text

    def _worded(self, note: Note, text: str) -> Note:
        """The agent needs the exact words, and our files must hold no secret: such words are stored sealed."""
        masked = redact(text)
        sealed = "" if masked == text else base64.b64encode(self._vault.key().seal(text.encode())).decode()
        return note._replace(text=masked, details=replace(Details.of(note), sealed=sealed).stored())


def _checked(text: str, others: Iterable[Rule]) -> str:
    text = " ".join(text.split())
    if not text or len(text) > MAX_RULE:
        raise BadInput("rules.too_long" if text else "rules.empty", limit=MAX_RULE)
    if any(gist(other.text) == gist(text) for other in others):
        raise BadInput("rules.twice")
    return text


def _unmasked(edited: str, original: str) -> str:
    """The panel shows a secret masked, so a mask that the user leaves in place stands for what it hid."""
    shown = redact(original).split(MASK)
    hidden = re.fullmatch("(.*?)".join(map(re.escape, shown)), original, re.DOTALL)
    if not hidden or edited.count(MASK) != len(shown) - 1:
        return edited
    return "".join(part + secret for part, secret in zip(edited.split(MASK), (*hidden.groups(), ""), strict=True))


def _named(rules: Iterable[Rule], rule_id: str) -> Rule:
    if rule := next((rule for rule in rules if rule.id == rule_id), None):
        return rule
    raise Refused("rules.gone")
