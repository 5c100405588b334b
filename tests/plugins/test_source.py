"""From a SPEC to a package's bytes."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from dsh_reins.errors import BadInput, Refused
from dsh_reins.plugins import manifest
from dsh_reins.plugins.source import pack, pnpm
from dsh_reins.plugins.source.candidate import Sources
from dsh_reins.plugins.source.pnpm import FetchFailed, Fetching
from tests.plugins import support
from tests.plugins.support import contents, plugin, without_node

BUILD = "setTimeout(() => require('node:fs').writeFileSync(process.argv[2], ''), 50)"


@pytest.fixture
def sources(app, tmp_path, monkeypatch):
    """On a machine with no Node and no pnpm."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (tmp_path / "scratch").mkdir()
    return Sources(tmp_path / "scratch", app.home, app.home.profile("web"), lambda step: None, Fetching())


def got(sources, spec):
    candidate = sources.get(str(spec), installed_first=False)
    sources.complete(candidate)
    return candidate


def test_a_folder_and_its_tarball_give_the_same_bytes(sources, tmp_path):
    extras = [
        (".env", "KEY=1"),
        (".env.production", "KEY=2"),
        (".git/HEAD", ""),
        ("node_modules/dev/x.js", ""),
        ("词 典/a.txt", "字"),
    ]
    candidate = got(sources, plugin(tmp_path / "我的 插件", "p", files=extras))
    assert sorted(contents(candidate.folder)) == ["cordis.patch.yml", "index.js", "package.json", "词 典/a.txt"]
    pack.from_tarball(sources.pack(candidate), tmp_path / "again")
    assert contents(tmp_path / "again") == contents(candidate.folder)


def test_a_folder_is_cut_to_its_files_list(sources, tmp_path):
    folder = plugin(tmp_path, "p", files=[("lib/a.js", ""), ("lib/a.map", ""), ("notes.md", "")])
    about = json.loads((folder / "package.json").read_text())
    (folder / "package.json").write_text(json.dumps(about | {"files": ["./lib/", "*.{js,yml}", "!**/*.map"]}))
    assert sorted(contents(got(sources, folder).folder)) == ["cordis.patch.yml", "index.js", "lib/a.js", "package.json"]


@pytest.mark.parametrize(
    ("code", "kind"), [("export function apply() {}", "module"), ("exports.apply = f", "commonjs")]
)
def test_one_module_becomes_a_bundle(sources, tmp_path, code, kind):
    (tmp_path / "My Tool.js").write_text(code)
    candidate = got(sources, tmp_path / "My Tool.js")
    fault, [row] = manifest.inspect(candidate.folder)
    assert (fault, row.name, candidate.manifest["type"]) == (None, "local-my-tool", kind)


def test_a_dependency_on_its_own_folder_needs_no_pnpm(sources, tmp_path):
    folder = plugin(tmp_path, "p", dependencies={"helper": "file:./vendor/helper"})
    plugin(folder / "vendor", "helper")
    assert "node_modules/helper/index.js" in contents(got(sources, folder).folder)


def test_a_tarball_cannot_write_outside_its_folder(sources, tmp_path):
    with tarfile.open(tmp_path / "p.tgz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("package/../../../out"), io.BytesIO())
    with pytest.raises(BadInput, match="not a usable tarball"):
        got(sources, tmp_path / "p.tgz")


@pytest.mark.parametrize("spec", ["./absent", "absent.tgz", "--global", "a b", "a&b", ""])
def test_a_spec_that_is_nothing_is_bad_input(sources, spec):
    with pytest.raises(BadInput, match="neither a file"):
        got(sources, spec)


@pytest.mark.parametrize(
    "spec",
    [
        *(
            "github:o/r#main&path:/packages/x",
            "owner/repo",
            "owner/repo.js#v2",
            "git+https://h.example/r.git#semver:^1.0.0",
        ),
        *("name@>=1.0.0", "@scope/name@>=1 <2 || 3.x", "git@h.example:o/r.git", "https://h.example/p.tgz?a=1&b=2"),
    ],
)
def test_every_kind_of_spec_reaches_pnpm_as_it_was_typed(sources, spec, monkeypatch):
    def fetch(asked, *_):
        raise Refused("plugins.fetch_failed", error=asked == spec)

    monkeypatch.setattr("dsh_reins.plugins.source.pnpm.fetch", fetch)
    with pytest.raises(Refused, match="True"):
        got(sources, spec)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shebang script")
def test_the_users_pnpm_is_preferred_and_gets_no_scripts_and_no_key(sources, tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "real")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/pnpm").write_text(
        f"#!{sys.executable}\nimport os, sys\nprint(os.environ.get('DEEPSEEK_API_KEY'), sys.argv[-3:]); sys.exit(1)"
    )
    (tmp_path / "bin/pnpm").chmod(0o755)
    with pytest.raises(Refused, match=r"None \['--ignore-scripts', '--', 'some-plugin@2'\]"):
        got(sources, "some-plugin@2")


