"""The signs by which a clause is judged. Each language gives a pattern for every sign."""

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
    craft: T
    """Names something that conventions are usually about."""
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
    accomplished: T
    """Has the form of one finished act, so a "must" or an "all" beside it is only emphasis."""
    repeated: T
    """Speaks of more than one occasion."""
    fault: T
    """Describes something that goes wrong."""
    complaint: T
    """Calls what was just said a fault."""
    symptom: T
    """Describes a fault even where it has the words of a rule."""
    narrative: T
    """Tells what has happened, or how that feels."""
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

    paste: T
    """Introduces text from elsewhere."""
    afterthought: T
    """A sentence that only calls the one before it a rule."""
    source: T
    """Names a kind of text that people paste."""
    arrives: T
    """Tells of a text that someone else made, or hands one over to be worked on."""
    others: T
    """Names someone who is neither the user nor the agent."""
    about_text: T
    """A closing line that makes sense only of a text above it."""
    pasted_above: T


class Endings(NamedTuple, Generic[T]):
    """The signs that a rule is for a while only, or that a later message ends it."""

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
    reports: T
    """Says that something has come about, which is more than thanks."""
    occasion: T
    """Opens a rule by saying when or what for, so it may be meant for that alone."""
    resumed: T
    """The work in hand goes on."""

    obsolete: T
    """Says that a thing is no longer there, which ends a rule to use it."""
    lift: T
    """Withdraws something said earlier."""
    names_rule: T
    """Speaks of a rule as a thing."""
    dismisses: T
    """Throws away whatever is named in it or just before it."""
    reproaches: T
    """Names a rule in order to hold the agent to it."""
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
    assents: T
    """Only greets, thanks or agrees."""
    onward: T
    """Starts something new from this moment."""
    rule_word: T


class Evidence(NamedTuple, Generic[T]):
    """The signs that a statement with the form of a rule is meant to last, and that it is not."""

    outright: T
    """Says that it holds on every occasion."""
    policy: T
    """Is worded as people word a policy or a taste, and not a passing wish."""
    practice: T
    """Is about how work is done, and not about the thing being made."""
    tool: T
    """Rules out a tool or a library by name, or puts another in its place."""
    conduct: T
    """Settles what the agent may do on its own, or how it is to speak."""
    kind: T
    """Is about a whole kind of thing."""
    named: T
    """Names a file or a tool, or something that the product is as likely to have as the work."""
    limits: T
    """Forbids or requires, which is more than to wish."""

    particular: T
    """Points at one thing or one moment."""
    definite: T
    """May be about one thing."""
    moment: T
    """In the next clause: gives a reason that will pass."""
    contrary: T
    """In the next clause: says that things are otherwise, so what came before is what a program fails to do."""
    ordered: T
    """In a later clause: shows that what came before describes a feature."""
    unasserted: T
    """The words of the rule are a guess, or lie within an order: "list the routes that must be signed"."""
