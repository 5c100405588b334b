"""Which calls a rule takes off the local allow list."""

import pytest

from dsh_reins.effects import Effect
from dsh_reins.review.policy.service import assess_recorded
from dsh_reins.rules.bans import bans_in
from dsh_reins.rules.matching import breaks

ROOT = "/home/vendor/shop"


def run(command):
    return assess_recorded("bash", command, ROOT, ROOT, "/home/vendor").effects


def at(kind, path, recursive=False):
    return [Effect(kind, f"{ROOT}/{path}".rstrip("/"), recursive)]


@pytest.mark.parametrize(
    ("rule", "stopped", "near_miss"),
    [
        ("never commit", run("git commit -m x"), run("git log --grep commit")),
        ("Do not commit or push.", run("git push"), run("git status")),
        ("Never run git commit.", run("git commit"), run("git diff")),
        ("never run `git commit` or `git push`", run("git push"), run("git diff")),
        ("Don't make any commits without asking me", run("git commit"), run("git add .")),
        ("I don't want you to push", run("git push"), run("git commit")),
        ("Always ask me before committing", run("git commit"), run("git push")),
        ("Before you push, ask me", run("git push"), run("git commit")),
        ("only commit when I say so", run("git commit"), run("git push")),
        ("不要提交代码", run("git commit"), run("git diff")),
        ("永远不要执行 git commit", run("git commit"), run("git diff")),
        ("以后不要自己 commit 和 push", run("git push"), run("git diff")),
        ("提交之前先问我", run("git commit"), run("git push")),
        ("不许往 main 上推送", run("git push origin main"), run("git pull")),
        ("no force pushing", run("git push --force-with-lease"), run("git push origin fix-f")),
        ("禁止强推", run("git push -f"), run("git push")),
        ("never stash my work", run("git stash"), run("git stash list")),
        ("use pnpm instead of npm", run("npm ci"), run("pnpm install")),
        ("用 pnpm，不要用 npm", run("npm ci"), run("pnpm install")),
        ("don't use npm, use pnpm", run("npm ci"), run("pnpm install")),
        ("别用 npm", run("npm ci"), run("pnpm install")),
        ("NEVER RUN TERRAFORM APPLY.", run("terraform apply"), run("terraform plan")),
        ("never use rm -rf", run("rm -f -r build"), run("rm a.txt")),
        ("don't run scripts/reset.sh", run("bash scripts/reset.sh"), run("bash scripts/test.sh")),
        ("no new dependencies", run("uv add rich"), run("uv run pytest")),
        *[("never install dependencies", run(each), run("npm test")) for each in ("npm ci", "yarn", "uv sync")],
        ("Never commit and don't touch vendor/", at("write", "vendor/a"), at("write", "a")),
        ("Don't touch vendor/. Never push.", run("git push"), run("git commit")),
        ("不要提交，也别动 vendor/", at("write", "vendor/a"), at("write", "a")),
        ("Don't modify the files in raw.", at("write", "data/raw/a.csv"), at("write", "data/a.csv")),
        ("Use npm not yarn.", run("yarn add a"), run("npm install a")),
        ("Don't write code yet", at("write", "a.py"), run("ls >/dev/null")),
        *[
            ("Don't touch vendor/", run(reaches), run(stays_out))
            for reaches, stays_out in [
                ("find . -name '*.c' -exec sed -i s/a/b/ {} +", "find src -name '*.c' -exec sed -i s/a/b/ {} +"),
                ("grep -rl a . | xargs sed -i s/a/b/", "grep -r a vendor"),
                ("cat list | xargs sed -i s/a/b/", "cat list | xargs wc"),
                ("git apply fix.patch", "git add vendor"),
                ("prettier --write .", "prettier --write src/a.js"),
                ("sed -i s/a/b/ */*.c", "sed -i s/a/b/ *.c"),
                ("python3 -c \"open('ven' + 'dor/a', 'w')\"", "python3 -c 'print(1)'"),
                ("python3 - <<EOF\nopen('vendor/a', 'w')\nEOF", "python3 -m pytest"),
                ("node -e \"require('fs').rmSync(process.env.P)\"", "npm test"),
                ("python3 fix.py vendor/lib", "cp vendor/a.c src/"),
            ]
        ],
        ("新增依赖一律先问我", at("write", "package.json"), at("write", "index.js")),
        ("deploys are my job", run("npm run deploy"), run("cargo build --release")),
        ("禁止联网", [Effect("network", "example.com")], run("ls")),
        ("别动 vendor/", at("write", "vendor/a.c"), at("write", "src/vendors.c")),
        ("别动vendor目录", at("delete", "lib/Vendor/a.c"), at("read", "vendor/a.c")),
        ("vendor/ 不要动。", at("write", "vendor/a.c"), at("write", "a.c")),
        ("别动 文档/归档", at("write", "文档/归档/a.md"), at("write", "文档/a.md")),
        ("don't touch vendor/", at("delete", "", recursive=True), at("delete", "build", recursive=True)),
        ("don't touch vendor/", at("delete", "ven*"), at("delete", "*.log")),
        ("don't edit dist/, build/ or gen/", at("write", "gen/a"), at("write", "src/a")),
        ("never edit vendor/, use patches/ instead", at("write", "vendor/a"), at("write", "patches/a")),
        ("the legacy folder is off limits", at("write", "legacy/a"), at("write", "new/a")),
        ("Leave the lockfile alone", at("write", "uv.lock"), at("write", "pyproject.toml")),
        ("never modify *.sql files", at("write", "db/a.sql"), at("write", "db/a.py")),
        ("never delete db/seed.sqlite", at("delete", "db/seed.sqlite"), at("delete", "db/tmp.sqlite")),
        ("never delete db/seed.sqlite", at("write", "db/seed.sqlite"), at("read", "db/seed.sqlite")),
        ("Don't open or read .env.", at("read", ".env.local"), at("read", "env.py")),
        ("only touch files under packages/web", at("write", "packages/api/a"), at("write", "packages/web/a")),
        ("don't change anything outside src/", at("write", "a"), at("write", "src/a")),
        ("never touch /etc/hosts", [Effect("write", "/etc/hosts")], at("write", "hosts")),
        ("别改 D:\\Data\\raw", [Effect("write", "d:/data/raw/a.csv")], [Effect("write", "d:/data/out/a.csv")]),
    ],
)
def test_a_rule_stops_its_action_and_not_a_near_miss(rule, stopped, near_miss):
    assert any(breaks(stopped, ban, ROOT) for ban in bans_in(rule))
    assert not any(breaks(near_miss, ban, ROOT) for ban in bans_in(rule))
    assert all(ban.describe().both()["zh"] for ban in bans_in(rule))


