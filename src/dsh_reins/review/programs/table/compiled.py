"""The tools of Go, Rust, C and other compiled languages."""

from dsh_reins.review.programs import interpreters, rows, tasks
from dsh_reins.review.programs.interpreters import run_sources
from dsh_reins.review.programs.options import Options, Syntax
from dsh_reins.review.programs.project_tools import checker, empties, fetches, goals, system_wide_with
from dsh_reins.review.programs.rows import Handler, Row
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run
from dsh_reins.review.values import words

_GO_ENV = Syntax("-json -changed", clusters=False)
_GO_SHARED = "-cache --cache -modcache --modcache -fuzzcache --fuzzcache -i --i -r --r"


def formatter(valued: str = "") -> Handler:
    """It loads no project code: it reads its operands, and rewrites them under `-w`."""

    def handle(run: Run) -> None:
        options = Options(run, words(valued), clusters=False)
        if not options.only(words("-l -d -s -e -w -i -extra --version") | words(valued)):
            rows.project(run)
        run.understood()
        for operand in options.operands:
            run.search(operand, content=True)
            if options.has("-w", "-i"):
                run.write(operand, None, tree=True)

    return handle


def _go_env(run: Run) -> str | None:
    if any(arg.lstrip("-")[:1] in ("w", "u") and arg.startswith("-") for arg in run.args):
        run.flag("system")
    Options(run, _GO_ENV)
    rows.query(run, network=False)
    usual = {"GOPATH": "go", "GOMODCACHE": "go/pkg/mod"}.get(" ".join(run.args))
    return f"{run.trace.place.home}/{usual}" if usual else None


def _cargo_launcher(handler: Handler) -> Handler:
    def handle(run: Run) -> str | None:
        if run.args[1:] and run.args[0].startswith("+"):  # It picks a toolchain, which rustup may download.
            run.args = run.args[1:]
            run.flag("project-code")
        return fetches(handler)(run)

    return handle


ROWS = (
    Row(
        "go",
        verbs(
            "-C",
            refuse="-exec -toolexec -vettool --exec --toolexec",
            local="version help",
            project="build test vet fmt list doc generate fix mod work get tool.cover tool.pprof",
            system="install telemetry",
            special={"run tool": run_sources, "env": _go_env, "clean": system_wide_with(checker(), _GO_SHARED)},
        ),
        """
        project +test: go test ./... -run TestDeploy
        project +install: go mod tidy
        outside-argument: go build -o /usr/local/bin/app
        system: go clean -cache
        """,
        means={"install": "get install mod.download mod.tidy"},
    ),
    Row(
        "gofmt gofumpt shfmt",
        formatter("-r"),
        """
        read-only: gofmt -l .
        outside: gofmt -w ../other
        """,
    ),
    Row(
        "staticcheck goimports govulncheck gosec revive errcheck gopls mockgen stringer"
        " fieldalignment modernize deadcode gocyclo dupl benchstat swag sqlc templ protoc",
        checker("push createdb"),
        "project: staticcheck ./...",
    ),
    Row(
        "golangci-lint",
        system_wide_with(checker(), "cache"),
        """
        project: golangci-lint run
        system: golangci-lint cache clean
        """,
    ),
    Row(
        "buf",
        verbs(project="lint build generate format breaking", publish="push"),
        """
        project: buf lint
        publish +publish: buf push
        """,
    ),
    Row(
        "cargo",
        _cargo_launcher(
            verbs(
                "--manifest-path --color",
                flags="-q --quiet -v --locked --offline --frozen",
                refuse="--config --git --registry --index",
                local="version help",
                query="search info",
                reporting="-vq --verbose --limit=",
                project="build b check c test t bench clippy fmt doc tree metadata fetch update add remove fix nextest"
                " expand audit deny llvm-cov tarpaulin machete init new generate-lockfile package insta.test"
                " tauri.build tauri.dev",
                publish="publish yank owner",
                system="install uninstall",
                secret="login logout",
                special={
                    "run r xtask": run_sources,
                    "clean": empties(system_wide_with(checker(), "gc"), "--target-dir"),
                },
            )
        ),
        """
        project: cargo build --release
        project +test: cargo +nightly test
        publish +publish: cargo +nightly publish
        project +install: cargo add serde
        publish +publish: cargo publish
        system: cargo clean gc
        may-overwrite: cargo clean --target-dir src
        system +install: cargo install a
        """,
        means={"install": "install add update fetch", "test": "t"},
    ),
    Row(
        "rustfmt wasm-pack",
        checker("publish login"),
        """
        project: rustfmt src/main.rs
        risky-script +publish: wasm-pack publish
        """,
    ),
    Row(
        "cc c++ gcc g++ clang clang++ rustc javac kotlinc swiftc ghc gfortran nasm cl",
        interpreters.compiler,
        "project: gcc -o app main.c",
    ),
    Row(
        "clang-format clang-tidy cppcheck ar ld ranlib gcov lcov pkg-config configure autoreconf",
        checker(),
        "project: clang-format -i a.c",
    ),
    Row(
        "make gmake",
        tasks.make,
        """
        project +test: make -j4 test
        risky-script: make install
        unseen-code: make -f /tmp/Makefile
        """,
    ),
    Row(
        "cmake",
        checker("--install -E -P install install/strip uninstall deploy publish"),
        """
        project: cmake -S . -B build
        risky-script: cmake --build build --target=install
        """,
    ),
    Row(
        "ninja meson scons",
        goals("-C -j"),
        """
        project: ninja -C build
        risky-script: ninja install
        """,
    ),
    Row(
        "xmake",
        system_wide_with(goals("-C -j"), "global g require repo update service"),
        """
        project: xmake build
        system: xmake global --clean
        """,
    ),
    Row(
        "bazel bazelisk",
        system_wide_with(goals("-j"), "clean shutdown"),
        """
        project +test: bazel test //...
        risky-script +publish: bazel run //tools/site:deploy
        system: bazel clean --expunge
        """,
    ),
    Row(
        "buck2",
        system_wide_with(goals("-j"), "kill killall"),
        """
        project: buck2 build //:app
        risky-script: buck2 kill
        """,
    ),
    Row(
        "zig",
        verbs(local="version", project="test fmt build-exe", special={"build": goals(), "run": run_sources}),
        "project +test: zig build test",
    ),
    Row(
        "swift",
        verbs(project="build test package.resolve format", special={"run": run_sources}),
        "project: swift build",
    ),
    Row(
        "xcodebuild",
        checker("-exportArchive install -allowProvisioningUpdates"),
        """
        project +test: xcodebuild test
        risky-script: xcodebuild install
        """,
        means={"test": "test test-without-building"},
    ),
    Row(
        "cabal stack",
        verbs(project="build test bench check haddock", refuse="--exec --copy-bins", special={"run": run_sources}),
        """
        project +test: stack test
        risky-script: stack build --copy-bins
        """,
    ),
    Row("dune", verbs(project="build test runtest fmt clean"), "project: dune build"),
)
