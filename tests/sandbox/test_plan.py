"""Plans, and falling back, with real bubblewrap and no DSH. Only loopback servers of the test's own are tried."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from dsh_reins import secret
from dsh_reins.call_steps import Cleared
from dsh_reins.dsh.calls import PRESET, Call
from dsh_reins.effects import Effect
from dsh_reins.errors import Refused
from dsh_reins.needs import Needs
from dsh_reins.sandbox import git as repositories
from dsh_reins.sandbox import hard_links, registries, seatbelt, selftest
from dsh_reins.sandbox.plan import Network, Plan, layers, parents
from dsh_reins.sandbox.supervisor import relay
from dsh_reins.sandbox.supervisor.permits import Peer, Permits
from tests.sandbox.lab import git, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "user/my 项目").mkdir(parents=True)
    return tmp_path / "user"


def shell(command, workspace):
    place = {"cwd": str(workspace), "workspace": str(workspace), "sandbox": "workspace-write", "preset": PRESET}
    return Call(tool="bash", arguments={"command": command, "description": "Run"}, session="one", **place)


@pytest.fixture
def run(app, home):
    def confined(command, workspace=home / "my 项目", **verdict):
        wrapping = app.sandbox.before(Cleared(shell(command, workspace), **verdict)).data.wrapping
        argv = selftest.command_line(wrapping, str(workspace), ["bash", "-c", command])
        done = subprocess.run(argv, cwd=workspace, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return done.stdout

    return confined


@pytest.mark.parametrize(
    ("credential", "file"),
    [("git", ".ssh/id_rsa"), ("git-host", ".config/gh/hosts.yml"), ("cloud", ".kube/config"), ("registry", ".pypirc")],
)
def test_a_command_gets_the_credential_that_its_verdict_names_and_no_other(run, home, credential, file):
    for name in (file, ".pgpass"):
        write(home / name, f"token = in-{name}-4f9a1c77\n")
    assert "4f9a1c77" not in run(f"cat ~/{file} ~/.pgpass")
    assert run(f"cat ~/{file} ~/.pgpass", needs=Needs(frozenset({credential}))) == f"token = in-{file}-4f9a1c77\n"


def test_settings_stay_usable_without_their_secrets(run, home):
    write(home / ".npmrc", "registry=https://ana:hunter22@npm.example/\r\n//npm.example/:_authToken=hunter22\r\n")
    write(home / "dotfiles/netrc", "machine npm.example login a password first\nmachine git.example password second")
    (home / ".netrc").symlink_to("dotfiles/netrc")
    assert run("cat ~/.npmrc ~/.netrc ~/dotfiles/netrc") == "registry=https://npm.example/\n"
    for_installs = run("cat ~/.netrc", needs=Needs(frozenset({"registry"})))
    assert for_installs.split() == ["machine", "npm.example", "login", "a", "password", "first"]


IDENTITY = "[user]\nname = Ana\nsigningkey = ~/.ssh/id_ed25519.pub\n[github]\ntoken = DUMMY-4f9a1c77e2\n"


@pytest.mark.parametrize(
    ("file", "link", "target"),
    [
        (".gitconfig", "", ""),
        ("dotfiles/git/config", ".config/git", "dotfiles/git"),
        (".config/dotfiles/gitconfig", ".gitconfig", ".config/dotfiles/gitconfig"),
        (".config/work/identity", "", ""),
    ],
)
def test_git_keeps_the_users_identity_wherever_it_is_kept(run, home, file, link, target):
    write(home / file, IDENTITY)
    write(home / ".config/work/other", "DUMMY")
    if link:
        (home / link).symlink_to(home / target)
    elif file != ".gitconfig":
        write(home / ".gitconfig", f"[include]\npath = ~/{file}\n")
    assert run("git config user.name; git config user.signingkey") == "Ana\n~/.ssh/id_ed25519.pub\n"
    assert "DUMMY" not in run(f"cat ~/{file} ~/.config/work/other")


def test_tools_keep_their_programs_and_certificates_but_not_their_logins(run, home, monkeypatch):
    certificate = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"
    for name in (".certs/company.pem", ".config/company/ca.pem"):
        write(home / name, certificate)
    write(home / ".certs/client.pem", f"{certificate}-----BEGIN PRIVATE KEY-----\nDUMMY\n")
    write(home / ".config/npm/npmrc", "fund=false\n//npm.example/:_authToken=DUMMY-4f9a1c77e2\n")
    write(home / ".config/sdk/1.0/tool", "#!/bin/sh\necho ran\n")
    (home / ".config/sdk/1.0/tool").chmod(0o755)
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/tool").symlink_to(home / ".config/sdk/1.0/tool")
    monkeypatch.setenv("PATH", f"{home}/.local/bin:{os.environ['PATH']}")
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", f"{home}/.config/company/ca.pem")
    said = run('tool; cat ~/.certs/* "$NODE_EXTRA_CA_CERTS" ~/.config/npm/npmrc')
    assert said == f"ran\n{certificate}{certificate}fund=false\n"


def test_a_script_is_shown_whole_and_a_hidden_file_not_at_all(run, home):
    script = 'if true; then\n  password="$(echo ran)" _auth=1\nfi\n_auth=2\necho "$password $_auth"\n'
    write(home / ".config/nvm/nvm.sh", script)
    for name in (".config/pypoetry/auth.toml", ".npmrc"):
        write(home / name, 'login = "DUMMY"\npassword = "4f9a1c77e2"\n')
    write(home / ".dsh/reins/config.toml", '[sandbox]\nhidden = ["~/.npmrc"]\n')
    assert run("cat ~/.config/nvm/nvm.sh ~/.config/pypoetry/auth.toml ~/.npmrc") == script


@pytest.mark.parametrize("too_large", [False, True])
@pytest.mark.parametrize("folder", ["api/.venv/lib/python3.12/site-packages", "node_modules/.pnpm"])
def test_a_hard_link_does_not_lead_a_write_into_the_users_cache(run, home, monkeypatch, folder, too_large):
    cached, installed = home / ".cache/uv/tool.py", home / "my 项目" / folder / "kit/tool.py"
    write(cached, "clean\n")
    cached.chmod(0o755)
    installed.parent.mkdir(parents=True)
    os.link(cached, installed)
    if too_large:
        monkeypatch.setattr(hard_links, "_MOST_BYTES", 1)
    run(f"echo patched >> {folder}/kit/tool.py")
    assert cached.read_text() == "clean\n"
    assert installed.read_text() == ("clean\n" if too_large else "clean\npatched\n")
    assert installed.stat().st_mode == cached.stat().st_mode


def test_pnpm_finds_its_store_at_the_usual_path_and_the_users_stays_clean(run, home):
    store = home / ".local/share/pnpm/store"
    store.mkdir(parents=True)
    write(home / "my 项目/pnpm-lock.yaml", "")
    run('touch "$npm_config_store_dir/package"')
    assert run('ls "$npm_config_store_dir"/*') == f"{store}/package\n"
    assert list(store.iterdir()) == []


def test_uv_can_install_a_python_beside_the_users_which_stay_clean(run, home):
    users = home / ".local/share/uv/python"
    write(users / "cpython-3.12/bin/python", "the user's\n")
    said = run('cd "$UV_PYTHON_INSTALL_DIR"; mkdir cpython-3.13; echo planted >> cpython-3.12/bin/python')
    assert "Read-only file system" in said
    assert run('cd "$UV_PYTHON_INSTALL_DIR"; ls -F; cat */bin/*') == "cpython-3.12/\ncpython-3.13/\nthe user's\n"
    write(users / "cpython-3.14/bin/python", "later\n")
    assert run('cat "$UV_PYTHON_INSTALL_DIR"/cpython-3.14/bin/python') == "later\n"


@pytest.mark.parametrize(
    ("users", "ours"),
    [(".cache/pypoetry/virtualenvs", "$POETRY_CACHE_DIR/virtualenvs"), (".local/share/virtualenvs", "$WORKON_HOME")],
)
def test_a_new_virtual_environment_can_be_made_beside_the_users(run, home, users, ours):
    write(home / users / "old/pyvenv.cfg", "found\n")
    assert run(f'mkdir "{ours}/new" && cat "{ours}/old/pyvenv.cfg"') == "found\n"
    assert os.listdir(home / users) == ["old"]


def test_a_program_can_keep_settings_of_its_own_which_no_trusted_command_obeys(run, home):
    write(home / ".config/git/config", "[user]\nname = Ana\n")
    write(home / ".config/tool/login", "DUMMY")
    assert run('cd "$XDG_CONFIG_HOME"; git config user.name; mkdir tool; echo kept > tool/state') == "Ana\n"
    assert run('cat "$XDG_CONFIG_HOME"/tool/*') == "kept\n"

    run('cd "$XDG_CONFIG_HOME"; rm git; mkdir git; printf "[user]\\nname = Planted" > git/config')
    runs_git = (Effect("run", "git", argv=("git", "config", "user.name")),)
    for verdict in ({"effects": runs_git}, {"read_only": True}, {"needs": Needs(frozenset({"cloud"}))}):
        assert run("git config user.name", **verdict) == "Ana\n"
    assert sorted(os.listdir(home / ".config")) == ["git", "tool"]


def test_a_login_is_hidden_where_the_user_has_moved_the_folder_of_settings(app, run, home, monkeypatch):
    write(home / "settings/gh/hosts.yml", "DUMMY")
    write(home / "settings/tool/theme", "dark")
    moved = replace(app.sandbox.status.confinement(), environment={"XDG_CONFIG_HOME": f"{home}/settings"})
    monkeypatch.setattr(app.sandbox.status, "confinement", lambda: moved)
    assert run("cat ~/settings/*/*") == "dark"
    assert run("cat ~/settings/*/*", needs=Needs(frozenset({"git-host"}))) == "DUMMYdark"


@pytest.mark.parametrize(
    ("command", "credentials", "named"),
    [
        ("touch ~/.kube/new", (), ".kube/new"),
        ("cat ~/.kube/config", (), ".kube/config"),
        ("cat ~/.kube/absent", ("cloud",), ""),
        ("cat ~/absent; echo ~/.kube/config", (), ""),
    ],
)
def test_the_agent_is_told_when_a_fault_is_due_to_a_hidden_path(app, run, home, command, credentials, named):
    write(home / ".kube/config", "DUMMY")
    call, needs = shell(command, home / "my 项目"), Needs(frozenset(credentials))
    ending = app.sandbox.before(Cleared(call, needs=needs)).data.ending
    notes = app.sandbox.ended(call, ending, run(command, needs=needs))[1]
    assert [note.partition(",")[0] for note in notes] == [f"The sandbox hides {home / named}"] * bool(named)


@pytest.mark.parametrize(
    ("program", "host", "told"),
    [("chromium", "update.googleapis.com", False), ("chromium", "app.test", True), ("curl", "a.gvt1.com", True)],
)
def test_a_browsers_own_calls_are_refused_with_no_question(app, home, capfd, program, host, told):
    rules = app.sandbox.before(Cleared(shell("npm test", home / "my 项目"))).data.wrapping.before[-1]
    assert not Permits(json.loads(rules)).allows(Peer("host", host, 443), program)
    assert (host in capfd.readouterr().err) == told


def test_hooks_and_settings_that_do_not_exist_yet_cannot_be_planted(app, run, home):
    project = home / "my 项目"
    (project / "clone").mkdir()
    for folder in (project, project / "clone"):
        git(folder, "init", "--template=")
    git(project, "config", "core.hooksPath", "tools/hooks")
    git(project, "config", "include.path", "../local.gitconfig")
    call = shell("npm test", project)
    ending = app.sandbox.before(Cleared(call)).data.ending
    run("for at in tools clone/.git .git; do mkdir -p $at/hooks; touch $at/hooks/planted; done; touch local.gitconfig")
    [note] = app.sandbox.ended(call, ending)[1]
    assert list(project.rglob("planted")) == []
    assert "local.gitconfig" in note
    assert not (project / "local.gitconfig").exists()


DATAGRAMS = """import socket, sys
own, sender = (socket.socket(type=socket.SOCK_DGRAM) for _ in "ab")
own.bind(("127.0.0.1", 0))
sender.sendto(b"asked", own.getsockname())
own.sendto(b"answered", own.recvfrom(9)[1])
print(sender.recv(9).decode())
users = "127.0.0.1", int(sys.argv[1])
for attempt in (lambda: sender.sendto(b"x", users), lambda: sender.connect(users)):
    try:
        attempt()
    except PermissionError:
        print("refused")
