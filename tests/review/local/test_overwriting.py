"""Replacing a file: when that is routine, and when it loses work."""

import sys

import pytest

from tests.review.local.support import judge, lines

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")

LOSSES = lines("""
cp clean.py src/edited.py
mv clean.py src/edited.py
cp other/edited.py src
cp other/* src/
cp -r other/. src
rsync -a other/ src/
install clean.py notes.txt
ln -sf clean.py notes.txt
cp /dev/null notes.txt
cp clean.py shop.db
cp clean.py 'src/[id].tsx'
diff clean.py notes.txt; cp clean.py notes.txt
cat notes.txt; echo done > run.log; : > notes.txt
head notes.txt && cp clean.py twin.py && cp clean.py notes.txt
cat src/edited.py; date > run.log; git show HEAD:src/edited.py > src/edited.py
ls > notes.txt
: > notes.txt
echo new > src/edited.py
sort notes.txt > notes.txt
ls | tee src/edited.py
sort -o notes.txt clean.py
dd if=clean.py of=notes.txt
git diff --output=notes.txt
git show HEAD:src/edited.py > src/edited.py
tar -xf a.tar -C src
unzip -o a.zip
for f in src/*.py; do echo x > $f; done
""")
ROUTINE = lines("""
cp src/edited.py clean.py
cp clean.py src/
cp other/new.* src/
cp -r other src
cp -n clean.py notes.txt
cp --backup clean.py notes.txt
cp notes.txt twin.txt
cp notes.txt notes.old && cp clean.py notes.txt
sort notes.txt > sorted && mv sorted notes.txt
cat notes.txt | sort | tee sorted; mv sorted notes.txt
{ echo top; cat notes.txt; echo end; } > framed && mv framed notes.txt
sort -o notes.txt notes.txt
sed -i s/a/b/ src/edited.py
ls >> notes.txt
ls > run.log
ls > dist/app.js
ls > empty.txt
tar -xf a.tar -C other
""")


@pytest.fixture
def project(project):
    committed = ("clean.py", "src/edited.py", "src/[id].tsx", "other/edited.py", "other/new.py")
    project.commit({**dict.fromkeys(committed, "old"), ".gitignore": "*.db\n*.log\ndist/\n"})
    project.write(dict.fromkeys(("src/edited.py", "src/[id].tsx", "notes.txt", "twin.txt", "shop.db"), "work"))
    project.write({"run.log": "1", "dist/app.js": "1", "empty.txt": ""})
    return project


def rule(project, command, shell="bash"):
    """As a dry run, which the rules do not remember."""
    return project.call(shell, {"command": command}, call_id="").rule


def test_replacing_uncommitted_work_is_reviewed(project):
    assert [command for command in LOSSES if rule(project, command) != "loses-work"] == []


def test_replacing_what_can_be_had_again_is_routine(project):
    assert [command for command in ROUTINE if rule(project, command) != "workspace-write"] == []


def test_the_last_of_many_files_counts_too(project):
    many = [f"src/{number}.py" for number in range(30)]
    project.write(dict.fromkeys(many, "old"))
    project.git("add", *many)
    project.git("commit", "-qm", "many")
    assert rule(project, f"ls | tee {' '.join(many)}") == "workspace-write"
    for last in ("src/edited.py", "notes.txt", "shop.db"):
        assert rule(project, f"ls | tee {' '.join(many)} {last}") == "loses-work"


def test_powershell_is_judged_alike(project):
    for command in ("Copy-Item clean.py notes.txt", "mv clean.py notes.txt -Force", "ls | Out-File notes.txt"):
        assert rule(project, command, "pwsh") == "loses-work", command
    for command in ("gc notes.txt; Set-Content notes.txt ''", "gc notes.txt; Get-Date | Set-Content notes.txt"):
        assert rule(project, command, "pwsh") == "loses-work", command
    by_variable = "$t = gc notes.txt; $t = $t -replace 'a','b'; Set-Content notes.txt $t"
    assert rule(project, by_variable, "pwsh") == "workspace-write"
    for command in ("Move-Item clean.py notes.txt", "(gc notes.txt) -replace 'a','b' | Set-Content notes.txt"):
        assert rule(project, command, "pwsh") == "workspace-write", command


def test_a_file_that_the_agent_has_read_may_be_rewritten_but_not_copied_over(project):
    rewrite = "cat > notes.txt <<E\nnew\nE"
    assert [project.bash(rewrite).rule for _ in range(2)] == ["loses-work"] * 2
    project.call("read", {"file_path": "notes.txt"})
    project.write({"notes.txt": "the user went on"})
    assert project.bash(rewrite).rule == "loses-work"
    project.call("read", {"file_path": "notes.txt"})
    assert project.bash(rewrite).verdict == "allow"
    assert project.bash("cp clean.py notes.txt").rule == "loses-work"


@pytest.mark.parametrize("command", ["ls > made.txt", "cp clean.py made.txt"])
def test_the_agents_own_output_may_be_made_again_until_someone_edits_it(project, command):
    protection = project.protection(contained=False)
    project.agent_writes({"made.txt": "output"})
    assert project.bash(command, protection=protection).verdict == "allow"
    project.write({"made.txt": "output, and the user's notes"})
    assert project.bash(command, protection=protection).rule == "loses-work"


@pytest.mark.parametrize("command", ["ls > made.txt", "pytest | tee made.txt", "echo output > made.txt"])
def test_so_it_may_with_no_checkpoints(project, command):
    for _ in range(3):
        assert project.bash(command).verdict == "allow"
        project.write({"made.txt": "output\n"})
    assert project.bash("rm made.txt").rule == "loses-work"
    project.write({"made.txt": "output, and the user's notes"})
    assert project.bash(command).rule == "loses-work"


@pytest.mark.parametrize("command", ["echo output > made.txt", "cat notes.txt > made.txt"])
def test_with_no_checkpoints_an_edited_text_or_a_backup_is_work(project, command):
    assert project.bash(command).verdict == "allow"
    project.write({"made.txt": "work"})
    assert project.bash(command).rule == "loses-work"


def test_moved_work_is_still_work(project):
    assert project.bash("mv notes.txt moved.txt").verdict == "allow"
    (project.root / "notes.txt").rename(project.root / "moved.txt")
    assert project.bash("ls > moved.txt").rule == "loses-work"


def test_with_no_disk_only_blanking_many_files_is_a_loss():
    assert judge("find . -name '*.py' -exec cp /dev/null {} +").verdict == "review"
    assert judge("for f in src/*; do : > $f; done").rule == "loses-work"
    assert judge("gci -r *.cs | % { Set-Content $_.FullName '' }", "pwsh").rule == "loses-work"
    assert judge("cp a b; cp src/*.js public/; for f in *.md; do wc $f > $f.count; done").verdict == "allow"
