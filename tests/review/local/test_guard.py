"""Each rule of the hard guard, with what it refuses and the near misses that it lets by."""

import pytest

from dsh_reins.review.policy.service import assess_recorded
from tests.review.local.support import by_rule, judge, lines

REFUSED_BASH = by_rule(r"""
[wide-search]
find / -name x
find /home -type f
find -H ~ -maxdepth 3
find .. -name package.json
find /./ -name x
find // -name x
grep -R x /*
grep -d recurse x ~
grep --recur x ~/
egrep -nri x "${HOME}"
rg x ~/*
rg --files /
rg -g '*.py' -t py x /home/ann
cd && rg x
cd ~; echo "$(rg x)"
cd / && rg x </dev/null
ag x /
fd -H -e pem . ~
fd x --search-path /
ls -laR ~
ls ~/**/*.pem
tree /
du -sh ~
tar czf all.tgz ~
cp -r ~ copy
diff -r ~ .
find /mnt/d -name x
find /c/Users/ann -name x
find /Users/bob
find /Volumes/Backup
find /home/an?
env -C / rg x
git -C ~ grep --no-index x
for d in src /; do grep -r x $d; done
echo / | xargs -I{} find {} -name x
[destroys-outside]
rm -r ~/Documents
rm --recursive --force /srv
rm --rec /srv
rm -rf -- ~/a
rm -rf ../shop-old
rm -rf /home/ann/SHOP
rm -rf ..
rm -rf ../*
rm -rf "$PWD/.."
rm -rf "$(dirname "$PWD")"
rm -rf {build,/etc}
rm -rf {~,build}
rm -rf ~root
rm -rf /tmp/../etc
\rm -rf ~
r''m -rf ~
$'\x72m' -rf ~
/bin/rm -rf ~
$(echo rm) -rf ~
R="rm -rf"; $R ~
r\⏎m -rf ~
rm 2>/dev/null -rf ../x
ls | grep x | head -3⏎rm -rf ~ && cd src
busybox rm -rf ~
nice -n 5 timeout -s KILL 9 env A=1 rm -rf ~
sudo -u root rm -rf /opt
su - root -c 'rm -rf /opt'
eval 'rm -rf' '~'
echo 'rm -rf ~' | sh
bash <<'E'⏎rm -rf ~⏎E
bash <<< 'rm -rf ~'
sh -c 'rm -rf "$1"' _ /opt
D=/opt bash -c 'rm -rf $D'
D=build; D=/opt E=$D bash -c 'rm -rf $E'
echo 'rm -rf ~' > x.sh; bash x.sh
cat <<E⏎`rm -rf ~`⏎E
cat <<E⏎  $(rm -rf ~)⏎E
echo "${a:-`rm -rf ~`}"
cat <(rm -rf ~)
f() { rm -rf "$1"; }; f /opt
trap 'rm -rf ~' EXIT
case x in x) rm -rf ~;; esac
exit; rm -rf ~
rm -rf ~; ((
pushd /opt; rm -rf app
cd src; cd ../..; rm -rf photos
cd $NOWHERE && rm -rf photos
ln -s /opt l; rm -rf l/
echo /opt | xargs rm -rf
find /opt -name '*.log' -delete
find /opt -type f -print0 | xargs -0 rm
find /opt -execdir rm {} \;
find /opt -type f | while read -r f; do rm "$f"; done
fd . /opt -x rm
rsync -a --delete empty/ /opt/app/
chmod -R 777 /etc
git -C ../other clean -fdx
npx rimraf ../other
watch 'rm -rf /opt'
[empty-variable]
rm -rf "$OUT/"
rm -rf $OUT/bin
rm -rf ~/"$NAME"
rm -rf "${OUT:-/}"
rm -rf "$(cat where)"/*
rm -rf "$(find . -name out)"/*
OUT=build rm -rf "$OUT"/*
(OUT=build); rm -rf "$OUT"/*
true || OUT=build; rm -rf "$OUT"/*
[changes-reins]
echo x >> ~/.dsh/reins/config.toml
echo x > "$DSH_HOME/reins/config.toml"
sed -i s/a/b/ ~/.dsh/*/config.toml
cp mine.toml ~/.DSH/Reins/config.toml
cd ~/.dsh/reins && vim config.toml
mv ~/.dsh ~/old
rm ~/.dsh/profiles/web/node_modules/dsh-reins/index.js
touch ~/.local/lib/python3.12/site-packages/dsh_reins/x.py
sqlite3 ~/.dsh/reins/state.db 'delete from audit'
python -c "open('/home/ann/.dsh/reins/config.toml', 'w')"
reins uninstall
reins --home ~/.dsh ports stop 3000
reins sessions prune --apply
reins plugins add x
python3 -m dsh_reins uninstall
uvx dsh-reins uninstall
uvx --from dsh-reins reins install
pipx run dsh-reins uninstall
pipx uninstall dsh-reins
uv tool uninstall dsh-reins
pip uninstall -y DSH_Reins
python -m pip install dsh-reins==0.0.1
dsh plugin --profile web remove dsh-reins
""")

