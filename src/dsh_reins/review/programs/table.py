"""What everyday programs do. A program with no row here, in `toolchains.py` or in `wrappers.py` goes to review."""

from dsh_reins.review.programs import archives, files, searches, services, text, windows
from dsh_reins.review.programs.git import git
from dsh_reins.review.programs.rows import Handler, always, concern, each, inert, meaning, tool, verbs
from dsh_reins.review.values import OPAQUE, SOME, words

_GH_QUERIES = (
    "pr.view pr.list pr.diff pr.checks pr.status issue.view issue.list issue.status run.view run.list run.watch"
    " repo.view repo.list release.view release.list workflow.view workflow.list label.list search status auth.status"
    " gist.list project.list project.view project.item-list ruleset.list cache.list mr.view mr.list mr.diff ci.status"
)
_INSTALLS = "install reinstall add update upgrade"
_SYSTEM_PACKAGES = verbs(
    local="list show search info policy depends deps outdated leaves desc madison query",
    flags="--installed",
    other="system",
)


def _only(arguments: str) -> Handler:
    """With no arguments but these it only reports."""
    known = words(arguments)
    return lambda run: None if known.issuperset(run.args) else concern(run, "system")


PROGRAMS: dict[str, Handler] = {
    # They touch no file.
    **each("true false : sleep", inert("")),
    **each("whoami nproc arch uuidgen", inert(SOME)),
    **each("uname id groups uptime free df which whereis type tty locale getconf lscpu lsblk sw_vers vm_stat", inert()),
    **each("tr expr cal yes pgrep pidof netstat who w lsb_release tput clear tasklist systeminfo ver", inert()),
    **each("vmstat pstree lsusb lspci lsmod mpstat iostat users logname factor help sync", inert()),
    **each("ifconfig ipconfig umask alias", _only("-a /all -S")),
    "ldd": _only("--version"),
    "ip": _only("a addr address r route link show -4 -6 -br -brief"),
    "ulimit": _only("-a -n -s -u -c -v -H -S"),
    "nvidia-smi": _only("-L -q"),
    "man": lambda run: run.flag("not-understood") if any(arg[:1] == "-" or "/" in arg for arg in run.args) else None,
    "seq": lambda run: SOME if all(arg.replace(SOME, "0").isdigit() for arg in run.args) else None,
    "pwd": lambda run: run.cwds[0] if len(run.cwds) == 1 else OPAQUE,
    "hostname": lambda run: run.flag("system") if set(run.args) - {"-f", "-s", "-i", "-I"} else None,
    "ss": tool("text", refuse="-K --kill -D --diag -F --filter"),
    **each("top jobs wait", tool("text", refuse="-x -p")),
    "echo": text.echo,
    "printf": text.printf,
    "date": text.date,
    "ps": services.ps,
    "lsof": services.lsof,
    "printenv": text.print_environment,
    **each("test [", text.test),
    **each("basename dirname", text.path_part),
    **each("realpath readlink", text.real_path),
    # They read.
    "cat": text.cat,
    **each("head tail", tool("read", "-n --lines -c --bytes -s", prints="lines")),
    "wc": tool("look", refuse="--files0-from", prints="count"),
    "nl": tool("read", "-b -w -s -v -i -n"),
    "cut": tool("read", "-d -f -c -b --delimiter --fields"),
    "sort": tool(
        "read",
        "-k -t -S --key --field-separator",
        reads="--random-source",
        writes="-o --output -T --temporary-directory",
        refuse="--compress-program --files0-from",
        prints="lines",
    ),
    "uniq": tool("read", "-f -s -w", most=1, prints="lines"),
    "xxd": tool("read", "-l -s -c -g -o -n", most=1),
    "shuf": tool("read", "-n -i", reads="--random-source", writes="-o --output"),
    "iconv": tool("read", "-f -t", writes="-o --output"),
    "base64": tool("read", "-w", reads="--input", writes="-o --output"),
    "file": tool("look", refuse="-C --compile -f --files-from -m --magic-file"),
    "stat": tool("look", "-c --format --printf"),
    "paste": tool("read", "-d"),
    "join": tool("read", "-t -1 -2 -j -o -a -v -e"),
    "column": tool("read", "-s -c -o"),
    "od": tool("read", "-A -t -j -N"),
    "hexdump": tool("read", "-n -s -e", reads="-f"),
    "xmllint": tool("read", "--xpath", writes="--output -o", refuse="--shell --noent"),
    "less": text.pager,
    "split": files.split,
    "bat": tool("read", "-l -r --line-range --style", refuse="--pager --paging"),
    **each(
        "tac rev fold fmt expand unexpand comm cmp strings zcat bzcat xzcat zipinfo more bc numfmt tsort pr base32",
        tool(),
    ),
    **each(
        "md5sum sha1sum sha224sum sha384sum sha256sum sha512sum shasum b2sum cksum md5 readelf size otool",
        tool("read", "-a"),
    ),
    **each("nm objdump", tool(refuse="--plugin")),
    **each("sed gsed", text.sed),
    **each("awk gawk mawk nawk", text.awk),
    **each("jq yq gojq", text.jq),
    # They walk a tree.
    **each("grep egrep fgrep rgrep ggrep zgrep ug ugrep rg rga ag ack", searches.grep),
    **each("ls eza exa lsd dir", searches.ls),
    **each("fd fdfind", searches.fd),
    **each("du tokei cloc scc dust ncdu gdu", searches.measure),
    **each("find gfind bfs", searches.find),
    "tree": searches.tree,
    "diff": searches.diff,
    **each("locate plocate mlocate mdfind updatedb", always("wide-read")),
    # They write.
    **each("mkdir mkfifo", tool("touch", "-m --mode")),
    "touch": tool("touch", "-d --date -t -r --reference"),
    "truncate": files.truncate,
    **each("dos2unix unix2dos", tool("write")),
    **each("rm unlink shred rimraf trash trash-put srm del-cli", files.remove),
    **each("cp mv ln install", files.transfer),
    **each("chmod chown chgrp chattr setfacl", files.permissions),
    **each("gzip gunzip bzip2 bunzip2 xz unxz zstd", archives.compress),
    **each("tar bsdtar gtar", archives.tar),
    "rmdir": files.remove_empty,
    "rsync": files.rsync,
    "dd": files.dd,
    "mktemp": files.mktemp,
    "tee": files.tee,
    "zip": archives.zip_files,
    "unzip": archives.unzip,
    "patch": files.patch,
    "where": windows.where,
    "findstr": windows.findstr,
    "robocopy": windows.robocopy,
    "xcopy": windows.robocopy,
    **each("icacls takeown attrib cacls", windows.permissions),
    # Version control and trackers.
    "git": git,
    **each(
        "gh glab",
        meaning(
            verbs(
                "-R --repo",
                special={_GH_QUERIES: services.gh_query, "api": services.gh_api},
                local="version help",
                secret="auth secret ssh-key gpg-key",
                other="remote",
            ),
            push="pr.create mr.create",
            merge="pr.merge mr.merge",
        ),
    ),
    "bd": verbs(
        flags="--readonly --json --no-daemon",
        local="show list ready search blocked stats status count version help dep.tree",
    ),
    **each(
        "hg svn",
        meaning(
            verbs(local="status st log diff info blame annotate summary", refuse="--config --diff-cmd"),
            commit="commit ci",
            push="push",
        ),
    ),
    "jj": meaning(verbs(), commit="commit ci", push="git.push"),
    # Other processes, the network and the system.
    "kill": services.kill,
    "taskkill": services.taskkill,
    **each("pkill killall kill-port fuser fkill tskill", services.kill_by_name),
    **each("curl wget", services.download),
    **each(
        "docker podman",
        verbs(
            local="ps images logs version info top port image.ls container.ls volume.ls network.ls compose.ps"
            " compose.logs compose.ls compose.version system.df",
            publish="push image.push",
            secret="login inspect",
            other="system",
        ),
    ),
    "docker-compose": verbs("-f", local="ps logs version", other="system"),
    "systemctl": verbs(flags="--user --no-pager", local="status is-active is-enabled list-units", other="system"),
    **each("apt apt-cache brew dnf yum winget choco scoop", meaning(_SYSTEM_PACKAGES, install=_INSTALLS)),
    **each("apt-get apk zypper snap flatpak port", meaning(always("system"), install=_INSTALLS)),
    **each(
        "dpkg rpm pacman nix-env service launchctl mount umount diskutil fdisk"
        " parted mkfs mkfs.ext4 wipefs shutdown reboot halt poweroff useradd userdel usermod passwd iptables nft ufw"
        " sysctl modprobe defaults osascript open xdg-open reg setx sc net netsh msiexec diskpart format bcdedit pm2"
        " tmux screen rustup nvm pyenv asdf",
        always("system"),
    ),
    **each("crontab at schtasks husky lefthook direnv", always("plants")),
    **each("ssh-add ssh-keygen gpg security keyctl pass op vault secret-tool cmdkey history dotenv", always("secret")),
    **each(
        "ssh scp sftp ftp telnet nc ncat socat aws az gcloud gsutil ansible ansible-playbook pulumi"
        " netlify fly flyctl heroku wrangler firebase serverless sls cdk sam supabase psql mysql mongo mongosh"
        " redis-cli rclone http sendmail mail dropdb pg_restore flyway liquibase",
        always("remote"),
    ),
    **each("kubectl oc", meaning(verbs(special={"version": _only("--client")}, other="remote"), publish="apply")),
    "vercel": meaning(always("remote"), publish="*"),
    **each("twine semantic-release release-it changeset goreleaser gh-pages vsce", always("publish")),
    "reins": services.reins,
    "dsh": services.dsh,
}
