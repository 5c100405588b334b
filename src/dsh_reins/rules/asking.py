"""Putting the model pass's question to the model that a live session uses."""

from msgspec.structs import replace

from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.model import complete, model_info, session_route
from dsh_reins.errors import Refused

MAX_TOKENS = 16_000
SECONDS = 90


def ask_session(link: Link, session: str, system: str, prompt: str) -> str:
    route = session_route(link, session)
    route = replace(route, reasoning_effort=model_info(link, route).least_reasoning)
    answer = complete(link, route, system, prompt, max_tokens=MAX_TOKENS, timeout=SECONDS)
    if answer.finish != "stop":
        raise Refused("rules.no_answer", error=answer.failure or answer.finish)
    return answer.text
