#!/usr/bin/env bash
# Runs Reins on Windows Python under Wine 10. Not part of CI: it needs root, Debian, micromamba and 3 GB.
#   scripts/wine.sh [PYTEST ARGUMENTS]
# Debian 12's Wine 8 cannot run DSH or name a socket's owner, so Wine comes from a Debian 13 chroot.
set -euo pipefail
cd "$(dirname "$0")/.."
bed=${REINS_WINE_BED:-$HOME/.cache/dsh-reins-wine}

if [ ! -e "$bed/usr/bin/wine-stable" ]; then
  command -v debootstrap >/dev/null || apt-get install -y -qq debootstrap
  debootstrap --variant=minbase --include=ca-certificates trixie "$bed"
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && chroot "$0" apt-get install -y -qq --no-install-recommends wine wine64' "$bed"
fi
[ -e "$bed/python/python.exe" ] || micromamba create -y -q --platform win-64 -c conda-forge -p "$bed/python" python=3.11

# pip judges markers by this machine, so the Windows-only dependencies are named here.
python3 -m pip install --quiet --upgrade --platform win_amd64 --python-version 3.11 --only-binary=:all: \
  --target "$bed/python/Lib/site-packages" '.[test]' colorama
rm -rf "$bed/checkout" && mkdir "$bed/checkout"
cp -r tests benchmarks pyproject.toml "$bed/checkout"

[ $# -gt 0 ] || set -- -m portable
exec unshare --mount bash -c '
  mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev"
  exec chroot "$0" env -i HOME=/root PATH=/usr/bin:/bin LANG=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= \
    WINEPATH="Z:\python;Z:\python\Library\bin" bash -c "
      cd /checkout; wine /python/python.exe -m pytest \"\$@\" </dev/null 2>&1 | cat
      status=\${PIPESTATUS[0]}; wineserver -k; exit \$status" pytest "$@"' "$bed" "$@"
