"""The tools of Ruby, PHP, Perl, Elixir, Dart and smaller languages."""

from dsh_reins.review.programs import consoles, interpreters, task_files, tasks
from dsh_reins.review.programs.interpreters import install, run_sources, start
from dsh_reins.review.programs.project_tools import checker, goals, system_wide_with
from dsh_reins.review.programs.rows import Row
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run

_ELIXIR = interpreters.interpreter("-e --eval", "--no-start")


def _mix_task(run: Run) -> None:
    goals()(run)
    if run.args and run.args[0].startswith("ecto.") and not run.args[0].startswith(("ecto.gen.", "ecto.dump")):
        run.flag("risky-script")


ROWS = (
    Row(
        "ruby",
        interpreters.interpreter("-e", "-w -c -n -p -l -a -i -I"),
        """
        project: ruby app.rb
        screened-code: ruby -e 'system "x"'
        """,
    ),
    Row(
        "perl",
        interpreters.interpreter("-e -E", "-w -c -n -p -l -a -i -I"),
        """
        project: perl -e 'print 1'
        screened-code: perl -e 'unlink "a"'
        """,
    ),
    Row(
        "php",
        interpreters.interpreter("-r", "-l -f"),
        """
        project: php -l a.php
        project: php artisan route:list
        risky-script: php bin/console doctrine:fixtures:load
        may-overwrite: php artisan make:model Order --force
        """,
    ),
    Row(
        "symfony",
        verbs(
            project="serve server:start check:requirements", special={"console": consoles.symfony}, other="risky-script"
        ),
        """
        project: symfony console debug:router
        risky-script: symfony console doctrine:fixtures:load
        """,
    ),
    Row("lua luajit rscript julia elixir", interpreters.interpreter("-e", "--project --vanilla"), "project: lua a.lua"),
    Row(
        "bundle",
        verbs(
            flags="-V",  # Verbose: with no subcommand, it installs.
            project="list check show outdated",
            special={"install update add": install, "exec": start},
        ),
        """
        project +test: bundle exec rspec
        project +install: bundle install
        risky-script: bundle exec rails db:drop
        unknown-program: bundle -V
        """,
    ),
    Row(
        "gem",
        verbs(local="list", reporting="-ail --local --installed", project="build", publish="push yank", other="system"),
        """
        read-only: gem list
        publish +publish: gem push a.gem
        """,
        means={"install": "install update"},
    ),
    Row(
        "rake",
        tasks.named_goals("Rakefile", task_files.in_code),
        """
        project +test: rake test
        risky-script: rake db:drop
        """,
    ),
    Row(
        "rails",
        verbs(project="test t routes server s generate g about zeitwerk:check", other="risky-script"),
        """
        project +test: rails test
        risky-script: rails db:reset
        may-overwrite: rails generate scaffold Order --force
        """,
        means={"test": "t"},
    ),
    Row(
        "composer",
        verbs(
            project="validate show outdated dump-autoload audit",
            system="global self-update selfupdate config create-project exec clear-cache clearcache cc",
            special={"install update require remove": install, "run run-script": tasks.composer},
            other=tasks.composer,
        ),
        """
        project +install: composer install
        system: composer clear-cache
        """,
    ),
    Row(
        "mix",
        system_wide_with(
            verbs(project="test compile format credo dialyzer docs", special={"run eval": _ELIXIR}, other=_mix_task),
            "local.hex local.rebar local.phx local.public_keys hex.config hex.repo hex.user",
        ),
        """
        project +test: mix test
        screened-code: mix run -e 'File.rm_rf(dir)'
        risky-script: mix ecto.setup
        system: mix local.hex --force
        """,
        means={"install": "deps.get deps.update"},
    ),
    Row(
        "dart flutter",
        verbs(
            project="test analyze format build compile pub.get pub.add pub.upgrade pub.outdated clean",
            publish="pub.publish",
            special={"run": run_sources},
        ),
        """
        project: flutter analyze
        publish +publish: dart pub publish
        """,
        means={"install": "pub.get pub.add pub.upgrade"},
    ),
    Row("rubocop standardrb phpstan psalm phpcs php-cs-fixer pint luac luacheck", checker(), "project: rubocop"),
    Row(
        "gleam",
        verbs(project="build test check format deps.download", publish="publish hex"),
        """
        project +test: gleam test
        publish +publish: gleam publish
        """,
    ),
    Row("elm", verbs(project="make", publish="publish"), "project: elm make src/Main.elm"),
    Row("crystal", verbs(project="spec build tool.format"), "project +test: crystal spec"),
    Row("rebar3", verbs(project="compile eunit ct dialyzer xref", publish="hex"), "project: rebar3 eunit"),
    Row(
        "forge",
        verbs(project="build test fmt coverage", other="remote"),
        """
        project +test: forge test
        remote +publish: forge script Deploy
        """,
    ),
    Row(
        "pod",
        verbs(special={"install update": install}, publish="trunk repo"),
        """
        project +install: pod install
        publish +publish: pod trunk push
        """,
    ),
)
