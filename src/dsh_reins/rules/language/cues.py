"""The signs by which a clause is judged. `english.py` and `chinese.py` each give a pattern for every sign."""

from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Cues(NamedTuple, Generic[T]):
    """Patterns see a clause in lower case, without apostrophes, with `_` inside names and in place of a quotation."""

    filler: T
    """An opening word that changes nothing."""
    shift: T
    """Turns to a new subject, so what follows is no detail of the task before it."""

    lasting: T
    """Says outright that it holds from here on."""
    adverbial: T
    """Only says "from here on", of the clause beside it."""
    setting: T
    """Only says where or when, so it makes no rule of an order or a remark."""
    ban: T
    """Forbids something."""
    manner: T
    """Says how things are to be done, and names no single piece of work."""
    habit: T
    """An order tied to something that recurs."""
    custom: T
    """States a policy, a preference or someone's territory."""
    generic: T
    """A timeless statement about a kind of thing. It is a convention unless a fault is being described."""
    timeless: T
    """The weakest sign of a convention: the present tense, said of the craft or with a quantifier."""
    quantified: T
    """Speaks of all or none."""
    heading: T
    """Announces rules, or calls its neighbour one, and says nothing else."""

    order: T
    """Asks for a piece of work."""
    errand: T
    """Cannot be anything but an order, whatever words follow."""
    general: T
    """Within an order: it may be about a whole kind of thing."""
    single: T
    """Pins an order to one object or one moment."""
    fault: T
    """Describes something that goes wrong."""
    complaint: T
    """Calls what was just said a fault."""
    symptom: T
    """Describes a fault even where it has the words of a rule."""
    inquiry: T
    """Asks to look into what was just described."""
    question: T
    request: T
    """A question in form only."""
    hearsay: T
    """What follows is someone else's words, or the text of a program."""
    dissent: T
    """Rejects what was just said."""

    condition: T
    """Says when the next clause applies."""
    recurring: T
    """A condition that will arise again and again."""
    tail: T
    """Qualifies the clause before it."""
    guards: T
    """Within a ban: it protects the workspace, so it outlasts the order beside it."""
    pronoun: T
    """Its only object is something named earlier."""

    for_task: T
    """Confines a limit to the work in hand."""
    specifies: T
    """Says what the thing being ordered must be like."""
    spec_list: T
    """Opens the list of what one piece of work must meet."""
    passing: T
    """Picks among things on the table, or shapes one result."""
    for_period: T
    """Confines a limit to a stretch of time."""
    finished: T
    resumed: T
    """The work in hand goes on."""

    obsolete: T
    """Says that a thing is no longer there, which ends a rule to use it."""
    lift: T
    """Withdraws something said earlier."""
    discard: T
    """Throws away whatever the clause before it names."""
    permit: T
    """Allows something, which lifts a ban on just that."""
    waive: T
    """Excuses something, which lifts a duty to do just that."""
    forbids: T
    """Within a rule: it stands in the way of something."""
    retract: T
    """Takes back the previous message, whatever it was."""
    once: T
    """Makes a permission an exception."""
    reaffirm: T
    change: T
    """Puts something in the place of what was said earlier."""
    rethink: T
    """Hints at a change of mind."""
    onward: T
    """Starts something new from this moment."""
    rule_word: T

    paste: T
    """Introduces text from elsewhere."""
    afterthought: T
    """A sentence that only calls the one before it a rule."""
    source: T
    """Names a kind of text that people paste."""
    pasted_above: T
