"""Everything that the user has allowed or blocked ahead of a call, as one list from which each can be withdrawn."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from dsh_reins.errors import BadInput, Refused
from dsh_reins.locale import Text
from dsh_reins.redact import excerpt
from dsh_reins.review.allowances import Allowance
from dsh_reins.review.audit.history import Row
from dsh_reins.review.policy.service import Policy
from dsh_reins.review.policy.settings import Rule
from dsh_reins.review.service import Review

Scope = Literal["session", "project", "all"]
_ID_CHARS = 6
_ACTION_CHARS = 200


class Permit(Struct, frozen=True):
    id: str
    """Made from what it says, so it stays the same while others come and go."""
    scope: Scope
    where: str
    """The session or the project's folder."""
    text: Text
    rule: Rule | None = None


class Offer(Struct, frozen=True):
    permits: list[Text]
    held: list[Scope]
    """Where the user has allowed all of that already."""


class WritableFolders(NamedTuple):
    """The sandbox's list for a session, which alone says what may be written."""

    added: Callable[[str], Sequence[str]]
    remove: Callable[[str, str], None]


Withdraw = Callable[[], object]


def describe(rule: Rule) -> Text:
    if rule.tool:
        return Text(f"review.{rule.verdict}_tool", tool=rule.tool)
    text = Text(f"review.{rule.verdict}_command", command=rule.command)
    return Text("review.also_unconfined", rule=text) if rule.unconfined and rule.verdict == "allow" else text


def offer_of(row: Row, permits: Sequence[Permit]) -> Offer:
    def holds(scope: Scope) -> bool:
        saved = [each.rule for each in permits if each.scope == scope]
        return all((replace(rule, project="") if scope == "all" else rule) in saved for rule in row.kind)

    return Offer([describe(rule) for rule in row.kind], list(filter(holds, get_args(Scope))))


class Permits:
    def __init__(self, review: Review, policy: Policy, folders: WritableFolders) -> None:
        self._folders = folders
        self._review = review
        self._policy = policy

    def listed(self, session: str | None) -> list[Permit]:
        """The saved rules, and the allowances of one session's chain or of all."""
        return [permit for permit, _ in self._each(session)]

    def withdraw(self, wanted: str) -> Permit:
        for permit, withdraw in self._each(None):
            if permit.id == wanted:
                withdraw()
                self._review.changed()
                return permit
        raise Refused("review.no_permit", id=wanted)

    def allow_kind(self, number: int, scope: Scope) -> None:
        """Allow calls like the one with this number in the audit."""
        entry, rules = self._review.offer(number)
        if scope == "session":
            self._review.allowances.add_rules(entry.session, rules)
        else:
            self._policy.saved.add(rules, all_projects=scope == "all")
        self._review.changed()

    def _withdraw_allowance(self, allowance: Allowance) -> None:
        if allowance.kind == "folder":
            self._folders.remove(allowance.chain, allowance.value)
        self._review.allowances.withdraw(allowance)

    def _each(self, session: str | None) -> Iterator[tuple[Permit, Withdraw]]:
        allowances, approvals = self._review.allowances, self._review.approvals
        with suppress(BadInput):  # The health rows name a fault in the settings, and the rest can still be withdrawn.
            for saved in self._policy.saved.rules():
                permit = Permit(
                    _id(saved), "project" if saved.project else "all", saved.project, describe(saved), saved
                )
                yield permit, partial(self._policy.saved.remove, saved)
        for each in allowances.listed(session):
            if each.kind == "folder" and each.value not in self._folders.added(each.chain):
                continue
            rule = each.rule if each.kind == "rule" else None
            text = describe(rule) if rule else Text(f"review.permit_{each.kind}", value=each.value)
            yield Permit(_id(each), "session", each.chain, text, rule), partial(self._withdraw_allowance, each)
        for approval in approvals.listed(session):
            if approval.state == "given":
                asked = approval.question
                text = Text("review.permit_once", action=excerpt(asked.action or asked.tool, _ACTION_CHARS))
                yield (
                    Permit(_id(approval.id), "session", asked.session, text),
                    partial(approvals.mark, approval.id, "missed"),
                )


def _id(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:_ID_CHARS]
