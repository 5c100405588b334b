"""What the local rules say about one call."""

from msgspec import Struct

from dsh_reins.effects import Effect
from dsh_reins.locale import Text
from dsh_reins.needs import Needs
from dsh_reins.review.policy.settings import Rule, Verdict
from dsh_reins.review.trace import Code


class Objection(Struct, frozen=True):
    rule: str
    reason: Text


class Assessment(Struct, frozen=True):
    verdict: Verdict
    rule: str
    reason: Text
    hint: Text | None = None
    """What to do instead."""
    effects: tuple[Effect, ...] = ()
    hard: bool = False
    """The hard guard refuses it, which holds in every permission mode."""
    user_only: bool = False
    """Only the user may approve it, never the model."""
    read_only: bool = False
    """It is understood and allowed, and only reads or searches, with no project code."""
    kind: tuple[Rule, ...] = ()
    """The rules that would allow this kind of call. Empty where no rule safely could."""
    code: tuple[Code, ...] = ()
    """Once the call is approved, these digests count as `cleared`, and that content is not reviewed again."""
    concerns: tuple[Objection, ...] = ()
    """Every reason for the review or the refusal, the gravest first."""
    staged: frozenset[str] = frozenset()
    """Once the call is approved, committing these files is not reviewed again."""
    folder: str = ""
    """Where its gravest part runs, if that is known."""
    opens_folder: str = ""
    """Another folder of the user's, which the sandbox must let the session write before this call can work."""
    contained: bool = False
    """It is allowed only because it is contained."""
    needs: Needs = Needs()
    """What the sandbox must grant for it to work."""
