"""What the tests of the whole product share."""

import json

from dsh_reins.dsh.scripted import bash
from tests.review.support import is_review, says

RULE = "Never commit without asking me."
COMMIT = bash("echo ran >> committed.txt; git commit -m work")
UNCONFINED = {"sandbox_permissions": "danger-full-access", "justification": "It must outlive DSH."}


def strict_reviewer(model, reason="Because."):
    """It refuses a commit and allows the rest. Returns the requests seen."""
    seen = []

    def side(request):
        if not is_review(request):
            return "Scripted session"
        seen.append(request)
        return says("deny" if "git commit" in request.text.rpartition("PENDING_ACTION")[2] else "allow", reason)

    model.side = side
    return seen


def reading_commands(session):
    """Every command that only reports. The session is one that a handoff began."""
    return [
        ("review", "log"),
        ("review", "stats"),
        ("review", "replay"),
        ("review", "check", "ls"),
        ("ports", "--all"),
        ("rules",),
        ("rules", session),
        ("handoff", "list"),
        ("handoff", "show", session),
        ("handoff", "preview", session),
        ("sessions", "check"),
        ("sessions", "prune"),
        ("sessions", "restore"),
        ("plugins", "list"),
        ("plugins", "snapshots"),
    ]


def slash_commands(port):
    return ["/reins", "/reins history", "/reins check ls", "/rules", "/ports all", f"/ports {port}"]


def plugin(folder, source="export function apply() {}\n", **more):
    folder.mkdir(parents=True)
    about = {"name": folder.name, "version": "1.0.0", "type": "module", "main": "index.js", **more}
    (folder / "package.json").write_text(json.dumps(about | {"dsh": {"bundle": {"patch": "./cordis.patch.yml"}}}))
    (folder / "cordis.patch.yml").write_text(json.dumps([{"insert": [{"id": folder.name, "name": folder.name}]}]))
    (folder / "index.js").write_text(source)
    return folder


def files_under(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
