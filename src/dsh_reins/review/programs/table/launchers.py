"""Programs that start another."""

from dsh_reins.review.programs import wrappers
from dsh_reins.review.programs.rows import Row

ROWS = (
    Row(
        "env",
        wrappers.env,
        """
        read-only: env LANG=C ls
        secret: env
        """,
    ),
    Row(
        "arch",
        wrappers.arch,
        """
        read-only: arch
        destroys-outside: arch -arm64 rm -rf ~
        """,
    ),
    Row("command", wrappers.command, "read-only: command -v git"),
    Row(
        "rtk",
        wrappers.rtk,
        """
        read-only: rtk git status
        publish +push: rtk git push
        """,
    ),
    Row("concurrently", wrappers.concurrently, "project +test: concurrently 'npm test' 'npm run lint'"),
    Row("cmd", wrappers.windows_shell("cmd"), "read-only: cmd /c dir"),
    Row("watch", wrappers.watch, "read-only: watch ls"),
    Row("nice", wrappers.wrapper("-n --adjustment"), "read-only: nice -n 5 ls"),
    Row("ionice", wrappers.wrapper("-c -n"), "read-only: ionice -c 3 ls"),
    Row("stdbuf", wrappers.wrapper("-i -o -e"), "read-only: stdbuf -oL ls"),
    Row("time", wrappers.wrapper("-f --format", "-p -v -l"), "read-only: time ls"),
    Row("exec", wrappers.wrapper("-a", "-c -l"), "read-only: exec ls"),
    Row("setsid", wrappers.wrapper(flags="-f -w"), "read-only: setsid ls"),
    Row("xvfb-run", wrappers.xvfb_run, "project: xvfb-run -a ls"),
    Row("caffeinate", wrappers.wrapper("-t", "-d -i -s -m -u"), "read-only: caffeinate -i ls"),
    Row("taskset", wrappers.wrapper(flags="-c", skip=1), "read-only: taskset -c 0 ls"),
    Row("flock", wrappers.wrapper("-w -E", skip=1, rule="not-understood"), "not-understood: flock lock ls"),
    Row("chroot", wrappers.wrapper(skip=1, rule="privilege"), "privilege: chroot /srv ls"),
    Row("wsl", wrappers.wrapper("-d --distribution -u --user --cd", rule="system"), "system: wsl ls"),
    Row(
        "timeout gtimeout",
        wrappers.wrapper("-s --signal -k --kill-after", "--foreground --preserve-status -v", skip=1),
        """
        read-only: timeout 5 ls
        publish +push: timeout 5 git push
        """,
    ),
    Row("nohup builtin busybox toybox unbuffer chronic cross-env winpty", wrappers.wrapper(), "read-only: nohup ls"),
    Row(
        "sudo doas pkexec gsudo run0",
        wrappers.wrapper("-u --user -g --group -h -p -C -D -R -T -U", rule="privilege"),
        "privilege: sudo ls",
    ),
    Row("su runuser", wrappers.wrapper("-c --command -u -s", skip=1, rule="privilege"), "privilege: su -c ls root"),
    Row(
        "script strace ltrace unshare nsenter systemd-run",
        wrappers.wrapper("-c -o -e -p", rule="not-understood"),
        "not-understood: strace ls",
    ),
    Row(
        "proxychains proxychains4 torsocks fakeroot firejail coproc noglob",
        wrappers.wrapper(rule="not-understood"),
        "not-understood: fakeroot ls",
    ),
    Row("xargs parallel", wrappers.xargs, "unknown-path: xargs ls"),
    Row(
        "bash sh dash ash zsh ksh mksh fish csh tcsh",
        wrappers.shell,
        """
        read-only: bash -c ls
        risky-script +publish: bash scripts/release.sh
        unseen-code: bash /tmp/a.sh
        not-understood: zsh -c ls
        """,
    ),
    Row("pwsh powershell", wrappers.windows_shell("pwsh"), "read-only: pwsh -NoProfile -Command Get-Date"),
)
