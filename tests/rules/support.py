"""Session logs as DSH writes them, without DSH."""

import json

from dsh_reins.dsh.logs import zstd


def write_log(home, session, messages, cwd="/work/shop", **header):
    """A message is text, or (text, id), or (text, id, the kind of its source)."""
    lines = [{"type": "session", "version": 4, "id": session, "cwd": cwd, **header}]
    for seq, message in enumerate(messages):
        text, name, kind = (*((message, f"{session}-{seq}") if isinstance(message, str) else message), "user")[:3]
        data = {"id": name, "role": "user", "content": [{"type": "text", "text": text}], "source": {"kind": kind}}
        lines.append({"type": "user/message", "seq": seq, "time": 1000 + seq, "data": data})
    folder = home.sessions / "--shop--" / session
    folder.mkdir(parents=True, exist_ok=True)
    frames = (zstd.compress(json.dumps(line).encode() + b"\n") for line in lines)
    (folder / "session.v4.jsonl.zstd").write_bytes(b"".join(frames))
    return session
