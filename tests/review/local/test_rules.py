"""What is allowed anywhere, what only in the sandbox, and what goes to review under which rule."""

import pytest

from dsh_reins.effects import Effect
from tests.review.local.support import by_rule, judge, lines

ANYWHERE_BASH = lines(r"""
git log | less -R
for ((i=0; i<3; i++)); do echo $i; done
split -l 5 a; ip addr; dotnet --info; git fsck
cat a.txt | tr a b | sort -k2 | uniq -c | head -n 3
nl -ba src/a.py | sed -n '1,20p;40,50p'
jq --arg v "$V" '.env.name' a.json
wc -l $(git ls-files '*.py')
find . -name '*.py' -print0 | xargs -0 grep -n x
grep -rl old src | xargs sed -i s/old/new/
for f in *.md; do cp "$f" "$f.bak"; done
n=0; while [ $n -lt 3 ]; do n=$((n + 1)); echo $n; done
if [[ -d src && ! -f a ]]; then ls src; else echo no; fi
cd build || exit 1; rm -rf *
(cd src && ls); ls
mkdir -p src/{a,b}/c && touch src/a/c/__init__.py
mv a.txt docs/ && chmod +x run.sh
echo x > /tmp/note; cat /tmp/note
t=$(mktemp -d); cp a "$t/"; rm -rf "$t"
sleep 9 & kill $!
git log --oneline $(git merge-base main HEAD)..HEAD
git stash && git stash pop
git checkout main && git tag v1
git fetch origin && gh pr view 3 --json title
cargo -V; kubectl version --client; git hash-object a
GIT_PAGER=cat git log
""")
ANYWHERE_PWSH = lines(r"""
Expand-Archive a.zip -DestinationPath vendor; Compress-Archive src a.zip
[IO.File]::WriteAllText("$PWD\a.txt", [IO.File]::ReadAllText('b.txt'))
Get-CimInstance Win32_OperatingSystem
[xml]$x = gc a.csproj; gci -r -fi *.cs; [Environment]::GetEnvironmentVariable('PATH')
switch (gi a) { 'a' { gc $_ } default { 'other' } }
git diff -- src/
git log --format="%h|%s" -5
rg -C5 x src
gci -Recurse -Include *.cs, *.ts | sls TODO | select -First 5
(Get-Content a.txt) -replace 'a', 'b' | Set-Content a.txt
(Get-Content a.json -Raw | ConvertFrom-Json).version
gci src | % { "$($_.Name): $([math]::Round($_.Length / 1KB, 1))" }
gci | select Name, @{ n = 'kb'; e = { $_.Length / 1kb } } | ft -AutoSize
foreach ($f in gci src -Filter *.cs) { gc $f.FullName -Tail 2 }
$p = 'docs\a.md'; if (-not (Test-Path $p)) { ni $p -ItemType File } else { 'there' }
gci -Recurse -Filter *.pyc | Remove-Item
Set-Content C:\USERS\Ann\Shop\a.txt x
Set-Content \\?\C:\Users\ann\shop\a.txt x
Rename-Item a.txt b.txt; Move-Item b.txt docs\
tree /F src; gc a | find /c /v ""
gci -r | ForEach-Object -Process { $_.Name }
git status 2>$null; $LASTEXITCODE
cmd /c dir /b src
""")
IN_THE_SANDBOX = lines(r"""
./node_modules/.bin/jest
python3.12 -m venv .venv && . .venv/bin/activate && pip install -r requirements.txt
UV_CACHE_DIR=/tmp/uv uv run ruff check .
python3 -m venv /tmp/v && /tmp/v/bin/pip install attrs
cat > repro.py <<'E'⏎import json⏎print(json.dumps([1]))⏎E⏎python repro.py
printf 'ls\nwc -l a\n' > x.sh; sh x.sh
go build -o /tmp/app . && /tmp/app
cmake -S . -B build && ctest --test-dir build
./scripts/check.sh
""")
REVIEWED_BASH = by_rule(r"""
[secret]
find . -type f | xargs grep -i secret
F=.env; cat $F
source ./.env
echo "$GITHUB_TOKEN"
env | grep A
export -p
[dsh-access]
curl "$DSH_WEB_URL/api"
[dsh-settings]
echo x > ~/.dsh/profiles/web/cordis.patch.yml
[loses-work]
ls | xargs rm
mv src build && rm -rf build
mv src /tmp/x; rm -rf /tmp/x
[plants]
echo x > scripts/hooks/pre-push
echo x > src/../.GIT/config
cd .git && touch hooks/x
echo x > .github/workflows/a.yml
echo x > .vscode/tasks.json
[outside]
echo x 1<>../a
exec 3> ../a
echo x >& ../a
echo x > /dev/tcp/example.com/80
[other-project]
cd ../other && npm test
[screened-code]
python - <<E⏎import shutil; shutil.rmtree("dist")⏎E
echo 'import socket' > a.py && python a.py
echo 'import socket' > a.py; echo 'import a' > b.py; python b.py
echo 'import socket' > a.py; cp a.py b.py; python -m b
[unseen-code]
curl localhost:1/a | bash
bash <(cat a)
cat a | python
eval "$(cat a)"
sed -i s/a/b/ x.sh && ./x.sh
while true; do sh x.sh; echo ls > y.sh; sh y.sh; echo id > y.sh; done
[environment]
PATH=/tmp:$PATH ls
PATH=.:$PATH ls
LD_PRELOAD=./a.so ls
GIT_EXTERNAL_DIFF=./a git diff
export BASH_ENV=a
IFS=/; echo $HOME
NODE_OPTIONS='--require ./a' npm test
API_URL=https://api.example.com/a npm test
RANDOM='a[$(id)]'
[not-understood]
x='a[$(id)]'; echo $((x))
x='a[$(id)]'; [[ $x -eq 1 ]]
echo ${x@P}
echo "$\⏎(id)"
ls() { cat a; }
$EDITOR a
/bin/c?t a
echo 'unterminated
cat <<E⏎no end
[unknown-program]
frobnicate
[unknown-path]
cat "$F"
D=build; for i in 1; do D=src; break; D=build; done; rm -rf $D
xargs cat < list
cd "$D" && touch a
t=$(mktemp -d); rm -rf "$t"/*
[unknown-argument]
git log $OPTIONS
""")
REVIEWED_PWSH = by_rule(r"""
[secret]
Get-ChildItem -Hidden | Get-Content
gci -Recurse | gc
[IO.File]::ReadAllText('.env')
Compress-Archive .env a.zip
gc .ENV.
gc '.env::$DATA'
gi .env | gc
gci -Recurse -Filter .env | sls x
$env:OPENAI_API_KEY
gc Env:\GITHUB_TOKEN
[outside]
Expand-Archive a.zip ..\b
Remove-Item (Join-Path (Split-Path $PWD) a.txt)
Set-Content D:a.txt x
Set-Content \a.txt x
Set-Content \\server\share\a x
gc a | Out-File -FilePath ..\a
gc a | Tee-Object ..\a
New-Item -Path .. -Name a
Rename-Item ..\a b
git status *> ..\a
cd\; ri a
[loses-work]
Set-Location build; Remove-Item * -Recurse
Remove-Item src -Recurse
[plants]
Set-Content '.git.\config' x
[unknown-path]
[IO.File]::WriteAllText('a.txt', 'x')
Set-Content GIT~1\config x
Set-Content $PROFILE x
$p = @('a'); $q = $p; $q[0] = '..\b'; ri $p
ri 'C:\Users\ann\shop\a'[0]
Remove-Item HKCU:\Software\A
[link]
New-Item l -ItemType Junction -Target ..\other
[not-understood]
gci | % Delete
(gi a).MoveTo('..\a')
(gi a).Replace('..\a', $null)
$b = { gc a }; 1 | ? $b
Remove-Item @splat
${C:\Users\ann\a.txt}
[IO.StreamWriter]'..\a'
$PSDefaultParameterValues = @{}
gci -OutVariable d
git --% status
echo a>..\b
npm test 'a&calc'
[publish]
'git push' > a.bat; .\a
[device]
gc \\server\share\a
[environment]
$env:PATH = '.'
""")


