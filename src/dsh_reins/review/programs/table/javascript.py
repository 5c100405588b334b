"""JavaScript's package managers, runtimes and tools."""

from dsh_reins.review.programs import interpreters, packages, tasks
from dsh_reins.review.programs.interpreters import start
from dsh_reins.review.programs.project_tools import checker, empties, framework, goals, system_wide_with
from dsh_reins.review.programs.rows import Row
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run

_REACHES_OUT = "deploy publish login upload eject migrate submit release add update upgrade telemetry db"
_FRAMEWORK = framework(
    "dev develop start serve server s b build watch preview optimize check lint test test:unit test:e2e e2e typecheck"
    " typegen sync prepare analyze info doctor version help env config list routes inspect export package clean clear"
    " generate g gen new init prebuild install icon mod extract-i18n write-translations vite:build vite:dev run:ios"
    " run:android",
    _REACHES_OUT,
)


def _deno_eval(run: Run) -> None:
    run.args = ("-e", *run.args)
    interpreters.node(run)


ROWS = (
    Row(
        "npm pnpm yarn bun",
        packages.manager,
        """
        query: npm view react version
        project: npm version minor --no-git-tag-version
        publish +publish: npm version minor
        project +test: npm test
        project +install: npm ci --cache /tmp/npm
        project: npm run build:prod -- --watch
        project: pnpm --filter web lint
        project: pnpm -Fweb lint
        project +install: yarn add left-pad
        project: bun run src/main.ts
        project: bun root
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
        project: npx --package=typescript tsc
        network: npx --package=other tsc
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
        " eslint oxlint biome prettier stylelint dprint knip madge depcheck publint sass"
        " postcss tailwindcss markdownlint markdownlint-cli markdownlint-cli2 commitlint cspell orval tsc-alias"
        " openapi-typescript graphql-codegen size-limit xo standard tsd",
        checker(),
        """
        project: eslint .
        project: prettier --check .github/workflows/ci.yml
        plants: prettier --check --write .github/workflows/ci.yml
        project +write: eslint --fix .
        outside-argument: prettier --write ../other
        """,
    ),
    Row(
        "vite",
        empties(checker(_REACHES_OUT), "--outDir"),
        """
        project: vite build --mode production
        outside-argument: vite build --outDir ../static/app
        may-overwrite: vite build --outDir src
        loses-work: vite build --outDir . --emptyOutDir
        """,
    ),
    Row(
        "next nuxt nuxi astro remix ng nest gatsby docusaurus vitepress storybook react-scripts"
        " svelte-kit vue-cli-service expo tauri",
        empties(_FRAMEWORK, "--outDir --out-dir --output-dir --output-path --dest -o"),
        """
        project: astro build
        project: ng generate component cart
        risky-script: astro db push --force-reset
        risky-script: ng run shop:ship
        may-overwrite: ng generate component cart --force
        may-overwrite: expo prebuild --clean
        """,
    ),
    Row(
        "jekyll mdbook zola",
        empties(_FRAMEWORK, "-d --destination --dest-dir -o --output-dir"),
        """
        project: jekyll build -d _site
        may-overwrite: jekyll build -d docs
        """,
    ),
    Row(
        "typedoc",
        empties(checker(), "--out --html"),
        """
        project: typedoc --out build/api
        may-overwrite: typedoc --out docs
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
        empties(checker("gh-deploy"), "-d --site-dir"),
        """
        project: mkdocs build
        may-overwrite: mkdocs build -d src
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
        empties(verbs(project="test show-report", other="system"), "--output"),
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
            special={"run": interpreters.node, "eval": _deno_eval, "task": tasks.deno},
        ),
        """
        project +test: deno test
        publish +publish: deno publish
        """,
        means={"install": "install add"},
    ),
)
