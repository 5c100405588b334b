import json

import pytest

from dsh_reins.errors import BadInput
from dsh_reins.plugins.drift import inputs
from dsh_reins.plugins.drift.contract import FORMAT, Contract, Method

PLAIN = {"method": "a/b", "args": {"路径": 1}}
SENT = {"type": "client-request", "rpcId": "1", "method": "a/b", "payload": {"args": {"路径": 1}}}
LINES = "\r\n\r\n".join(json.dumps(each, ensure_ascii=False) for each in (PLAIN, SENT))


@pytest.mark.parametrize(
    "data",
    [LINES.encode(), LINES.encode("utf-8-sig"), LINES.encode("utf-16"), json.dumps([PLAIN, SENT], indent=2).encode()],
)
def test_requests_as_users_save_them(tmp_path, data):
    (tmp_path / "请求 1").write_bytes(data)
    assert inputs.read(str(tmp_path / "请求 1")) == [("a/b", {"路径": 1})] * 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "holds no request"),
        (LINES + "\n{oops}", "4"),
        (LINES + '\n{"method": "a/b", "arguments": {}}', "Entry 3"),
        ("[" * 200 + "]" * 200, "nested more than 100"),
        ("[" * 200_000, "nested more than 100"),
        (" " * (inputs.MAX_BYTES + 1), "larger than 16 MiB"),
        (json.dumps({"format": FORMAT, "version": 2}), "has format 2"),
        (json.dumps({"format": FORMAT, "version": 1, "dsh": "1", "methods": []}), r"\$.methods"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named(tmp_path, text, said):
    (tmp_path / "in").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=said):
        inputs.read(str(tmp_path / "in"))


def test_saving_replaces_a_contract_and_nothing_else(tmp_path):
    contract, path = Contract(FORMAT, 1, "1", {"a/b": Method({})}), tmp_path / "out"
    for _ in range(2):
        inputs.save(contract, path)
    assert inputs.read(str(path)) == contract
    path.write_text(LINES, encoding="utf-8")
    with pytest.raises(BadInput, match="not a saved contract"):
        inputs.save(contract, path)
    assert len(inputs.read(str(path))) == 2
