"""Programs that touch no file."""

from dsh_reins.review.programs import services, text, windows
from dsh_reins.review.programs.rows import Row, inert, only_reports, reports
from dsh_reins.review.values import SOME

ROWS = (
    Row("true false : sleep", inert(""), "read-only: sleep 1"),
    Row("whoami logname tty uuidgen", reports("-rst", prints=SOME), "read-only: whoami"),
    Row("nproc", reports("--all --ignore=", prints=SOME), "read-only: nproc --all"),
    Row(
        "uname",
        reports("-amnprsvio --all --machine --kernel-name --kernel-release"),
        """
        read-only: uname -a
        unknown-argument: uname -S other
        """,
    ),
    Row("id groups", reports("-gGnruZ", operands=True), "read-only: id -u"),
    Row("uptime", reports("-ps --pretty --since"), "read-only: uptime"),
    Row("free", reports("-bkmghltw -cs= --human --si --mega --giga --total"), "read-only: free -h"),
    Row(
        "df",
        reports("-ahHiklmgPT -Btx= --human-readable --inodes --total --output --print-type", operands=True),
        "read-only: df -h .",
    ),
    Row("which whereis type", reports("-abmpPst --all", operands=True), "read-only: which -a git"),
    Row("locale getconf", reports("-ackm", operands=True), "read-only: locale -a"),
    Row("lscpu lsblk", reports("-abdeflmpJ -o= --json --output=", operands=True), "read-only: lsblk -f"),
    Row(
        "sw_vers",
        only_reports("-productName -productVersion -buildVersion --productVersion"),
        "read-only: sw_vers -productVersion",
    ),
    Row("lsb_release", reports("-acdirs"), "read-only: lsb_release -a"),
    Row("tr expr cal yes factor help", inert(), "read-only: tr -d a"),
    Row(
        "pgrep pidof",
        reports("-acfilnoqsvx -dgGPtuU= --full --list-full --list-name --count --exact", operands=True),
        """
        read-only: pgrep -fl node
        unknown-argument: pgrep --signal 9 node
        """,
    ),
    Row("netstat", reports("-abeilnoprstuvwx46", operands=True), "read-only: netstat -ano"),
    Row("who w users", reports("-abhHmqsu", operands=True), "read-only: who"),
    Row("tput", reports("-T=", operands=True), "read-only: tput cols"),
    Row(
        "tasklist systeminfo",
        windows.local_report,
        """
        read-only: tasklist /FI 'PID eq 4'
        remote: tasklist /S other
        """,
    ),
    Row("vmstat", reports("-admstw", operands=True), "read-only: vmstat 1 3"),
    Row("iostat", reports("-dhmstxz", operands=True), "read-only: iostat -x 1 3"),
    Row("mpstat", reports("-P=", operands=True), "read-only: mpstat -P ALL"),
    Row("pstree", reports("-aAlpsu", operands=True), "read-only: pstree -p"),
    Row("lspci", reports("-kntv"), "read-only: lspci -v"),
    Row("lsusb", reports("-tv"), "read-only: lsusb -t"),
    Row("clear ver sync lsmod vm_stat", reports(), "read-only: clear"),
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
        only_reports("-L -q --list-gpus --query-gpu= --query-compute-apps= --format="),
        """
        read-only: nvidia-smi -L
        read-only: nvidia-smi --query-gpu=name,memory.used --format=csv
        system: nvidia-smi -r
        """,
    ),
    Row(
        "man",
        text.man,
        """
        read-only: man ls
        not-understood: man -P id ls
        """,
    ),
    Row(
        "seq",
        text.seq,
        "read-only: seq 3",
    ),
    Row("pwd", text.pwd, "read-only: pwd"),
    Row(
        "hostname",
        only_reports("-f -s -i -I --fqdn"),
        """
        read-only: hostname
        system: hostname other
        """,
    ),
    Row(
        "ss",
        reports("-ahHlnprstuwxemio46 --listening --numeric --processes --tcp --udp", operands=True),
        """
        read-only: ss -ltn
        unknown-argument: ss -K dst 10.0.0.1
        """,
    ),
    Row("top", reports("-bcHi1 -w? -dnopuUl="), "read-only: top -b -n 1"),
    Row(
        "jobs wait",
        reports("-lnrs", operands=True),
        """
        read-only: jobs -l
        unknown-argument: jobs -x id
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
