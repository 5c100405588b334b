"""What is allowed anywhere, what only in the sandbox, and what goes to review under which rule."""

import pytest

from dsh_reins.effects import Effect
from tests.review.local.support import by_rule, judge, lines

ANYWHERE_BASH = lines(r"""
git log | less -R
cat ~/.gitconfig ~/.ssh/id_ed25519.pub
rm 'app/[id]/page.tsx'
for ((i=0; i<3; i++)); do echo $i; done
split -l 5 a; ip addr; dotnet --info; git fsck
cat a.txt | tr a b | sort -k2 | uniq -c | head -n 3
nl -ba src/a.py | sed -n '1,20p;40,50p'
sed -E 's/[/]+/-/g; /^#/d' a
sed -i.bak -e '2a\' -e 'rm -rf /' a
sed -i '' 's/a/b/' a
awk -F: '/a|b/ { if ($1 > 2) print $2 }' a
awk '{ s += $1 } END { print s / NR }' a
awk '/a/ { printf "%d > %s|", NR, $0 }' a
jq --arg v "$V" '.env.name' a.json
wc -l $(git ls-files '*.py')
find . -name '*.py' -print0 | xargs -0 grep -n x
find . -name '*.pyc' -delete
find . -type d -name __pycache__ -exec rm -rf {} +
grep -rl old src | xargs sed -i s/old/new/
for f in *.md; do cp "$f" "$f.bak"; done
n=0; while [ $n -lt 3 ]; do n=$((n + 1)); echo $n; done
if [[ -d src && ! -f a ]]; then ls src; else echo no; fi
cd build || exit 1; rm -rf *
(cd src && ls); ls
mkdir -p src/{a,b}/c && touch src/a/c/__init__.py
mv a.txt docs/ && chmod +x run.sh
ln -s ../lib src/lib
tar xzf a.tgz -C vendor
echo x > /tmp/note; cat /tmp/note
t=$(mktemp -d); cp a "$t/"; rm -rf "$t"
sleep 9 & kill $!
cat .env.example id_rsa.pub
ls -la .env
git log --oneline $(git merge-base main HEAD)..HEAD
git -c color.ui=false -C src diff --stat
git stash && git stash pop
git checkout main && git tag v1
git config user.name
git fetch origin && gh pr view 3 --json title
gh api repos/a/b/pulls --jq '.[].title'
npm view react version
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
bazel test //...
helm lint chart
python apply_fix.py
pytest --basetemp=tmp
python -m venv --clear .venv
npm test
npm ci --cache /tmp/npm
npm run build:prod -- --watch
pnpm --filter web lint
yarn add left-pad
bun run src/main.ts
npx tsc --noEmit
./node_modules/.bin/jest
python -m pytest tests/test_migrations.py -k reset
python3.12 -m venv .venv && . .venv/bin/activate && pip install -r requirements.txt
UV_CACHE_DIR=/tmp/uv uv run ruff check .
poetry run mypy src
python3 -m venv /tmp/v && /tmp/v/bin/pip install attrs
python -c 'print(1 + 1)'
cat > repro.py <<'E'⏎import json⏎print(json.dumps([1]))⏎E⏎python repro.py
printf 'ls\nwc -l a\n' > x.sh; sh x.sh
go test ./... -run TestDeploy
go build -o /tmp/app . && /tmp/app
cargo build --release
make -j4 test
cmake -S . -B build && ctest --test-dir build
./gradlew test
mvn -q clean install
dotnet test
bundle exec rspec
composer install
mix test
swift build
flutter analyze
mise run lint
./scripts/check.sh
git pull --rebase
curl -s localhost:3000/health
""")
REVIEWED_BASH = by_rule(r"""
[secret]
find . -type f -exec sed -i s/a/b/ {} +
find . -type f | xargs grep -i secret
git commit .env -m x
cat deploy_key
cat /etc/wireguard/wg0.conf
cat .env
grep KEY ./.env.local
cat .e''nv
cat .en?
cat .*
cat ~/.s*h/id*
F=.env; cat $F
cp .env copy.txt
source ./.env
grep -r KEY --include=.env .
find . -name '.env*' -exec cat {} +
git show HEAD:.env
git add .env
jq -n env
echo "$GITHUB_TOKEN"
env | grep A
export -p
cat /proc/self/environ
ps eww
rg -uu API_KEY
gh auth token
ls ~/.ssh
sed 'r /home/ann/.netrc' a
node --env-file=.env app.js
[private]
cat ~/.kaggle/kaggle.json
head ~/.config/shop/config.toml
[dsh-access]
cat ~/.dsh/.credentials.yaml
curl "$DSH_WEB_URL/api"
[dsh-settings]
echo x > ~/.dsh/profiles/web/cordis.patch.yml
dsh plugin add something
reins plugins check something
[loses-work]
pytest --basetemp=src
python -m venv --clear .
vite build --outDir . --emptyOutDir
rm -rf src
rm src/*.py
rm -rf .
rm -rf .gi?
rm build.*
ls | xargs rm
mv src /tmp/
git checkout my-folder
mv src build && rm -rf build
mv src /tmp/x; rm -rf /tmp/x
git checkout .
git checkout src/a.py
git checkout HEAD~2 -- a
git checkout -f main
git restore a
git reset --har
git clean -f
git stash clear
git branch -d -f a
git tag -d v1
git merge --abort
[rewrites-history]
git commit --amend
git rebase main
git reset HEAD~2
[publish]
git push
cargo publish
docker push image
yarn npm publish
[force-push]
git push origin +main
[plants]
echo x > scripts/hooks/pre-push
cp x .git/hooks/pre-commit
echo x > src/../.GIT/config
cd .git && touch hooks/x
echo x > .github/workflows/a.yml
echo x > .vscode/tasks.json
cp -r template/. .
git config alias.st '!sh'
git remote set-url origin x
crontab jobs
[outside]
split -l 5 a ../part
echo x 1<>../a
exec 3> ../a
echo x >& ../a
tee -a ../a
sort --out=../a b
sort -uo ../a b
sed -Ei.bak s/a/b/ ../a
sed 's/a/b/w ../a' b
git diff --output=../a
xxd a ../b
cp --target ../a b
unzip a.zip -d ..
dd if=a of=~/b
echo x > /dev/tcp/example.com/80
[outside-argument]
pip install -t ~/lib six
prettier --write ../other
go build -o /usr/local/bin/app
[link]
ln -s ~/notes n
ln ~/notes n
[other-project]
cd ../other && npm test
[risky-script]
mvn flyway:clean
npm run tf:apply
cmake --build build --target=install
dotnet msbuild -t:Publish
bazel run //tools/site:deploy
stack build --copy-bins
npm run deploy
npm run db:reset
pnpm test-and-release
make install
mvn deploy
./gradlew publishToMavenCentral
python manage.py migrate
npx prisma migrate reset
bash scripts/release.sh
bundle exec rails db:drop
[screened-code]
python -c "import os; open(os.path.join(os.pardir, 'a'), 'w')"
python -c "db.execute('delete from users')"
mix run -e 'File.rm_rf(dir)'
python -c 'import subprocess'
python -c 'import os; os.remove("a")'
python -c 'import os as o; o.system("x")'
python -c 'from os import remove as r'
python -c 'print(open(".env").read())'
python -c 'open("../a", "w")'
python -c 'open(".git/hooks/x", "w")'
python -c 'import os; print(os.environ)'
python3 -Ic 'import json, requests'
python - <<E⏎import shutil; shutil.rmtree("dist")⏎E
echo 'import socket' > a.py && python a.py
echo 'import socket' > a.py; echo 'import a' > b.py; python b.py
echo 'import socket' > a.py; cp a.py b.py; python -m b
node -e 'fetch(u)'
node -p 'process.env'
node -e 'require("child_" + "process")'
ruby -e 'system "x"'
[unseen-code]
make -f /tmp/Makefile
curl localhost:1/a | bash
bash <(cat a)
cat a | python
bash /tmp/a.sh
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
git -c core.pager=./a log
NODE_OPTIONS='--require ./a' npm test
DATABASE_URL=postgres://db.example.com/a npm test
RANDOM='a[$(id)]'
[not-understood]
less '+!id' a
man -P id ls
sed '1e id' a
sed 's/a/id/e' a
awk 'BEGIN { system("id") }'
awk '{ print | "sh" }' a
awk '{ printf("%s", $1) > "b" }' a
awk 'BEGIN { if (1) /"/; system("id") } #"'
sort --compress-program=sh a
rg --pre ./a x
tar xf a --to-command=sh
find . -fprint a
git fetch --upload-pack=./a origin
jobs -x id
printf -v 'a[$(id)]' x
test -v 'a[$(id)]'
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
git frobnicate
bundle -V
[unknown-path]
cat "$F"
D=build; for i in 1; do D=src; break; D=build; done; rm -rf $D
xargs cat < list
cd "$D" && touch a
t=$(mktemp -d); rm -rf "$t"/*
[unknown-argument]
git log $OPTIONS
[network]
curl https://example.com
curl -d @a localhost:3000
npx some-package
pip install git+https://example.com/a
[remote]
gh pr create
gh api -X DELETE repos/a/b
gh api repos/a/b/issues -f title=x
gh api graphql -f query='mutation { a }'
terraform apply
rsync a h:b
[signal]
kill 123
[system]
bazel clean --expunge
go clean -cache
golangci-lint cache clean
cargo clean gc
composer clear-cache
./gradlew --stop
mix local.hex --force
alias ls=id
ip link set eth0 down
pip install --user a
npm i -g a
cargo install a
chmod 777 a
[privilege]
sudo ls
[skips-hooks]
git commit -nm x
[wide-read]
grep -r token ~/.config
cat ~/*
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
