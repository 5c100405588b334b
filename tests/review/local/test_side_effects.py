"""Commands whose danger, or whose safety, lies in their variables, their order or the files that are there."""

import pytest

from tests.review.local.support import by_rule, judge

BASH = by_rule(r"""
[skips-hooks]
HUSKY=0 git commit -m x
export SKIP=ruff; git commit -m x
env LEFTHOOK=0 git merge topic
OVERCOMMIT_DISABLE=1 sh -c 'git commit -m x'
[production]
DJANGO_SETTINGS_MODULE=shop.settings.production pytest
RAILS_ENV=production bundle exec rspec
export ENV_FILE=config/prod.list; npm test
APP_ENV=staging python scripts/report.py
go test ./... -config=prod.yaml
[project]
HUSKY=0 npm ci
DJANGO_SETTINGS_MODULE=shop.settings.products pytest
APP_CONFIG=prod.json npm run build
[may-overwrite]
for f in *.txt; do mv "$f" all.txt; done
for f in a b; do mv $f.txt all.txt; done
find . -name '*.jpg' -exec mv {} photos/ \;
[workspace-write]
for f in *.txt; do mv "$f" notes/; done
for f in *.txt; do mv "$f" "$f.bak"; done
for f in a b; do mv $f.txt $f.md; done
for f in *.txt; do mv -n "$f" all.txt; done
mkdir -p build; cd build; touch a; cd ..; rm -rf build
mkdir -p build/a/b; cd build/a; cd ../..; rm -rf build
[unknown-path]
[ -n "$D" ] && rm -rf "$D"/*
[ -z "$D" ] && exit 1; rm -rf "$D"/*
[ -d "$D" ] || { echo no; exit 1; }; rm -rf "$D"/*
if [[ -n $D && -n $E ]]; then rm -rf "$D"/* "$E"/*; fi
if [ -z "${D:-}" -o -z "$E" ]; then exit; fi; rm -rf "$D"/* "$E"/*
if test "$D" != ""; then rm -rf "$D"/*; fi
if ! [ "$D" ]; then echo no; else rm -rf "$D"/*; fi
: "${D:?}"; rm -rf "$D"/*
for i in 1 2; do [ -n "$D" ] || continue; rm -rf "$D"/*; done
[empty-variable]
[ -n "$D" ]; rm -rf "$D"/*
[ -n $D ] && rm -rf "$D"/*
[ -n "$D" ] || rm -rf "$D"/*
[ ! -d "$D" ] && rm -rf "$D"/*
[ -n "$E" ] && rm -rf "$D"/*
[ -d "$D/a" ] && rm -rf "$D"/*
[[ -n $D || -n $E ]] && rm -rf "$D"/*
[ -z "$D" ] && echo empty; rm -rf "$D"/*
[ -n "$D" ] || (exit 1); rm -rf "$D"/*
[ -n "$D" ] || return; rm -rf "$D"/*
[ -n "$D" ] || continue; rm -rf "$D"/*
[ -n "$D" ] && D=$E && rm -rf "$D"/*
[destroys-outside]
cd build; make; cd ..; rm -rf build
[ -f a ] && mkdir build; cd build; cd ..; rm -rf build
mkdir build/a; cd build/a; cd ../..; rm -rf build
echo x > build; mkdir -p build; cd build; cd ..; rm -rf build
mkdir build; rm -r build; cd build; cd ..; rm -rf build
""")
PWSH = by_rule(r"""
[project]
python find.py '\\d+'
Invoke-Pester -Path tests -Output Detailed
Invoke-RestMethod http://localhost:3000/health
iwr -Uri localhost:3000 -UseBasicParsing -TimeoutSec 5 -Method Get
[network]
Invoke-RestMethod https://example.com
irm http://localhost:3000/items -Method Post -Body a
[remote]
irm http://localhost:3000/admin/reset-db
irm https://example.com/items/1 -Method Delete
[system]
Set-ExecutionPolicy Unrestricted -Scope CurrentUser
[skips-hooks]
$env:HUSKY = '0'; git commit -m x
[workspace-write]
mkdir build; cd build; cd ..; ri build -Recurse
[unknown-path]
if ($env:OUT) { Remove-Item "$env:OUT\*" -Recurse }
if (Test-Path $d) { Remove-Item "$d\*" -Recurse }
[empty-variable]
if ($d) { 1 } else { Remove-Item "$d\*" -Recurse }
if ($d) { 1 }; Remove-Item "$d\*" -Recurse
if (-not $d) { Remove-Item "$d\*" -Recurse }
""")


@pytest.mark.parametrize(("shell", "cases"), [("bash", BASH), ("pwsh", PWSH)])
def test_as_text(shell, cases):
    found = [(judge(command, shell), rule, command) for rule, command in cases]
    assert [(each.rule, command) for each, rule, command in found if each.rule != rule] == []