def test_a_pnpm_with_the_wrong_hash_is_not_run(sources, tmp_path, monkeypatch):
    class Mirror(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return __file__

    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{server.server_port}")
        with pytest.raises(Refused, match="not sha512-"):
            got(sources, "some-plugin")


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("git"), reason="needs git and a shell")
@pytest.mark.parametrize("script", ["prepare", "postinstall"])
@pytest.mark.slow
def test_a_checkout_or_a_folder_is_built_only_after_a_yes_to_that_very_source(
    app, tmp_path, monkeypatch, pinned_pnpm, script
):
    profile, scripts = support.profile(app.home), {script: "pnpm run build", "build": "node build.cjs built.js"}
    spec = folder = plugin(tmp_path, "p", scripts=scripts, files=[("build.cjs", BUILD)])
    if script == "prepare":
        for words in ("init", "add .", "-c user.name=t -c user.email=t@example.com commit -m first"):
            subprocess.run(["git", *words.split()], cwd=folder, check=True, capture_output=True)
        spec = f"git+{folder.as_uri()}"
    monkeypatch.setenv("PATH", without_node(tmp_path / "bin"))

    def fetched(*approved):
        (profile / "pnpm-workspace.yaml").write_text(json.dumps({"allowBuilds": dict.fromkeys(approved, True)}))
        scratch = Path(tempfile.mkdtemp(dir=tmp_path))
        return contents(got(Sources(scratch, app.home, profile, lambda step: None, Fetching("approved")), spec).folder)

    with pytest.raises(FetchFailed, match=r"Ignored build scripts: p@(git|file)") as asked:
        fetched("p", "p@1.0.0")
    assert "built.js" in fetched(asked.value.output.partition(": ")[2])


@pytest.mark.parametrize(
    ("source", "asked"),
    [
        ("git+https://me:se@cret@git.example/p.git#1", "git+https://git.example/p.git#1"),
        ("git+https://secret@git.example/p.git#1", "git+https://git.example/p.git#1"),
        ("https://git.example/p.tgz?key=secret", "https://git.example/p.tgz"),
        ("git+ssh://git@git.example/p.git#1", "git+ssh://git@git.example/p.git#1"),
    ],
)
def test_the_question_about_a_packages_scripts_holds_no_login(tmp_path, source, asked):
    plugin(tmp_path / "node_modules", "p", scripts={"postinstall": "true"})
    (tmp_path / "pnpm-lock.yaml").write_text(json.dumps({"packages": {f"p@{source}": {}}}))
    with pytest.raises(FetchFailed) as question:
        pnpm._script_answers(tmp_path, tmp_path)
    assert question.value.output == f"Ignored build scripts: p@{asked}"


def test_dependencies_are_fetched_with_no_node_and_no_script_runs(sources, tmp_path, pinned_pnpm):
    pack.to_tarball(plugin(tmp_path, "helper"), tmp_path / "helper.tgz")
    needs = {"helper": f"file:{(tmp_path / 'helper.tgz').as_posix()}"}
    folder = plugin(tmp_path, "p", dependencies=needs, scripts={"postinstall": "echo > ran"})
    files = contents(got(sources, folder).folder)
    assert "node_modules/helper/index.js" in files and "ran" not in files
