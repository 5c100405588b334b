"""JavaScript's package managers, runtimes and tools."""

from dsh_reins.review.programs import interpreters, packages
from dsh_reins.review.programs.interpreters import start
from dsh_reins.review.programs.rows import Row, checker, goals, system_wide_with, verbs
from dsh_reins.review.trace import Run

_FRAMEWORK = checker("deploy publish login upload eject migrate submit release add update upgrade telemetry")


def _deno_eval(run: Run) -> None:
    run.args = ("-e", *run.args)
    interpreters.node(run)


ROWS = (
    Row(
        "npm pnpm yarn bun",
        packages.manager,
        """
        query: npm view react version
        project +test: npm test
        project +install: npm ci --cache /tmp/npm
        project: npm run build:prod -- --watch
        project: pnpm --filter web lint
        project +install: yarn add left-pad
        project: bun run src/main.ts
        project +install: npm ci
        project +install: yarn
        publish +publish: yarn npm publish
        risky-script: npm run tf:apply
        risky-script +publish: npm run deploy
        risky-script: npm run db:reset
        risky-script +publish +test: pnpm test-and-release
        system +install: npm i -g a
        """,
    ),
    Row(
        "npx bunx pnpx",
        packages.execute,
        """
        project: npx tsc --noEmit
        risky-script: npx prisma migrate reset
        network: npx some-package
        """,
    ),
    Row(
        "npm-run-all run-s run-p turbo nx lerna",
        packages.run_all,
        """
        project: turbo run build
        risky-script +publish: turbo run deploy
        """,
    ),
    Row(
        "node nodejs tsx ts-node vite-node nodemon",
        interpreters.node,
        """
        project: node app.js
        secret: node --env-file=.env app.js
        screened-code: node -e 'fetch(u)'
        screened-code: node -p 'process.env'
        screened-code: node -e 'require("child_" + "process")'
        """,
    ),
    Row(
        "tsc tsgo vue-tsc svelte-check tsup tsdown esbuild swc babel rollup webpack rspack parcel"
        " eslint oxlint biome prettier stylelint dprint knip madge depcheck publint typedoc sass"
        " postcss tailwindcss markdownlint markdownlint-cli markdownlint-cli2 commitlint cspell orval tsc-alias"
        " openapi-typescript graphql-codegen size-limit xo standard tsd",
        checker(),
        """
        project: eslint .
        outside-argument: prettier --write ../other
        """,
    ),
    Row(
        "vite next nuxt nuxi astro remix ng nest gatsby docusaurus vitepress storybook react-scripts svelte-kit"
        " vue-cli-service expo tauri jekyll mdbook zola",
        _FRAMEWORK,
        """
        project: vite build
        loses-work: vite build --outDir . --emptyOutDir
        """,
    ),
    Row(
        "hugo",
        system_wide_with(_FRAMEWORK, "clean"),
        """
        project: hugo
        system: hugo mod clean
        """,
    ),
    Row(
        "mkdocs",
        checker("gh-deploy"),
        """
        project: mkdocs build
        risky-script +publish: mkdocs gh-deploy
        """,
    ),
    Row(
        "gulp grunt",
        goals(),
        """
        project: gulp build
        risky-script +publish: gulp deploy
        """,
    ),
    Row("c8 nyc", start, "project +test: c8 mocha"),
    Row(
        "playwright",
        verbs(project="test show-report", other="system"),
        """
        project +test: playwright test
        system: playwright install
        """,
    ),
    Row(
        "cypress",
        verbs(project="run verify", refuse="--record"),
        """
        project +test: cypress run
        risky-script +test: cypress run --record
        """,
        means={"test": "run"},
    ),
    Row(
        "prisma",
        verbs(project="generate validate format", other="risky-script"),
        """
        project: prisma generate
        risky-script: prisma db push
        """,
    ),
    Row(
        "drizzle-kit",
        verbs(project="generate check", other="risky-script"),
        """
        project: drizzle-kit generate
        risky-script: drizzle-kit push
        """,
    ),
    Row(
        "deno",
        verbs(
            project="test check lint fmt bench doc info compile cache",
            publish="publish deploy",
            special={"run": interpreters.node, "eval": _deno_eval},
        ),
        """
        project +test: deno test
        publish +publish: deno publish
        """,
        means={"install": "install add"},
    ),
)
