#!/usr/bin/env bash
# Runs the portable tests on Windows Python under Wine 10 (see docs/platforms.md).
#   scripts/wine.sh [PYTEST ARGUMENTS]
# Not part of CI: it needs root, Debian, micromamba and 3 GB.
# Debian 12's Wine 8 cannot run DSH or name a socket's owner, so Wine comes from a Debian 13 chroot.
set -euo pipefail
cd "$(dirname "$0")/.."
bed=${REINS_WINE_BED:-$HOME/.cache/dsh-reins-wine}
site=$bed/python/Lib/site-packages
portable=(
  tests/windows tests/test_{config,lineage,locale,redact,store}.py tests/{cli,dsh,worker}
  tests/aside/test_{guard,thread}.py tests/handoff/test_{brief,history}.py tests/ports/test_{origin,system}.py
  tests/review/test_{approvals,audit,connections,context,gate,opinion,replay,reviewer}.py tests/review/local/test_{guard,rules}.py
  tests/rules/test_{bans,cli,local_pass,service}.py tests/sessions/test_upkeep.py tests/setup/test_{age,checks}.py
  tests/checkpoints/test_portable.py tests/sandbox/test_masks.py tests/unattended/test_{loops,runs}.py
  tests/plugins/test_{mend,snapshots,source,static}.py
  tests/plugins/isolation/test_{fitness,rows}.py tests/plugins/drift/test_{inputs,schemas}.py
)

# A run ends by shutting down the bed's Wine, so runs take turns.
mkdir -p "$(dirname "$bed")"
exec 9>"$bed.lock" && flock 9

if [ ! -e "$bed/usr/bin/wine-stable" ]; then
  command -v debootstrap >/dev/null || apt-get install -y -qq debootstrap
  debootstrap --variant=minbase --include=ca-certificates trixie "$bed"
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && chroot "$0" apt-get install -y -qq --no-install-recommends wine wine64' "$bed"
fi
[ -e "$bed/python/python.exe" ] || micromamba create -y -q --platform win-64 -c conda-forge -p "$bed/python" python=3.11

if ! cmp -s pyproject.toml "$bed/installed.toml"; then
  # pip judges markers by this machine, so the Windows-only dependency is named here.
  python3 -m pip install --quiet --upgrade --platform win_amd64 --python-version 3.11 --only-binary=:all: \
    --no-warn-conflicts --target "$site" '.[test]' colorama
  cp pyproject.toml "$bed/installed.toml"
fi
rm -rf "$site/dsh_reins" "$bed/checkout" && mkdir "$bed/checkout"
cp -r src/dsh_reins "$site"
cp -r tests benchmarks pyproject.toml "$bed/checkout"

[ $# -gt 0 ] || set -- -q "${portable[@]}"
# Users run from a virtual environment, whose python.exe is a launcher with the real one as its child.
exec unshare --mount bash -c '
  mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev"
  exec chroot "$0" env -i HOME=/root PATH=/usr/bin:/bin LANG=C.UTF-8 XDG_RUNTIME_DIR=/tmp WINEDEBUG=-all \
    WINEDLLOVERRIDES=mscoree,mshtml= WINEPATH="Z:\python;Z:\python\Library\bin" bash -c "
      cd /checkout; wine /python/python.exe -m venv --without-pip --system-site-packages venv </dev/null 2>&1 | cat
      wine venv/Scripts/python.exe -m pytest \"\$@\" </dev/null > >(cat) 2>&1
      status=\$?; wineserver -k; exit \$status" pytest "$@"' "$bed" "$@"
