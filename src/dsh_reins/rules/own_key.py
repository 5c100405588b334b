"""Asking a model on the user's own key, to score the model pass where no DSH runs."""

import json
import os
from functools import partial
from http.client import HTTPException
from urllib.request import Request, urlopen

from dsh_reins.errors import BadInput, Refused
from dsh_reins.rules.model_pass import MAX_TOKENS, SECONDS, Ask

ENDPOINT = "https://api.deepseek.com/anthropic"


def with_own_key(model: str) -> Ask:
    """It reads the variables that DSH's own DeepSeek provider reads."""
    if not (key := os.environ.get("DEEPSEEK_API_KEY", "").strip()):
        raise BadInput("rules.no_key")
    root = (os.environ.get("DEEPSEEK_BASE_URL") or ENDPOINT).rstrip("/").removesuffix("/v1")
    return partial(_ask_endpoint, f"{root}/v1/messages", key, model)


def _ask_endpoint(url: str, key: str, model: str, system: str, prompt: str) -> str:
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
