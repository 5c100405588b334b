"""The tools other than the shells."""

import sys

import pytest

from dsh_reins.dsh.calls import Call

OPEN = "danger-full-access"


@pytest.mark.parametrize(
    ("tool", "arguments", "verdict", "rule"),
    [
        ("read", {"file_path": "src/[id].tsx"}, "allow", "read-only"),
        ("read", {"file_path": "~/notes.txt"}, "allow", "read-only"),
        ("read", {"file_path": ".env"}, "review", "secret"),
        ("read_image", {"file_path": "~/.dsh/.credentials.yaml"}, "review", "dsh-access"),
        ("read", {"file_path": 3}, "review", "bad-arguments"),
        ("read", None, "review", "bad-arguments"),
        ("bash", {"command": ["ls"]}, "review", "bad-arguments"),
        ("write", {"file_path": "文档/a b.md", "content": "rm -rf /"}, "allow", "workspace-write"),
        ("write", {"file_path": "../shop-old/a"}, "review", "outside"),
        ("write", {"file_path": "a\0b"}, "review", "bad-arguments"),
        ("edit", {"file_path": ".git/config"}, "review", "plants"),
        ("edit", {"file_path": "~/.dsh/profiles/web/package.json"}, "review", "dsh-settings"),
        ("edit", {"file_path": "~/.dsh/reins/config.toml", "sandbox_permissions": OPEN}, "deny", "changes-reins"),
        ("str_replace_editor", {"command": "view", "path": "a"}, "allow", "read-only"),
        ("str_replace_editor", {"command": "create", "path": "../a"}, "review", "outside"),
        ("glob", {"pattern": "**/*.py"}, "allow", "read-only"),
        ("glob", {"pattern": "*.py", "path": "~"}, "deny", "wide-search"),
        ("glob", {"pattern": "*" * 5000, "path": "~"}, "deny", "wide-search"),
        ("glob", {"pattern": "../**/*.py"}, "deny", "wide-search"),
        ("grep", {"pattern": "/", "path": "src", "include": "*.{ts,tsx}"}, "allow", "read-only"),
        ("grep", {"pattern": "x", "path": "/"}, "deny", "wide-search"),
        ("grep", {"pattern": "x", "include": "{a,.env}"}, "review", "secret"),
        ("bash", {"command": "rg x", "workdir": ".."}, "deny", "wide-search"),
        ("bash", {"command": "npm test", "sandbox_permissions": OPEN}, "review", "project-code"),
        ("web_fetch", {"url": "https://docs.python.org/3/"}, "allow", "query"),
        ("web_fetch", {"url": "http://192.0.2.1/"}, "review", "network"),
        ("web_fetch", {"url": "https://example.com/?token=abcdef123456"}, "review", "secret"),
        ("web_search", {"queries": ["msgspec struct"]}, "allow", "query"),
        ("run_code", {"code": "return await tools.read({file_path: 'a.txt'})"}, "allow", "project"),
        ("run_code", {"code": "(await import('node:fs')).rmSync('a')"}, "review", "screened-code"),
        ("run_code", {"code": "return 1", "sandbox_permissions": OPEN}, "review", "project-code"),
        ("workflow", {"script": "return agent('Remove dead code from the fetch process')"}, "allow", "session-tool"),
        ("workflow", {"script": "agent.constructor('return process')()"}, "review", "not-understood"),
        ("schedule_create", {"prompt": "x"}, "review", "schedule"),
        ("plugin_manager", {"action": "list_bundles"}, "allow", "session-tool"),
        ("plugin_manager", {"action": "install_bundle", "target": "other"}, "review", "dsh-settings"),
        ("plugin_manager", {"action": "remove_bundle", "target": "dsh-reins"}, "deny", "changes-reins"),
        ("plugin_manager", {"action": "set_plugin", "target": "reins", "enabled": False}, "deny", "changes-reins"),
        ("mcp__db__get_rows", {}, "review", "mcp-tool"),
        ("mcp__fs__write_file", {"path": "~/.dsh/reins/config.toml"}, "deny", "changes-reins"),
        ("brand_new", {}, "review", "unknown-tool"),
        ("subagent", {"prompt": "x"}, "allow", "session-tool"),
        ("handoff", {}, "allow", "session-tool"),
        ("history", {}, "allow", "read-only"),
        ("port_list", {}, "allow", "read-only"),
    ],
)
def test_tool(project, tool, arguments, verdict, rule):
    found = project.call(tool, arguments)
    assert (found.verdict, found.rule) == (verdict, rule)
    assert found.read_only == (rule == "read-only")
    assert found.user_only == rule.startswith("dsh-")


@pytest.mark.parametrize("extra", [{"run_in_background": True}, {"sandbox_permissions": OPEN}])
def test_a_read_that_outlives_the_call_or_the_sandbox_is_not_read_only(project, extra):
    found = project.call("bash", {"command": "ls", **extra})
    assert (found.verdict, found.read_only) == ("allow", False)


def test_a_call_with_no_workspace_may_write_nowhere(project):
    assert project.app.policy.assess(Call(tool="write", arguments={"file_path": "a"})).verdict == "review"


@pytest.mark.skipif(sys.platform == "win32", reason="types bash")
class TestLastingShells:
    @pytest.fixture
    def send(self, project):
        project.call("terminal_open", {"type": "shell"})
        return lambda text, **more: project.call("terminal_send", {"sessionId": "pty-1", "text": text, **more})

    def test_a_terminal_keeps_its_folder(self, send):
        assert [send(text).verdict for text in ("rg x", "cd ~", "rg x", "cd shop", "rg x")] == [
            *("allow", "allow", "deny", "allow", "allow")
        ]

    def test_a_command_typed_in_pieces_is_read_whole(self, send):
        assert send("rm -rf ", submit=False).rule == "terminal"
        assert send("~/photos").rule == "destroys-outside"

    def test_line_editing_is_not_understood(self, send):
        assert send("echo \x15git push").rule == "terminal"
        assert send("\x03").verdict == "allow"

    def test_after_ssh_the_input_is_no_longer_ours_to_judge(self, send):
        send("ssh host")
        assert send("rm -rf build").verdict == "review"

    def test_a_terminal_that_we_did_not_see_open_could_be_anywhere(self, project):
        assert project.call("terminal_send", {"sessionId": "pty-9", "text": "touch a"}).rule == "unknown-path"

    def test_the_minimal_presets_bash_keeps_its_folder(self, project):
        project.call("bash", {"command": "cd ~"})
        assert project.call("bash", {"command": "rm -rf photos"}).hard
        assert not project.bash("rm -rf photos").hard
