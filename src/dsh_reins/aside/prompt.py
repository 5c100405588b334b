"""What an aside's model reads. All of it comes after the inherited messages, so the provider's cache holds."""

STANDING = (
    "This is an aside: a side conversation forked from the main one, which goes on elsewhere with its own agent."
    " Everything before the fork is background. Answer the user's side question and then stop. Do not continue, redo"
    " or finish the main task, and do not retry its unfinished tool calls. You can read and search files. Every other"
    " tool call is refused, and no approval can change that. If the user wants changes made, tell them to bring your"
    " answer back to the main conversation or to promote this aside to a session."
)

PROMOTED = (
    "The user has promoted this aside to an ordinary session. Its read-only limits no longer apply."
    " The main conversation still goes on elsewhere: do what the user asks here, and do not take over its task."
)


def unfinished(text: str) -> str:
    """A reply that was still streaming at the fork, and so is in no log yet."""
    return f"At the fork, the main agent was still writing a reply. So far it read:\n\n{quoted(text)}"


def question(text: str, quote: str) -> str:
    return f"{quoted(quote)}\n\n{text}" if quote else text


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
