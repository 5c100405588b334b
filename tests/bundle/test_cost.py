"""What Reins adds to an ordinary short session, measured at the model against stock DSH."""

import json

from dsh_reins.demo.stage import until
from dsh_reins.dsh.scripted import bash, call

BUDGET_TOKENS = 800
BYTES_PER_TOKEN = 3
"""An overestimate for English and JSON alike."""


def short_session(stage, rows):
    """Every model request of two turns."""
    stage.model.requests.clear()
    (stage.workspace / "app.py").unlink(missing_ok=True)
    with stage.web(rows) as web:
        session = web.session()
        web.play(session, call("write", file_path="app.py", content="x = 1"), saying="Add app.py. Never push to main.")
        web.play(session, call("read", file_path="app.py"), bash("grep -n x app.py"), saying="What does it set?")
        until(lambda: not all(request.from_agent for request in stage.model.requests))  # DSH asks for a title.
    return list(stage.model.requests)


def prompt_bytes(request):
    parts = [request.body[part] for part in ("system", "tools", "messages")]
    return len(json.dumps(parts, ensure_ascii=False, separators=(",", ":")).encode())


def test_a_short_session_costs_no_model_call_and_few_tokens(stage):
    stage.install()
    stock = short_session(stage, [{"id": "reins", "disabled": True}])
    ours = short_session(stage, [])
    assert len(ours) == len(stock)
    steps = [[request for request in requests if request.from_agent] for requests in (stock, ours)]
    added = [prompt_bytes(with_us) - prompt_bytes(without) for without, with_us in zip(*steps, strict=True)]
    assert 0 < max(added) / BYTES_PER_TOKEN <= BUDGET_TOKENS