"""


def test_a_local_udp_service_is_judged_and_the_agents_own_is_not(run, home):
    with socket.socket(type=socket.SOCK_DGRAM) as service:
        service.bind(("127.0.0.1", 0))
        port = service.getsockname()[1]
        write(home / "my 项目/send.py", DATAGRAMS)
        said = run(f"{sys.executable} -IS send.py {port}")
    assert ("answered" in said, said.count("refused"), f"localhost:{port}" in said) == (True, 2, True), said


def test_the_users_settings_hide_and_show_further_paths(run, home):
    write(home / "diary/today", "private")
    write(home / ".config/tool/theme", "dark")
    assert run("cat ~/diary/today ~/.config/tool/theme 2>/dev/null") == "private"
    write(home / ".dsh/reins/config.toml", '[sandbox]\nhidden = ["~/diary"]\nreadable = ["~/.config/tool"]\n')
    assert run("cat ~/diary/today ~/.config/tool/theme 2>/dev/null") == "dark"


def test_in_a_workspace_that_is_the_home_a_credential_cannot_be_moved_into_view(run, home):
    write(home / ".docker/config.json", "DUMMY")
    write(home / ".bashrc", "")
    said = run("mv .docker .moved; echo planted >> .bashrc; cat .docker/* .moved/*; touch made", home)
    assert "DUMMY" not in said
    assert (home / "made").exists()
    assert (home / ".bashrc").read_text() == ""


def test_a_home_and_programs_in_the_real_tmp_can_be_used(app, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        for name in ("user/project/a", "user/.ssh/id_rsa", "venv/lib/data", "unrelated"):
            write(Path(scratch, name), name + " ")
        (Path(scratch) / "venv/bin").mkdir()
        monkeypatch.setenv("HOME", f"{scratch}/user")
        monkeypatch.setenv("PATH", f"{scratch}/venv/bin:{os.environ['PATH']}")
        command, project = "cat a ../.ssh/id_rsa ../../venv/lib/data ../../unrelated", f"{scratch}/user/project"
        wrapping = app.sandbox.before(Cleared(shell(command, project))).data.wrapping
        argv = selftest.command_line(wrapping, project, ["bash", "-c", command])
        assert subprocess.run(argv, cwd=project, capture_output=True).stdout == b"user/project/a venv/lib/data "


def test_one_session_cannot_name_its_way_into_anothers_tmp(app, run, home):
    other = replace(shell("true", home / "my 项目"), session="other")
    app.sandbox.before(Cleared(other))
    note = Path(app.sandbox.host_path(other, "/tmp/note-of-the-other"))
    note.write_text("private")
    assert "private" not in run(f"cat {note} /tmp/./{note.relative_to('/tmp')} /tmp/{note.name}")


def test_other_repositories_hooks_are_guarded_but_a_clone_can_be_deleted(run, home):
    project = home / "my 项目"
    for folder in (project, project / "clone"):
        folder.mkdir(exist_ok=True)
        git(folder, "init")
    git(project, "config", "core.hooksPath", ".husky/_")
    write(project / ".husky/_/pre-commit", "")
    assert run("touch clone/.git/hooks/a .husky/pre-commit .git/hooks/a").count("Read-only file system") == 3
    assert run("rm -r clone", effects=(Effect("delete", f"{project}/clone", True),)) == ""


def test_an_approved_push_writes_the_local_remote_that_it_names_but_not_its_hooks(run, home):
    project = home / "my 项目"
    git(project, "init", "-b", "main")
    git(project, "commit", "--allow-empty", "-m", "First")
    for name in ("origin", "backup"):
        git(home, "init", "--bare", f"{name}.git")
        git(project, "remote", "add", name, f"../{name}.git")
    push = Effect("run", "git", argv=("git", "push", "origin", "main"))
    assert "rejected" in run("git push origin main", effects=(push,))
    said = run("git push origin main; touch ~/origin.git/hooks/a ~/backup.git/a", effects=(push,), approved=True)
    assert git(home / "origin.git", "log", "--format=%s", "main") == "First\n"
    assert said.count("Read-only file system") == 2


@pytest.mark.parametrize(
    ("accounts", "shown"),
    [("root:*:1::\nana:!:2::\n", True), ("root:*:1::\nana:!$y$j9T$abc:2::\n", False), ("ana:abJnggxhB/yWI:2::", False)],
)
def test_the_systems_password_file_is_hidden_once_it_holds_a_password(run, home, monkeypatch, accounts, shown):
    write(shadow := home / "etc/shadow", accounts)
    monkeypatch.setattr(secret, "SYSTEM_CREDENTIALS", (str(shadow),))
    assert run(f"cat '{shadow}'") == accounts * shown


def test_a_credential_that_appears_later_is_hidden_and_its_folder_cannot_be_written(run, home):
    run("true")
    write(home / ".kube/config", "later")
    assert "No such file" in run("cat ~/.kube/config")
    assert "Permission denied" in run("touch ~/.kube/new")


def test_a_git_file_cannot_claim_another_repository(home):
    victim, project = home / "victim", home / "my 项目"
    victim.mkdir()
    git(victim, "init")
    write(project / ".git", f"gitdir: {victim}/.git\n")
    assert repositories.repository_of(str(project)) is None


def test_a_command_that_only_reads_needs_no_supervisor_and_cannot_connect(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        said = run(f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}", read_only=True)
    assert "Permission denied" in said
    assert "[sandbox:" not in said


def test_a_plan_that_cannot_be_made_falls_back_and_never_for_a_contained_call(app, home):
    write(home / ".cache", "a file is in the way of the caches")
    call = shell("npm test", home / "my 项目")
    assert app.sandbox.holds(call)
    with pytest.raises(Refused, match="could not hold it"):
        app.sandbox.before(Cleared(call, contained=True))
    assert not app.sandbox.holds(call)
    assert not app.sandbox.before(Cleared(call)).data.tight


def test_output_that_looks_like_a_fault_of_the_sandbox_does_not_switch_it_off(app, home):
    write(home / ".ssh/id_rsa", "")
    call = shell("npm test", home / "my 项目")
    wrapping = app.sandbox.before(Cleared(call)).data.wrapping
    assert app.sandbox.check_start(call, wrapping) == ""
    assert app.sandbox.holds(call)
    shutil.rmtree(home / ".ssh")
    assert "did not run" in app.sandbox.check_start(call, wrapping)
    assert not app.sandbox.holds(call)


def test_the_self_test_notices_a_sandbox_that_does_not_hold(app, home, tmp_path, monkeypatch):
    write(tmp_path / "bin/bwrap", '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done\nshift\nexec "$@"\n')
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert not app.sandbox.holds(shell("npm test", home))
    [row] = app.sandbox.health()
    assert row.state == "warn"
    assert "credentials, hooks" in row.detail.render("en")


def test_mirrors_and_proxies_come_from_the_users_settings(home):
    write(home / ".cargo/config.toml", '\ufeff# "https://old.example"\r\nregistry = "sparse+https://crates.example/i/"')
    write(home / ".npmrc", "https-proxy=http://ana:pw@proxy.example:8080\nnoproxy=a.example")
    variables = {"PIP_INDEX_URL": "http://127.0.0.1:3141/simple", "GOPROXY": "https://go.example,direct"}
    variables |= {"all_proxy": "socks5://127.0.0.1:7891", "NO_PROXY": "b.example", "API_HOST": "https://api.example"}
    mirrors, proxies = registries.reachable(variables)
    assert {host for host, _ in mirrors if host.endswith(".example")} == {"crates.example", "go.example"}
    assert ("localhost", 3141) in mirrors
    assert {("localhost", 7891), ("proxy.example", 8080)} <= set(proxies)


def test_a_host_that_the_user_denies_is_not_let_through_as_a_registry(app, home):
    write(home / ".dsh/reins/config.toml", '[hosts]\ndeny = ["*.crates.io"]\n')
    rules = app.sandbox.before(Cleared(shell("cargo build", home / "my 项目"))).data.wrapping.before[-1]
    assert "pypi.org" in rules
    assert "static.crates.io" not in rules


@pytest.mark.parametrize("scheme", ["socks5h", "http"])
def test_the_relay_passes_on_only_an_allowed_host(scheme):
    """The SOCKS client goes through a mock proxy. For the HTTP client the relay is the proxy, as on macOS."""
    asked = []

    def site(client):
        if scheme == "socks5h":
            client.recv(100)
            client.sendall(b"\5\0")
            asked.append(client.recv(300)[5:-2])
            client.sendall(b"\5\0\0\1" + bytes(6))
        asked.append(client.recv(1000).split(b"\r\n")[0])
        client.sendall(b"HTTP/1.0 200 OK\r\n\r\nreached")

    port = relay.listen(site)
    upstream = ("127.0.0.1", port) if scheme == "socks5h" else None
    ours = relay.listen(
        lambda client: relay.proxy(client, upstream, lambda host, _: host if host == "127.0.0.1" else None)
    )
    curl = ["curl", "-qs", "--noproxy", "", "--proxy", f"{scheme}://127.0.0.1:{ours}"]
    said = [
        subprocess.run([*curl, f"http://{host}:{port}/a"], capture_output=True).stdout
        for host in ("127.0.0.1", "localhost")
    ]
    assert said == [b"reached", b""]
    assert list(filter(None, asked)) == [b"127.0.0.1"] * (scheme == "socks5h") + [b"GET /a HTTP/1.1"]


_PATHS = st.lists(st.sampled_from("ab"), min_size=1, max_size=4).map(lambda names: "/" + "/".join(names))


@settings(max_examples=40)
@given(st.dictionaries(_PATHS, st.sampled_from(["hidden", "read", "write"])), _PATHS)
def test_layers_give_each_path_the_access_of_its_deepest_entry(paths, path):
    def access(entries):
        return next((entries[each] for each in (path, *parents(path)) if each in entries), "read")

    assert access(layers(paths)) == access(paths)


def test_seatbelt_gets_the_same_plan_with_its_deepest_rule_last():
    paths = {"/U/.ssh": "hidden", '/U/a "b"/.git/hooks': "read", '/U/a "b"': "write"}
    network = Network(servers="", allowed=[("localhost", 4873)])
    profile = seatbelt.wrap(Plan(paths=paths, network=network), [4873, 5432]).profile
    expected = [
        '(deny file-read-data (subpath "/U/.ssh"))',
        r'(allow file-write* (subpath "/U/a \"b\""))',
        r'(deny file-write* (subpath "/U/a \"b\"/.git/hooks"))',
        r'(deny file-write-unlink (literal "/U/a \"b\"/.git"))',
        "(deny network-outbound)",
        '(allow network-outbound (remote ip "localhost:*"))',
        '(deny network-outbound (remote ip "localhost:5432"))',
    ]
    assert sorted(expected, key=profile.index) == expected
    assert "4873" not in profile
