"""The words by which source code shows that it reaches for processes, the network, secrets or deletion.

Each language has a pattern that is tried where a word starts, and one for what starts with punctuation. Trying
both at every character takes several times as long.
"""

import re
from functools import cache

_ANY = r"""
    (?:subprocess|child_process|popen\w*|spawn\w*|Spawn\w*|exec(?:l\w*|v\w*|Sync|File\w*|a)|forkpty|killpg|ptrace
    |unlink\w*|rmtree|rmdir\w*|rmSync|removedirs|removeSync|remove_(?:file|dir|tree|entry)\w*|RemoveAll|rm_rf?|rimraf
    |emptyDir\w*|send2trash|truncateSync|ch(?:mod|own|dir)(?:Sync)?|symlink\w*|hardlink_to|socket\w*|WebSocket
    |XMLHttpRequest|EventSource|urlopen|expanduser|expandvars|homedir|UserHomeDir|home_dir|getpwuid|keyring|keytar
    |dsh_reins|ProcessBuilder|getRuntime|HttpClient|shell_exec|passthru|proc_open|dlopen|install\.packages)\b
    |fork\s*[($\d]|kill\s*[($\d]|truncate\s*[($\d]|system\b(?=\s*[("'$@])|e(?<!\.e)(?:val|xec)\s*\(
    |[dD](?i:rop\s+(?:table|database)|elete\s+from\s+\w+\s*(?:where\b|["';]))|[tT](?i:runcate\s+table)
    |(?:https?|ftp|wss?|s3|postgres\w*|mysql|redis|mongodb[+\w]*)://(?!(?:\w+\.)?example\.(?:com|org)|www\.w3\.org)
"""
_PYTHON = r"""
    (?:__import__|__builtins__|builtins|__subclasses__|__globals__|import_module|spec_from_file_location|runpy|ctypes
    |cffi|pty|pexpect|psutil|multiprocessing|winreg|webbrowser|marshal|b64decode|create_subprocess_\w+|open_connection
    |startfile|environb|pickle\.loads?|sys\.modules|Path\.home|shutil\.(?:move|copytree)|run_path|call_command|pardir)\b
    |(?:import|from)\b[\w\s,.]{0,120}?(?<![\w.])(?:requests|httpx|aiohttp|urllib3?(?!\.parse)|http|ftplib|imaplib
    |poplib|telnetlib|xmlrpc|paramiko|fabric|invoke|plumbum|sh|google|docker|git|pip
    |redis|psycopg\w*|pymongo|pymysql|websockets?|grpc|openai|anthropic|posix|nt|_\w*thread)\b
    |os\s*\.\s*(?:remove|system|fork|kill|rename\w*|replace|link|__\w+)\b|os\s+as\b|shutil\s+as\b
    |from\s+(?:os|shutil)\s+import\s+(?!(?:path|getcwd|listdir|makedirs|sep)\s*[;\n])
    |cwd\(\)\.parent|dirname\(\s*os\.getcwd|e(?:val|xec)\b\s*[),;\n]
    |(?:environ|getenv)\b(?!\s*(?:\[|\(|\.(?:get|setdefault|pop)\()\s*["'])
"""
_PYTHON_MARKS = r"""
    [=(,\[]\s*(?:os|shutil)\s*[),;\n\]]|\.home\(\)|\.parents?\b.{0,20}\bwrite
"""
_JAVASCRIPT = r"""
    (?:fetch|Function|worker_threads|createRequire|getBuiltinModule|mainModule|binding|atob|globalThis|Reflect|rm|eval
    |rename(?:Sync)?|link(?:Sync)?(?=\s*\())\b(?![\w-])|constructor\b(?!\s*\([^"'`])|Bun\.(?:\$|connect|listen|serve|s3|sql|env)
    |Deno\.(?!read|writeText|args)|(?:require|import)\s*\(\s*(?!["'][^"'\\]*["']\s*\))|fs\s*\[|process\s*\[
    |process\.env\b(?!\s*(?:\.\w|\[\s*["']))
"""
_JAVASCRIPT_MARKS = r"""
    \$`|\.(?:remove|delete)\(\s*(?:\)|["'`])|\)\s*\[\s*["'`]|\}\s*=\s*process\b|\\u00[4-7]
    |["'`](?:node:)?(?:https?|http2|net|tls|dgram|dns|cluster|vm|inspector|axios|undici|got|ws|ssh2|shelljs|zx|del|bun:ffi
    |node-fetch|cross-spawn|pg|mysql2?|mongodb|ioredis|puppeteer|playwright|simple-git|trash)["'`]
"""
_OTHER = r"""
    (?:qx|system|exec|eval|syscall|remove|Remove|delete|Delete\w*|rename|rm|send|FileUtils|Open3|Kernel|LWP|IPC|HTTP
    |Process|Command|curl\w*|fsockopen|download\.file|environ|Environ|ENV|execute|run|pipeline|java\.net|user\.home)\b
    |open\b[^;\n]{0,80}\||Net::|std::(?:process|net)|open-uri|net/http|Dir\.home
"""
_OTHER_MARKS = r"""
    `|%x|"(?:os/exec|net(?:/\w+)?)"
"""
_COMPILED = r"""
    (?:syscall|remove|Remove|Delete\w*|deleteIfExists|rename|Rename|Process|Command|curl\w*|environ|Environ
    |java\.net|user\.home)\b|std::(?:process|net)
"""
_COMPILED_MARKS = r"""
    \.delete\(\s*\)|"(?:os/exec|net(?:/\w+)?)"
"""
_OWN = {
    "python": (_PYTHON, _PYTHON_MARKS),
    "javascript": (_JAVASCRIPT, _JAVASCRIPT_MARKS),
    "compiled": (_COMPILED, _COMPILED_MARKS),
}


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    words, marks = _OWN.get(language, (_OTHER, _OTHER_MARKS))
    return re.compile(rf"\W(?=\w)({_ANY}|{words})", re.VERBOSE), re.compile(f"({marks})", re.VERBOSE)


def risky_identifier(text: str, language: str) -> str:
    """Empty when there is none."""
    for pattern in _patterns(language):
        if found := pattern.search(" " + text):
            return found[1].strip()
    return "dotenv" if "dotenv" in text else ""
