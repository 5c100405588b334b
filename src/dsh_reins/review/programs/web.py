"""Requests made with curl, wget and PowerShell's web cmdlets."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from dsh_reins.review import environment
from dsh_reins.review.programs import hosts, rows
from dsh_reins.review.programs.options import Options
from dsh_reins.review.run import Run
from dsh_reins.review.values import UNKNOWN, words

_CURL_VALUED = words(
    "-H --header -o --output -w --write-out -m --max-time --connect-timeout --retry --retry-delay -X --request -A"
)
_CURL_PLAIN = _CURL_VALUED | words(
    "-s -S -f -i -I -v -k --silent --show-error --fail --include --head --compressed --retry-connrefused"
)
_CURL_SENDS = words("-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file")
_CURL = _CURL_VALUED | _CURL_SENDS | words("-u --user -b --cookie -c --cookie-jar -e --referer -x --proxy")
_WGET_SENDS = words("--post-data --post-file --body-data --body-file")
_WGET = _WGET_SENDS | words("-O --output-document -o -P -T -t --method --header")
# Servers do not all keep to the rule that a GET changes nothing.
_ACTS = re.compile(
    r"(?<![a-z])(?<!password.)(?:reset|drop|wipe|purge|truncate|flush|destroy|nuke|(?:re)?seed|migrate|rollback|delete"
    r"|remove|clear|shutdown|restart|kill|deploy|publish)(?:all|db)?(?![a-z]|.password|\.\w+$)"
)


def request(run: Run, urls: Sequence[str], *, reads: bool, is_plain: bool) -> None:
    """Only a plain GET from this machine, such as a health check of the project's server, needs no review."""
    urls = [each if "://" in each else f"http://{each}" for each in urls]
    local = all(url.startswith("http") and not environment.remote_address(url) and "@" not in url for url in urls)
    acts = any(_ACTS.search(_route(url)) for url in urls)
    if acts if local else not reads:
        rows.concern(run, "remote")
    elif local and reads and is_plain and not re.search(rf"[{UNKNOWN}@]|%output|:///|reins|token=", " ".join(run.args)):
        run.flag("project-code")
    else:
        rows.concern(run, "network")
    if not local:
        run.needs(hosts=hosts.in_urls(urls))
    for url in urls:
        run.effect("network", hosts.with_port(url))


def _route(url: str) -> str:
    """What follows the host, in lower case, with the words of `resetDb` set apart."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", unquote(re.sub(r"^\w+://[^/?]*", "", url))).lower()


def download(run: Run) -> None:
    if run.args in rows.ASKS_ABOUT_ITSELF:
        return
    is_curl = run.name == "curl"
    options = Options(run, _CURL if is_curl else _WGET)
    for file in options.values("-o", "--output", "-O", "--output-document"):
        if file not in ("", "-"):
            run.overwrite(file)
    if options.has("-O", "--remote-name") if is_curl else not options.has("-O", "--output-document", "--spider"):
        run.write(".", tree=True)
    sends = options.spelled(*(_CURL_SENDS if is_curl else _WGET_SENDS)) and not options.spelled("-G", "--get")
    methods = {method.upper() for method in options.values("-X", "--request", "--method")}
    reads = methods <= {"GET", "HEAD", "OPTIONS"} and not sends
    request(run, options.operands, reads=reads, is_plain=is_curl and options.only(_CURL_PLAIN))