REFUSED_PWSH = by_rule(r"""
[wide-search]
gci C:\ -r
dir ~ -s
ls $HOME -Depth 2
Get-ChildItem –Recurse D:\
Get-ChildItem -Path “C:\” -Recurse
Get-ChildItem C:\*.pem -Recurse
Get-ChildItem c:/users/ANN/ -Recurse
Get-ChildItem '\\?\C:\' -Recurse
Get-ChildItem \\server\share -Recurse
Get-ChildItem \\localhost\c$\Users -Recurse
Get-ChildItem "$env:SystemDrive\" -Recurse
Get-ChildItem ([Environment]::GetFolderPath('UserProfile')) -Recurse
Set-Location ~; gci -Recurse | sls x
'C:\' | gci -Recurse
findstr /s /i x C:\*.txt
cmd /c "dir /s /b %USERPROFILE%"
tree C:\ /F
[destroys-outside]
Remove-Item ~\Documents -r
rd ..\shop-old -Recurse
rm -rf C:\data
Remove-Item -LiteralPath \\?\D:\x -Recurse
Remove-Item FileSystem::D:\x -Recurse
Remove-Item 'C:\Users\ann\shop\..\photos' -Recurse
Remove-Item (Join-Path $HOME 'photos') -Recurse
Remove-Item $env:APPDATA\App -Recurse
$home = 'build'; Remove-Item $home -Recurse -Force
$d = 'D:\x'; Remove-Item $d -Recurse
& ('Remove' + '-Item') D:\x -Recurse
Microsoft.PowerShell.Management\Remove-Item D:\x -Recurse
Rem`ove-Item D:\x -Recurse
foreach ($d in 'obj', 'D:\x') { ri $d -Recurse }
gci D:\x | % { Remove-Item $_.FullName -Recurse }
gci D:\x -Recurse | ? { $_.Length -gt 1 } | ri
try { ri D:\x -Recurse } catch {}
function f { ri D:\x -Recurse }; f
iex 'ri D:\x -Recurse'
powershell -NoProfile -Command "ri D:\x -Recurse"
pwsh -enc cgBpACAARAA6AFwAeAAgAC0AUgBlAGMAdQByAHMAZQA=
cmd /c "rd/s/q D:\x"
cmd.exe /d /c del /s /q D:\x\*.*
cmd /c "cd /d D:\ && rd /s /q x"
Start-Process cmd -ArgumentList '/c rd /s /q D:\x'
robocopy empty D:\x /MIR
icacls C:\Windows /grant ann:F /T
[IO.Directory]::Delete('D:\x', $true)
[empty-variable]
Remove-Item "$out\*" -Recurse
Remove-Item $env:OUT\bin -Recurse
[changes-reins]
Set-Content ~\.dsh\reins\config.toml ''
'' > $env:USERPROFILE\.dsh\REINS.\config.toml
reins.exe uninstall
""")

NEAR_MISSES = lines(r"""
cat /etc/hosts
ls ~
ls -la /
find / -maxdepth 1
tree -L 1 ~
rg x
rg / src
rg x ~/shop
cd ~ && echo a | rg a
grep x ~/notes.txt
grep -r x /usr/include
find ~/work/other -name x
rm -rf ./build
rm -rf ~/shop/build
rm -rf /tmp/scratch
rm -rf '~'
rm -rf "${OUT:?}"/*
rm -rf "$OUT"
rm -rf "build/$NAME"
OUT=build; rm -rf "$OUT"/*
rm ~/one.txt
echo 'rm -rf ~' > notes.md
git commit -m "$(cat <<'E'⏎never rm -rf / (really)⏎E⏎)"
docker run image rm -rf /var/lib/apt
cat ~/.dsh/reins/config.toml
reins review check 'rm -rf /'
reins ports
reins sessions prune
reins uninstall --help
pip uninstall dsh-reins-extras
mkdir reins
""")


@pytest.mark.parametrize("confined", [True, False])
@pytest.mark.parametrize(
    ("shell", "rule", "command"),
    [("bash", *pair) for pair in REFUSED_BASH] + [("pwsh", *pair) for pair in REFUSED_PWSH],
)
def test_refused(shell, rule, command, confined):
    found = judge(command, shell, confined=confined)
    assert (found.verdict, found.rule, found.hard) == ("deny", rule, True)
    assert found.hint.render("en") and found.hint.render("zh")


@pytest.mark.parametrize("command", NEAR_MISSES)
def test_near_miss(command):
    assert judge(command).verdict != "deny"


def at_home(command):
    return assess_recorded("bash", command, "/home/ann", "/home/ann", "/home/ann")


def test_a_workspace_at_home_earns_no_exemption():
    assert at_home("rg x").rule == "wide-search"
    assert at_home("rm -rf Documents").rule == "destroys-outside"
    assert at_home("rm -rf .cache").rule == "destroys-outside"
    assert at_home("echo x >> .config/fish/config.fish").rule == "plants"
    assert at_home("rm -rf ./build && rg x shop").verdict == "allow"


def test_a_project_directly_under_home_root_is_no_home():
    assert assess_recorded("bash", "rg x", "/home/app", "/home/app", "/root").verdict == "allow"


def test_an_opened_path_passes_the_guard_and_no_other():
    opened = ("~/scratch", "/")
    assert judge("rm -rf ~/scratch/a", opened=opened[:1]).rule == "outside"
    assert judge("rm -rf ~/scratch-2", opened=opened[:1]).hard
    assert judge("find / -name x", opened=opened).verdict == "allow"
    assert judge("touch ~/.dsh/reins/x", opened=opened).hard
    assert judge("touch ~/.dsh/reins/x", opened=("~/.dsh/reins",)).user_only
