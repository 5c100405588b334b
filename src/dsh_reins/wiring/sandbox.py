"""Builds the sandbox."""

from dsh_reins.app import App
from dsh_reins.dsh.calls import Call, Decision
from dsh_reins.review.settings import HostSettings
from dsh_reins.sandbox.service import Sandbox, SandboxNeeds
from dsh_reins.sandbox.settings import SandboxSettings
from dsh_reins.sandbox.supervisor.permits import Peer


def build(app: App) -> Sandbox:
    def judge(call: Call, peer: Peer, program: str) -> Decision:
        return app.connections.judge(call, peer.name, peer.port, local=peer.kind != "host", program=program)

    def listeners(session: str, port: int | None) -> dict[int, bool]:
        chain = app.lineage.chain(session)
        found: dict[int, bool] = {}
        for listener in app.ports.view(port=port, fresh=port is not None).listeners:
            is_own = listener.origin.level == "verified" and listener.origin.top_session in chain
            found[listener.port] = is_own and found.get(listener.port, True)
        return found

    needs = SandboxNeeds(
        settings=lambda: app.config.section("sandbox", SandboxSettings),
        denied_hosts=lambda: app.config.section("hosts", HostSettings).deny,
        language=app.language_of,
        protected_paths=lambda session, workspace: app.rules.protected_paths(session, workspace),
        judge=judge,
        listeners=listeners,
    )
    return Sandbox(app.home, app.store, app.lineage, app.link if app.in_dsh else None, needs)
