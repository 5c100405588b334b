"""Programs that touch no file."""

from dsh_reins.review.programs import services, text
from dsh_reins.review.programs.rows import Row, inert, only_reports, tool
from dsh_reins.review.values import OPAQUE, SOME

ROWS = (
    Row("true false : sleep", inert(""), "read-only: sleep 1"),
    Row("whoami nproc arch uuidgen", inert(SOME), "read-only: whoami"),
    Row(
        "uname id groups uptime free df which whereis type tty locale getconf lscpu lsblk sw_vers vm_stat",
        inert(),
        "read-only: uname -a",
    ),
    Row(
        "tr expr cal yes pgrep pidof netstat who w lsb_release tput clear tasklist systeminfo ver",
        inert(),
        "read-only: tr a b",
    ),
    Row("vmstat pstree lsusb lspci lsmod mpstat iostat users logname factor help sync", inert(), "read-only: vmstat"),
    Row(
        "ifconfig ipconfig umask alias",
        only_reports("-a /all -S"),
        """
        read-only: ifconfig -a
        system: alias ls=id
        system: ifconfig eth0 down
        """,
    ),
    Row(
        "ldd",
        only_reports("--version"),
        """
        read-only: ldd --version
        system: ldd ./app
        """,
    ),
    Row(
        "ip",
        only_reports("a addr address r route link show -4 -6 -br -brief"),
        """
        read-only: ip addr
        system: ip link set eth0 down
        """,
    ),
    Row(
        "ulimit",
        only_reports("-a -n -s -u -c -v -H -S"),
        """
        read-only: ulimit -n
        system: ulimit -n 9999
        """,
    ),
    Row(
        "nvidia-smi",
        only_reports("-L -q"),
        """
        read-only: nvidia-smi -L
        system: nvidia-smi -r
        """,
    ),
    Row(
        "man",
        lambda run: run.flag("not-understood") if any(arg[:1] == "-" or "/" in arg for arg in run.args) else None,
        """
        read-only: man ls
        not-understood: man -P id ls
        """,
    ),
    Row(
        "seq",
        lambda run: SOME if all(arg.replace(SOME, "0").isdigit() for arg in run.args) else None,
        "read-only: seq 3",
    ),
    Row("pwd", lambda run: run.cwds[0] if len(run.cwds) == 1 else OPAQUE, "read-only: pwd"),
    Row(
        "hostname",
        lambda run: run.flag("system") if set(run.args) - {"-f", "-s", "-i", "-I"} else None,
        """
        read-only: hostname
        system: hostname other
        """,
    ),
    Row(
        "ss",
        tool("text", refuse="-K --kill -D --diag -F --filter"),
        """
        read-only: ss -ltn
        not-understood: ss -K dst 10.0.0.1
        """,
    ),
    Row(
        "top jobs wait",
        tool("text", refuse="-x -p"),
        """
        read-only: top -b
        not-understood: jobs -x id
        """,
    ),
    Row(
        "echo",
        text.echo,
        "read-only: echo hello",
    ),
    Row(
        "printf",
        text.printf,
        r"""
        read-only: printf '%s\n' a
        not-understood: printf -v 'a[$(id)]' x
        """,
    ),
    Row(
        "date",
        text.date,
        """
        read-only: date +%F
        system: date -s tomorrow
        """,
    ),
    Row(
        "ps",
        services.ps,
        """
        read-only: ps aux
        secret: ps eww
        """,
    ),
    Row("lsof", services.lsof, "read-only: lsof -i :3000"),
    Row(
        "printenv",
        text.print_environment,
        """
        read-only: printenv LANG
        secret: printenv
        """,
    ),
    Row(
        "test [",
        text.test,
        """
        read-only: test -f a
        not-understood: test -v 'a[$(id)]'
        """,
    ),
    Row("basename dirname", text.path_part, "read-only: basename a/b"),
    Row("realpath readlink", text.real_path, "read-only: realpath a"),
)
