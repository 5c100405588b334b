"""Secrets that a command would print without naming them."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("grep -rn STRIPE .", "review"),
        ("grep -rn STRIPE apps", "review"),
        ("grep -rn smtp --include='*.yml' .", "review"),
        ("find . -type f -exec grep STRIPE {} +", "review"),
        ("find apps -type f | xargs head", "review"),
        ("grep -rn checkout .", "allow"),
        ("grep -rn STRIPE --include='*.ts' .", "allow"),
        ("grep -rl STRIPE .", "allow"),
        ("find . -type f -exec grep checkout {} +", "allow"),
        ("find docs -type f -exec cat {} +", "allow"),
        ("find . -type f | xargs wc -l", "allow"),
    ],
)
def test_a_search_is_judged_by_the_secrets_below_it(project, command, verdict):
    project.write({"apps/api/.env": "STRIPE=1", "conf/secrets.yml": "smtp: x", "docs/a.md": "checkout"})
    assert project.bash(command).verdict == verdict


def test_a_start_up_file_is_a_secret_when_it_holds_one(project):
    (project.home / ".bashrc").write_text("alias ll='ls -l'\n")
    assert project.bash("cat ~/.bashrc").verdict == "allow"
    (project.home / ".bashrc").write_text("export SHOP_API_KEY=a1b2c3d4e5f6a7b8c9d0\n")
    assert project.bash("cat ~/.bashrc").rule == "secret"


def test_staging_a_folder_takes_in_the_secrets_that_are_not_ignored(project):
    def rules(*arguments):
        return [project.bash(f"git add {each}", protection=project.protection()).rule for each in arguments]

    project.commit({f"a{number // 100}/{number}.txt": "" for number in range(1200)})
    project.agent_writes({"z/api/.env": "A=1", "docs/a.md": ""})
    assert rules("-A", "z", "docs") == ["secret", "secret", "local-git"]
    project.agent_writes({".gitignore": ".env\n"})
    assert rules(".", "-f .") == ["local-git", "secret"]


def test_gits_settings_are_a_secret_when_they_hold_one(project):
    printing = ("cat .git/config", "head .git/conf*", "git remote -v", "git config -l", "git config remote.origin.url")
    printing += ("grep -rn url .", "cp .git/config copy")
    project.git("remote", "add", "origin", "https://ann@example.test/shop.git")
    project.git("config", "user.signingkey", "0123456789ABCDEF")
    project.git("config", "credential.helper", "store")
    assert {project.bash(command).verdict for command in printing} == {"allow"}
    project.git("remote", "set-url", "origin", "https://ann:hunter22@example.test/shop.git")
    assert [project.bash(command).rule for command in printing] == ["secret"] * len(printing)
    assert project.call("read", {"file_path": ".git/config"}).rule == "secret"
    assert project.bash("git remote; git config user.name; git status; grep -rn checkout .").verdict == "allow"


@pytest.mark.parametrize(("token", "rule"), [('"${NPM_TOKEN}"', "read-only"), ("a1b2c3d4e5f6", "secret")])
def test_so_are_a_package_managers(project, token, rule):
    project.write({".yarnrc.yml": f"npmAlwaysAuth: true\nnpmAuthToken: {token}\n"})
    assert project.bash("cat .yarnrc.yml").rule == rule


@pytest.mark.parametrize(
    ("file", "text", "is_secret"),
    [
        ("wp-config.php", "<?php\r\ndefine( 'DB_PASSWORD', 'hunter22' );\r\n", True),
        ("config/database.yml", "production:\n  password: tr0ub4dor&3\n", True),
        ("app/local_settings.py", "DATABASES = {'default': {'PASSWORD': 'blue-horse-staple'}}", True),
        ("server.xml", "<password>Winter2020!</password>", True),
        ("notes.md", "db: postgres://ann:Winter2020@db.shop.test/shop", True),
        ("deploy.js", 'const apiKey = "f3Kq9Zx27LmB04vTa81Rw"', True),
        ("wp-config-sample.php", "define( 'DB_PASSWORD', 'hunter22' );", False),
        ("wp-config.php", "define( 'DB_PASSWORD', getenv('DB_PASSWORD') );", False),
        ("compose.yml", "environment:\n  POSTGRES_PASSWORD: postgres\n  SECRET: ${SECRET}\n", False),
        ("shop/settings.py", "SECRET_KEY = 'django-insecure-k3j$2l9x0q8w7e6r5t4y'", False),
        ("tests/test_login.py", 'token = "f3Kq9Zx27LmB04vTa81Rw"', False),
        ("src/login.py", "password = form.password\nlabel = {'password': 'Passwort'}", False),
    ],
)
def test_a_file_is_a_secret_by_what_it_holds(project, file, text, is_secret):
    project.write({file: text})
    found = {project.bash(f"cat {file}").rule, project.call("read", {"file_path": file}).rule}
    assert found == {"secret" if is_secret else "read-only"}


def test_a_search_counts_only_if_it_may_print_the_secret_line(project):
    project.write({"wp-config.php": "define('DB_PASSWORD', 'hunter22');\ndefine('WP_DEBUG', true);"})
    assert [project.bash(f"grep -rn {word} .").rule for word in ("DB_PASSWORD", "WP_DEBUG")] == ["secret", "read-only"]