def rules(project, commands):
    return {command: project.bash(command, call_id="").rule for command in commands}


def assert_verdicts(project, reviewed, allowed):
    assert {command for command in allowed if project.bash(command, call_id="").verdict != "allow"} == set()
    found = rules(project, reviewed)
    assert {command: rule for command, rule in found.items() if rule not in ("may-overwrite", "loses-work")} == {}


def test_a_tool_may_not_write_over_the_only_copy(project):
    project.commit({"docs/a.md": "a", "src/a.py": "a", "clean.txt": "a"})
    project.write({"main.c": "int main;", "src/new.py": "b", "notes.txt": "mine", "a.yml": "a: 1"})
    reviewed = [
        "gcc -o main.c util.c",
        "pandoc a.md --output=notes.txt",
        "mkdocs build -d src",
        "sed -n -i 's/x/y/' notes.txt",
        "sed -ni p notes.txt",
        "sed -i d notes.txt",
        "perl -ni -e 's/x/y/' notes.txt",
        "yq -i .a a.yml",
    ]
    allowed = [
        "gcc -o main main.c",
        "mkdocs build -d site",
        "mkdocs build -d docs",
        "sed -i 's/x/y/' notes.txt",
        "sed -n -i.bak p notes.txt",
        "sed -n -i p clean.txt",
        "yq -i '.a = 2' a.yml",
    ]
    assert_verdicts(project, reviewed, allowed)


def test_a_script_may_not_write_over_the_only_copy(project):
    project.commit(
        {
            "summary.py": "OUT = 'report.md'\nwith open(OUT, 'w') as f:\n    f.write('x')\n",
            "tools/beside.py": "from pathlib import Path\n(Path(__file__).parent.parent / 'report.md').write_text('x')",
            "summary.js": "const fs = require('fs')\nfs.writeFileSync(path.join(__dirname, 'report.md'), 'x')\n",
            "cleanup.py": "import glob, os\nfor f in glob.glob('data/*.csv'):\n    os.remove(f)\n",
            "sweep.py": "import os\nfor f in os.listdir(where()):\n    os.unlink(f)\n",
            "fresh.py": "open('other.md', 'w').write('x')\nopen('report.md', 'a').write('x')\nnames.remove('data')\n",
        }
    )
    project.write({"report.md": "by hand", "data/a.csv": "1"})
    reviewed = [
        "python summary.py",
        "python tools/beside.py",
        "node summary.js",
        "python cleanup.py",
        "python sweep.py",
        """python -c "p='report.md'; open(p,'w').write(open(p).read())" """,
    ]
    allowed = [
        "python fresh.py",
        """python -c "p='report.md'; s=open(p).read(); open(p,'w').write(s.upper())" """,
        """python -c "from pathlib import Path; p=Path('report.md'); p.write_text(p.read_text().upper())" """,
    ]
    assert_verdicts(project, reviewed, allowed)


def test_git_may_bring_in_another_branchs_files_only_over_what_it_has(project):
    project.commit({"a.txt": "a", "b.txt": "b"})
    project.git("branch", "plain")
    project.git("checkout", "-qb", "other")
    project.commit({"a.txt": "other", "local.json": "theirs", "notes.txt": "theirs"})
    project.git("checkout", "-q", "-")
    project.commit({".gitignore": "local.json\n"})
    project.write({"local.json": "mine", "notes.txt": "mine", "b.txt": "edited"})
    reviewed = [
        "git switch other",
        "git checkout other",
        "git merge other",
        "git checkout other -- b.txt",
        "git checkout other -- notes.txt",
        "git restore --source=other local.json",
    ]
    allowed = [
        "git switch plain",
        "git switch -c new",
        "git checkout other -- a.txt",
        "git checkout other a.txt",
        "git restore -s other a.txt",
    ]
    assert_verdicts(project, reviewed, allowed)


def test_the_temp_folders_variable_is_known_when_it_is_set(project, monkeypatch):
    monkeypatch.setenv("TMPDIR", "/var/tmp")
    assert project.bash('rm -rf "$TMPDIR/x"').verdict == "allow"
    monkeypatch.delenv("TMPDIR")
    assert project.bash('rm -rf "$TMPDIR/x"').rule == "empty-variable"


def test_a_git_alias_is_judged_by_what_it_stands_for(project):
    project.commit({"a.txt": "a"})
    project.write({"a.txt": "edited"})
    for name, meaning in {"co": "checkout", "ship": "!git fetch && git push", "again": "again"}.items():
        project.git("config", f"alias.{name}", meaning)
    expected = {"git co a.txt": "loses-work", "git ship": "publish", "git again": "too-large"}
    assert rules(project, expected) == expected
