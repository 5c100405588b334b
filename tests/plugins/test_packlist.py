"""Our list of a package's files, beside `npm pack`."""

import json
import shutil
import subprocess

import pytest

from dsh_reins.plugins.source.packlist import packed

FILES = """
    index.js main.js browser.js README.md readme.txt LICENSE CHANGELOG.md notes.md a.orig ._x npm-debug.log .eslintrc
    package-lock.json pnpm-lock.yaml yarn.lock .npmrc .git/HEAD bin/cli.js bin/other.js node_modules/dev/index.js
    dist/index.js dist/index.js.map dist/node_modules/inner/index.js dist/.hidden dist/deep/er/a.css dist/README.md
    src/a.ts src/a.test.ts src/index.js src/dist/b.js lib/keep.log lib/drop.log lib/a.js lib/yarn.lock 词典/字.txt
"""
CASES = [
    ({}, {}),
    ({"main": "dist/index.js"}, {".gitignore": "dist\n*.log\n!keep.log\n"}),
    ({"main": "dist/index.js", "bin": "lib/a.js"}, {".gitignore": "/dist/\nlib/*\n*.map\n"}),
    ({}, {".gitignore": "dist/\n", ".npmignore": "# Sources\r\n/src\r\n*.{map,md}\r\n"}),
    ({}, {".npmignore": "*.log\n", "lib/.gitignore": "a.js\n!keep.log\n"}),
    ({}, {".npmignore": "DIST/deep\n**/*.test.ts\nbin/*\n!bin/cli.js\n"}),
    ({"files": ["dist"]}, {".gitignore": "dist\n"}),
    ({"files": ["docs/**", "./lib/", "index.js"]}, {}),
    ({"files": ["lib"], "main": "main.js", "browser": "browser.js", "bin": {"x": "./bin/cli.js"}}, {}),
    ({"files": [], "bin": "bin/cli.js"}, {}),
    ({"files": ["dist/**/*.{js,css}", "!dist/deep"]}, {}),
    ({"files": ["dist", "src/*", "!**/*.map", "!*.test.ts"]}, {}),
    ({"files": ["*.js", "*.md", "词典"]}, {}),
    ({"files": ["**/*.js"]}, {}),
    ({"files": ["lib", "a.orig", "package-lock.json"]}, {"lib/.npmignore": "*.log\n"}),
    ({}, {".npmignore": "**/*\n!dist/index.js\n!lib/*.js\n"}),
    ({}, {".npmignore": "*\n!/dist/deep/er/a.css\n"}),
    ({"files": ["dist/**/*.@(js|css)", "lib/a?(.min).js"]}, {}),
    ({"files": ["dist", "!dist/index.js"]}, {}),
    ({"files": ["dist", "!dist/index.js"], "main": "dist/index.js"}, {}),
    ({"files": ["!dist/index.js", "dist"]}, {}),
    ({"files": ["dist/index.js.map", "lib", "!**/*.map"]}, {}),
    ({"files": ["dist/!(*.map)"]}, {}),
    ({"files": ["src/**/!(*.test).ts", "lib/!(keep|a).@(log|js)"]}, {}),
    ({"files": ["dist/*.!(map)", "bin/+([a-l]).js", "lib/*(a|b).js"]}, {}),
    ({"files": ["lib", "!lib/*.!(js)"]}, {}),
    ({"files": ["l*", "dist/d*", "b*/"]}, {}),
    ({"files": ["*"]}, {}),
    ({}, {".npmignore": "lib/!(keep.*)\n*.!(js|json|log|lock)\n"}),
    ({"files": ["lib"], "directories": {"bin": "./bin"}}, {}),
    ({"files": ["src", "!src/**/!(*.ts)"]}, {}),
    ({"files": ["dist/!(deep)/**", "!(src|dist)/*.js"]}, {}),
    ({"files": ["v{1..2}.js", "w[[:digit:]].js"]}, dict.fromkeys(("v2.js", "v3.js", "w1.js", "wa.js"), "")),
    ({"files": ["lib"], "bin": ["bin/cli.js"]}, {}),
    ({}, {".npmignore": "*\n!dist/\n!lib/*\n"}),
    ({}, {".npmignore": "*\n!*/\n!*.js\n"}),
    ({}, {".npmignore": "**\n!**/*.js\n"}),
    ({}, {".npmignore": "dist/**\n!dist/**/*.css\n"}),
]


def package(folder, manifest, ignores):
    texts = dict.fromkeys(FILES.split(), "") | ignores
    texts["package.json"] = json.dumps({"name": folder.name, "version": "1.0.0", **manifest})
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_it_takes_the_files_that_npm_takes(tmp_path):
    folders = [package(tmp_path / f"case-{number}", *case) for number, case in enumerate(CASES)]
    argv = [shutil.which("npm"), "pack", "--dry-run", "--json", "--offline", f"--cache={tmp_path / 'cache'}", *folders]
    answers = json.loads(subprocess.run(argv, cwd=tmp_path, capture_output=True, check=True).stdout)
    differences = [
        (case, sorted(different))
        for folder, case, answer in zip(folders, CASES, answers, strict=True)
        if (different := packed(folder, case[0]) ^ {file["path"] for file in answer["files"]})
    ]
    assert not differences, differences


def test_it_takes_the_patch_and_no_secret_and_nothing_from_outside(tmp_path):
    (tmp_path / "outside.js").write_text("")
    manifest = {"files": [".env", "../outside.js"], "main": "../outside.js", "dsh": {"bundle": {"patch": "./p.yml"}}}
    folder = package(tmp_path / "p", manifest, {".env": "KEY=1", "p.yml": "[]"})
    assert packed(folder, manifest) == {"package.json", "README.md", "readme.txt", "LICENSE", "p.yml"}
