"""What each ecosystem's compilers, test runners, linters and package managers do."""

from dsh_reins.review import names
from dsh_reins.review.programs import interpreters, packages, rows, scripts, tasks
from dsh_reins.review.programs.interpreters import fetch_and_start, install, run_sources, start, uninstall
from dsh_reins.review.programs.options import Options
from dsh_reins.review.programs.rows import Handler, always, checker, each, goals, meaning, system_wide_with, verbs
from dsh_reins.review.trace import Run
from dsh_reins.review.values import UNKNOWN, words


def formatter(valued: str = "") -> Handler:
    """It loads no project code: it reads its operands, and rewrites them under `-w`."""

    def handle(run: Run) -> None:
        options = Options(run, words(valued), clusters=False)
        if not options.only(words("-l -d -s -e -w -i -extra --version") | words(valued)):
            rows.project(run)
        for operand in options.operands:
            run.search(operand, content=True)
            if options.has("-w", "-i"):
                run.write(operand, None, tree=True)

    return handle


def _go_env(run: Run) -> str | None:
    if any(arg.lstrip("-")[:1] in ("w", "u") and arg.startswith("-") for arg in run.args):
        run.flag("system")
    rows.query(run, network=False)
    usual = {"GOPATH": "go", "GOMODCACHE": "go/pkg/mod"}.get(" ".join(run.args))
    return f"{run.trace.place.home}/{usual}" if usual else None


def _mise_exec(run: Run) -> None:
    rows.project(run, ())
    if "--" in run.args and not any(arg.startswith("-") for arg in run.args[: run.args.index("--")]):
        run.spawn(run.args[run.args.index("--") + 1 :])
    else:
        run.flag("not-understood")


def _deno_eval(run: Run) -> None:
    run.args = ("-e", *run.args)
    interpreters.node(run)


def _msbuild(run: Run) -> None:
    """Its targets and properties are options, such as `/t:Publish`."""
    rows.project(run)
    if any(arg[:1] in "-/" and names.risky_word(f"build {arg}") for arg in run.args):
        run.flag("risky-script")


def _sqlite(run: Run) -> None:
    options = Options(run, clusters=False)
    database, *statements = options.operands or [""]
    run.read(database)
    sql = " ".join(statements).lower()
    queries = [
        each.split()[0] for text in statements for each in text.lower().replace("\n", ";").split(";") if each.strip()
    ]
    plain = options.only(words("-header -column -json -csv -line -readonly -box -table"))
    reads = bool(queries) and set(queries) <= {"select", ".schema", ".tables", ".indexes"}
    if not (plain and reads) or any(word in sql for word in ("file", "load_extension", "edit", "fsdir", UNKNOWN)):
        rows.concern(run, "remote")


_PIP = verbs(
    "--cache-dir",
    flags="-q --quiet -v --no-cache-dir --disable-pip-version-check",
    refuse="--log --python",
    local="list show freeze check help tree",
    query="index.versions",
    special={"install download wheel sync compile": install, "uninstall": uninstall},
    other="system",
)
_PYTHON_PROJECT = verbs(
    flags="-q -v -n --no-interaction",
    project="build check show list graph export version env.info test fmt lock",
    publish="publish",
    special={"install add remove update sync": install, "run": start},
)
_GO_SHARED = "-cache --cache -modcache --modcache -fuzzcache --fuzzcache -i --i -r --r"
_ELIXIR = interpreters.interpreter("-e --eval", "--no-start")
_FRAMEWORK = checker("deploy publish login upload eject migrate submit release add update upgrade telemetry")

