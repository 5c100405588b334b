"""The paths that a sentence names."""

import re

_FLAGS = re.ASCII | re.IGNORECASE
_PATH = re.compile(
    r"""(?<![\w./\\~*:-])(?:
        (?:[A-Za-z]:|~)?[\w.*-]*+[/\\][\w.*/\\-]*                                   # vendor/, ~/notes, D:\data
        | [\w*-]*+(?:\.[A-Za-z][\w-]*+)+                                            # .env, *.sql
        | (?<=`)[\w-]++(?=`)                                                        # `raw`
        | [\w-]++(?=\ ?(?:(?:folder|dir|directory|module)\b|目[录錄]|文件夹|資料夾))  # the legacy folder
        | (?:(?<=files\ in\ )|(?<=thing\ in\ )|(?<=under\ ))[\w-]++                 # the files in raw
          (?=$|[,.;]|\ (?:or|and|please|yet|for|at\ all|again|ever)\b)
        | (?:vendor|node_modules|migrations|third_party|readme|changelog|license|(?:docker|make)file)\b
    )""",
    _FLAGS | re.VERBOSE,
)
_HAN_PATH = re.compile(r"(?<=[\s`“\"])(?=[\w./-]{0,80}[一-鿿])[\w.-]{1,80}?(?:/[\w./-]*|\.[A-Za-z]+)")
_NOT_PATHS = re.compile("and/or|e[.]g|i[.]e|ci/cd|the|this|that|any|a|my|our|other|same|it|t?here|place|general")
_KINDS_OF_FILE = {
    r"lock.?files?|锁文件|lock ?文件": ("*.lock", "*-lock.*", "go.sum"),
    r"\bci\b|流水线": (".github/workflows", ".gitlab-ci.yml", ".circleci", "Jenkinsfile"),
    r"\b(?:the|existing|any) tests\b|test files|测试(?:文件|用例|代码)": ("tests", "test_*", "*.test.*", "*_test.*"),
    r"迁移(?:文件|脚本)|migration (?:files?|scripts?)": ("migrations",),
}


def paths_in(phrase: str) -> tuple[str, ...]:
    named = [*_HAN_PATH.findall(phrase), *_PATH.findall(_HAN_PATH.sub(" ", phrase))]
    paths = [path.replace("\\", "/").rstrip(".") for path in named if not _NOT_PATHS.fullmatch(path.lower())]
    paths += [path for words, known in _KINDS_OF_FILE.items() if re.search(words, phrase, _FLAGS) for path in known]
    return tuple(dict.fromkeys(path for path in paths if path.strip("./")))
