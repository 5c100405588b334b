"""Putting the model pass's question to a model: a live session's, or one named in a terminal."""

import json
import os
from functools import partial

from msgspec.structs import replace

from dsh_reins.dsh.host import Link
from dsh_reins.dsh.host.model import complete, model_info, session_route
from dsh_reins.errors import BadInput, Refused
from dsh_reins.rules.model_pass import Ask

MAX_TOKENS = 16_000
SECONDS = 90
ENDPOINT = "https://api.deepseek.com/anthropic"


def ask_session(link: Link, session: str, system: str, prompt: str) -> str:
    route = session_route(link, session)
    route = replace(route, reasoning_effort=model_info(link, route).least_reasoning)
    answer = complete(link, route, system, prompt, max_tokens=MAX_TOKENS, timeout=SECONDS)
    if answer.finish != "stop":
        raise Refused("rules.no_answer", error=answer.failure or answer.finish)
    return answer.text


def with_own_key(model: str) -> Ask:
    """For scoring, where no DSH runs. It reads the variables that DSH's own DeepSeek provider reads."""
    if not (key := os.environ.get("DEEPSEEK_API_KEY", "").strip()):
        raise BadInput("rules.no_key")
    root = (os.environ.get("DEEPSEEK_BASE_URL") or ENDPOINT).rstrip("/").removesuffix("/v1")
    return partial(_ask_endpoint, f"{root}/v1/messages", key, model)


def _ask_endpoint(url: str, key: str, model: str, system: str, prompt: str) -> str:
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    body = {
        "model": model,
        "max_tokens": MAX_TOKENS,
        "stream": True,
        "thinking": {"type": "enabled"},
        "output_config": {"effort": "low"},
        "system": system,
        "messages": [{"role": "user", "content": prompt}],
    }
    try:
        request = Request(
            url, json.dumps(body).encode(), {"content-type": "application/json", "anthropic-version": "2023-06-01"}
        )
        request.add_unredirected_header("x-api-key", key)
        with urlopen(request, timeout=SECONDS) as response:
            frames = [json.loads(line[5:]) for line in response if line.startswith(b"data:")]
    except (OSError, ValueError, HTTPException) as error:
        raise Refused("rules.no_answer", error=error) from error
    return "".join(frame.get("delta", {}).get("text", "") for frame in frames)