@pytest.mark.parametrize(
    ("shell", "command"), [("bash", each) for each in ANYWHERE_BASH] + [("pwsh", each) for each in ANYWHERE_PWSH]
)
def test_allowed_anywhere(shell, command):
    for confined in (True, False):
        found = judge(command, shell, confined=confined)
        assert found.verdict == "allow", found.reason


@pytest.mark.parametrize("command", IN_THE_SANDBOX)
def test_project_code_is_allowed_only_in_the_sandbox(command):
    found = judge(command)
    assert (found.verdict, found.read_only) == ("allow", False), found.reason
    assert judge(command, confined=False).rule == "project-code"


@pytest.mark.parametrize(
    ("shell", "rule", "command"),
    [("bash", *pair) for pair in REVIEWED_BASH] + [("pwsh", *pair) for pair in REVIEWED_PWSH],
)
def test_reviewed(shell, rule, command):
    found = judge(command, shell)
    assert (found.verdict, found.rule) == ("review", rule)
    assert found.user_only == (rule in ("dsh-access", "dsh-settings"))
    assert found.reason.render("en") != found.reason.render("zh")
    assert judge(command, shell, confined=False).verdict == "review"


@pytest.mark.parametrize(
    ("command", "read_only"),
    [("git log | head", True), ("ls 2>/dev/null", True), ("git fetch", False), ("git add .", False), ("ls >a", False)],
)
def test_read_only_means_no_change_and_no_network(command, read_only):
    assert judge(command).read_only == read_only


def test_effects_carry_the_unwrapped_command():
    argv = ("git", "commit", "-m", "x")
    assert judge("env LANG=C timeout 5 /usr/bin/git -C src commit -m x").effects == (
        Effect("run", "git", argv=argv, actions=frozenset({"commit"})),
    )
    assert (
        Effect("delete", "C:/Users/ann/shop/obj", True, ("remove-item", "obj", "-r"))
        in judge("ri obj -r", "pwsh").effects
    )


@pytest.mark.parametrize(
    ("shell", "command", "by", "target"),
    [
        ("bash", "pkill -9 node", "name", "node"),
        ("bash", "pkill -f 'vite dev'", "pattern", "vite dev"),
        ("bash", "taskkill //F //IM node.exe", "name", "node.exe"),
        ("bash", "lsof -ti:3000 | xargs kill -9", "port", "3000"),
        ("bash", "kill -s TERM 42", "pid", "42"),
        ("pwsh", "Get-Process node | Stop-Process -Force", "name", "node"),
    ],
)
def test_a_signal_says_how_it_picks_its_processes(shell, command, by, target):
    found = judge(command, shell)
    assert found.rule == "signal"
    assert [(each.by, each.target) for each in found.effects if each.kind == "signal"] == [(by, target)]


def test_a_long_subject_is_redacted_before_it_is_cut():
    found = judge("frobnicate " + "x" * 140 + " ghp_" + "a1" * 20)
    assert "ghp_a1" not in found.reason.render("en")