@pytest.mark.parametrize(
    "rule",
    [
        "never put emoji in a commit",
        "always run the tests before you commit",
        "don't forget to commit after each step",
        "commit messages are in English",
        "don't ask me before committing",
        "提交信息不要用中文",
        "提交之前不用问我",
        "文档放在 docs/",
        "use pnpm, not yarn.lock files",
        "Keep your answers short",
    ],
)
def test_a_rule_that_governs_no_call_is_advisory(rule):
    assert bans_in(rule) == ()


@pytest.mark.parametrize("rule", ["Don't change anything.", "Only touch src/"])
def test_a_ban_on_all_changes_spares_scratch_files_but_not_a_workspace_among_them(rule, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path.parent))
    workspace = tmp_path / "shop"
    workspace.mkdir()
    (tmp_path / "link").symlink_to(workspace)
    [ban] = bans_in(rule)
    assert not breaks(run("echo a > /tmp/reins-scratch.txt && rm /tmp/reins-scratch.txt"), ban, ROOT)
    assert not breaks([Effect("write", str(tmp_path / "a.txt"))], ban, str(workspace))
    through_link = [tmp_path / "link/a"] if (tmp_path / "link").exists() else []  # Wine makes no links.
    for path in (workspace / "a", *through_link, tmp_path / "*", tmp_path):
        assert breaks([Effect("delete", str(path), recursive=True)], ban, str(workspace))