PROGRAMS: dict[str, Handler] = {
    # JavaScript
    **each("npm pnpm yarn bun", packages.manager),
    **each("npx bunx pnpx", packages.execute),
    **each("npm-run-all run-s run-p turbo nx lerna", packages.run_all),
    **each("node nodejs tsx ts-node vite-node nodemon", interpreters.node),
    **each(
        "tsc tsgo vue-tsc svelte-check tsup tsdown esbuild swc babel rollup webpack rspack parcel"
        " eslint oxlint biome prettier stylelint dprint knip madge depcheck publint typedoc sass"
        " postcss tailwindcss markdownlint markdownlint-cli markdownlint-cli2 commitlint cspell orval tsc-alias"
        " openapi-typescript graphql-codegen size-limit xo standard tsd",
        checker(),
    ),
    **each(
        "vite next nuxt nuxi astro remix ng nest gatsby docusaurus vitepress storybook react-scripts svelte-kit"
        " vue-cli-service expo tauri jekyll mdbook zola",
        _FRAMEWORK,
    ),
    "hugo": system_wide_with(_FRAMEWORK, "clean"),
    **each("mkdocs", checker("gh-deploy")),
    **each("gulp grunt", goals()),
    **each("c8 nyc", start),
    "playwright": verbs(project="test show-report", other="system"),
    "cypress": meaning(verbs(project="run verify", refuse="--record"), test="run"),
    "prisma": verbs(project="generate validate format", other="risky-script"),
    "drizzle-kit": verbs(project="generate check", other="risky-script"),
    "deno": meaning(
        verbs(
            project="test check lint fmt bench doc info compile cache",
            publish="publish deploy",
            special={"run": interpreters.node, "eval": _deno_eval},
        ),
        install="install add",
    ),
    # Python
    **each("python pypy py", interpreters.python),
    "pip": _PIP,
    **each("poetry pdm pipenv hatch rye pixi", _PYTHON_PROJECT),
    "uv": meaning(
        verbs(
            "--cache-dir --project --directory",
            flags="-q --quiet --no-cache --offline",
            local="version help python.list python.find cache.dir",
            project="venv build tree export init format",
            publish="publish",
            special={
                "sync add remove lock": install,
                "pip": _PIP,
                "run": start,
                "tool.run": fetch_and_start,
                "tool": uninstall,
            },
            other="system",
        ),
        install="tool.install tool.upgrade",
    ),
    "uvx": fetch_and_start,
    "pipx": meaning(
        verbs(local="list", special={"run": fetch_and_start}, other=uninstall), install="install upgrade inject"
    ),
    **each(
        "conda mamba micromamba",
        meaning(
            verbs(local="list info env.list", special={"run": start}, other=uninstall),
            install="install update upgrade create",
        ),
    ),
    **each(
        "mypy pyright basedpyright pyre ty ruff black isort flake8 pylint pycodestyle pydocstyle"
        " pyflakes autopep8 yapf bandit vulture codespell sphinx-build pyproject-build cython"
        " virtualenv lint-imports yamllint sqlfluff pip-audit ansible-lint",
        checker(),
    ),
    **each("pip-compile pip-sync", install),
    **each("tox nox", meaning(goals(), test="*")),
    "invoke": goals(),
    **each("uvicorn gunicorn hypercorn streamlit", run_sources),
    "coverage": verbs(project="report html xml json combine erase", special={"run": interpreters.python}),
    "flask": verbs("--app -A", flags="--debug", project="run routes", other="risky-script"),
    "django-admin": verbs(project="test check runserver makemigrations showmigrations", other="risky-script"),
    "alembic": verbs(project="history heads current check revision", other="risky-script"),
    "maturin": verbs(project="build develop", publish="publish upload"),
    "pre-commit": verbs(project="run validate-config", other="plants"),
    # Go
    "go": meaning(
        verbs(
            "-C",
            refuse="-exec -toolexec -vettool --exec --toolexec",
            local="version help",
            project="build test vet fmt list doc generate fix mod work get tool.cover tool.pprof",
            system="install telemetry",
            special={"run tool": run_sources, "env": _go_env, "clean": system_wide_with(checker(), _GO_SHARED)},
        ),
        install="get install mod.download mod.tidy",
    ),
    **each("gofmt gofumpt shfmt", formatter("-r")),
    **each(
        "staticcheck goimports govulncheck gosec revive errcheck gopls mockgen stringer"
        " fieldalignment modernize deadcode gocyclo dupl benchstat swag sqlc templ protoc",
        checker(),
    ),
    "golangci-lint": system_wide_with(checker(), "cache"),
    "buf": verbs(project="lint build generate format breaking", publish="push"),
    # Rust
    "cargo": meaning(
        verbs(
            "--manifest-path --color",
            flags="-q --quiet -v --locked --offline --frozen",
            refuse="--config --git --registry --index",
            local="version help",
            query="search info",
            project="build b check c test t bench clippy fmt doc tree metadata fetch update add remove fix nextest"
            " expand audit deny llvm-cov tarpaulin machete init new generate-lockfile package insta.test"
            " tauri.build tauri.dev",
            publish="publish yank owner",
            system="install uninstall",
            secret="login logout",
            special={"run r xtask": run_sources, "clean": system_wide_with(checker(), "gc")},
        ),
        install="install add update fetch",
        test="t",
    ),
    **each("rustfmt wasm-pack", checker("publish login")),
    # C, C++ and other compiled languages
    **each("cc c++ gcc g++ clang clang++ rustc javac kotlinc swiftc ghc gfortran nasm cl", interpreters.compiler),
    **each("clang-format clang-tidy cppcheck ar ld ranlib gcov lcov pkg-config configure autoreconf", checker()),
    **each("make gmake", tasks.make),
    "cmake": checker("--install -E -P install install/strip uninstall deploy publish"),
    **each("ninja meson scons", goals("-C -j")),
    "xmake": system_wide_with(goals("-C -j"), "global g require repo update service"),
    **each("bazel bazelisk", system_wide_with(goals("-j"), "clean shutdown")),  # Its output lies in the home folder.
    "buck2": system_wide_with(goals("-j"), "kill killall"),
    "zig": verbs(local="version", project="test fmt build-exe", special={"build": goals(), "run": run_sources}),
    "swift": verbs(project="build test package.resolve format", special={"run": run_sources}),
    "xcodebuild": checker("-exportArchive install -allowProvisioningUpdates"),
    **each(
        "cabal stack",
        verbs(project="build test bench check haddock", refuse="--exec --copy-bins", special={"run": run_sources}),
    ),
    **each("dune", verbs(project="build test runtest fmt clean")),
    # The JVM and .NET
    **each("mvn mvnw", goals("-f -pl -P -T -s", routine="install")),
    **each("gradle gradlew", system_wide_with(goals("-p -x --tests"), "--stop --scan cleanBuildCache")),
    **each("sbt lein ant mill", goals()),
    "java": lambda run: None if run.args in (("-version",), ("--version",)) else run_sources(run),
    "dotnet": meaning(
        verbs(
            project="build test restore clean format pack list add sln new tool.restore",
            publish="nuget publish",
            risky_script="ef",
            system="tool workload dev-certs new.install new.uninstall new.update",
            secret="user-secrets",
            special={"run watch": run_sources, "msbuild": _msbuild},
            flags="--info --list-sdks --list-runtimes",
            local="-",
        ),
        install="add restore tool.install tool.update",
    ),
    "msbuild": _msbuild,
    # Ruby, PHP, Perl, Elixir, Dart, Lua and R
    "ruby": interpreters.interpreter("-e", "-w -c -n -p -l -a -i -I"),
    "perl": interpreters.interpreter("-e -E", "-w -c -n -p -l -a -i -I"),
    "php": interpreters.interpreter("-r", "-l -f"),
    **each("lua luajit rscript julia elixir", interpreters.interpreter("-e", "--project --vanilla")),
    "bundle": verbs(
        flags="-V",  # Verbose: with no subcommand, it installs.
        project="list check show outdated",
        special={"install update add": install, "exec": start},
    ),
    "gem": meaning(verbs(local="list", project="build", publish="push yank", other="system"), install="install update"),
    "rake": goals(),
    "rails": meaning(
        verbs(project="test t routes server s generate g about zeitwerk:check", other="risky-script"), test="t"
    ),
    "composer": verbs(
        project="validate show outdated dump-autoload audit",
        system="global self-update selfupdate config create-project exec clear-cache clearcache cc",
        special={"install update require remove": install, "run run-script": tasks.composer},
        other=tasks.composer,
    ),
    "mix": meaning(
        system_wide_with(
            verbs(project="test compile format credo dialyzer docs", special={"run eval": _ELIXIR}, other=goals()),
            "local.hex local.rebar local.phx local.public_keys hex.config hex.repo hex.user",
        ),
        install="deps.get deps.update",
    ),
    **each(
        "dart flutter",
        meaning(
            verbs(
                project="test analyze format build compile pub.get pub.add pub.upgrade pub.outdated clean",
                publish="pub.publish",
                special={"run": run_sources},
            ),
            install="pub.get pub.add pub.upgrade",
        ),
    ),
    **each("rubocop standardrb phpstan psalm phpcs php-cs-fixer pint luac luacheck", checker()),
    "gleam": verbs(project="build test check format deps.download", publish="publish hex"),
    "elm": verbs(project="make", publish="publish"),
    "crystal": verbs(project="spec build tool.format"),
    "rebar3": verbs(project="compile eunit ct dialyzer xref", publish="hex"),
    "forge": verbs(project="build test fmt coverage", other="remote"),
    "pod": verbs(special={"install update": install}, publish="trunk repo"),
    # Any language
    **each("karma behave gotestsum ginkgo ctest phpunit pest prove bats", meaning(checker(), test="*")),
    **each("pytest py.test nose2 jest vitest mocha ava tap jasmine rspec", scripts.test_runner),
    "helm": meaning(
        verbs(local="version", project="lint template", refuse="--post-renderer --validate", other="remote"),
        publish="install upgrade",
    ),
    **each("shellcheck actionlint hadolint vale typos taplo stylua swiftlint ktlint tflint doxygen", checker()),
    **each("pdflatex xelatex latexmk pandoc dot", checker("-shell-escape --shell-escape --filter --lua-filter")),
    **each("terraform tofu", meaning(verbs(local="version", project="fmt validate", other="remote"), publish="apply")),
    "just": tasks.just,
    "task": tasks.task,
    "mise": verbs(
        local="version",
        project="ls list current which where tasks.ls doctor",
        special={"run r": tasks.mise, "exec x": _mise_exec},
        other="system",
    ),
    "sqlite3": _sqlite,
    **each("knex sequelize typeorm goose migrate dbmate diesel", always("risky-script")),
}
