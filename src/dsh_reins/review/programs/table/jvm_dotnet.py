"""The tools of the JVM and .NET."""

from dsh_reins.review import names
from dsh_reins.review.programs import rows
from dsh_reins.review.programs.interpreters import run_sources
from dsh_reins.review.programs.project_tools import fetches, goals, system_wide_with
from dsh_reins.review.programs.rows import Row
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run


def _msbuild(run: Run) -> None:
    """Its targets and properties are options, such as `/t:Publish`."""
    rows.project(run)
    if any(arg[:1] in "-/" and names.risky_word(f"build {arg}") for arg in run.args):
        run.flag("risky-script")


ROWS = (
    Row(
        "mvn mvnw",
        fetches(goals("-f -pl -P -T -s", routine="install")),
        """
        project: mvn -q clean install
        production +test: mvn test -Dspring.profiles.active=prod
        risky-script: mvn flyway:clean
        risky-script +publish: mvn deploy
        """,
    ),
    Row(
        "gradle gradlew",
        system_wide_with(fetches(goals("-p -x --tests")), "--stop --scan cleanBuildCache"),
        """
        project +test: ./gradlew test
        project: gradle build
        risky-script +publish: ./gradlew publishToMavenCentral
        system: ./gradlew --stop
        risky-script +publish: gradle publish
        """,
    ),
    Row(
        "sbt lein ant mill",
        goals(),
        """
        project +test: sbt test
        risky-script +publish: sbt publish
        """,
    ),
    Row(
        "java",
        lambda run: run.understood() if run.args in (("-version",), ("--version",)) else run_sources(run),
        "read-only: java -version",
    ),
    Row(
        "dotnet",
        fetches(
            verbs(
                project="build test restore clean format pack list add sln new tool.restore",
                publish="nuget publish",
                risky_script="ef",
                system="tool workload dev-certs new.install new.uninstall new.update",
                secret="user-secrets",
                special={"run watch": run_sources, "msbuild": _msbuild},
                flags="--info --list-sdks --list-runtimes",
                local="-",
            )
        ),
        """
        project +test: dotnet test
        may-overwrite: dotnet new console --force
        risky-script: dotnet msbuild -t:Publish
        """,
        means={"install": "add restore tool.install tool.update"},
    ),
    Row(
        "msbuild",
        _msbuild,
        """
        project: msbuild app.sln
        risky-script: msbuild /t:Publish
        """,
    ),
)
