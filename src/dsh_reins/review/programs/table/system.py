"""Programs that reach other processes, the network or the system."""

from dsh_reins.review.programs import services, web
from dsh_reins.review.programs.rows import Row, always, concern, only_reports
from dsh_reins.review.programs.subcommands import verbs
from dsh_reins.review.run import Run

_INSTALLS = "install reinstall add update upgrade"
_BREW = verbs(
    local="list leaves",
    query="info search deps desc",  # `outdated` updates Homebrew first.
    reporting="-1 --installed --versions --formula --cask --json --tree",
    other="system",
)
_DOCKER_REPORTING = (
    "-alqstvf -n= --all --quiet --latest --size --no-trunc --digests --timestamps --follow --details --services"
    " --no-color --no-log-prefix --filter= --format= --tail= --since= --until= --status="
)
_COMPOSE = verbs(
    "-f --file -p --project-name --profile",
    local="ps logs ls version",
    reporting=_DOCKER_REPORTING,
    other="system",
)


def _brew(run: Run) -> str | None:
    if any("/" in arg or arg.endswith((".rb", ".json")) for arg in run.args):
        run.flag("system")  # To describe a formula from a file or a tap, it runs that formula's Ruby.
    return _BREW(run)


ROWS = (
    Row(
        "kill",
        services.kill,
        """
        read-only: kill -0 123
        signal: kill 123
        """,
    ),
    Row("taskkill", services.taskkill, "signal: taskkill /IM node.exe"),
    Row("pkill killall kill-port fuser fkill tskill", services.kill_by_name, "signal: pkill node"),
    Row(
        "curl wget",
        web.download,
        """
        project: curl -s localhost:3000/health
        network: curl https://example.com
        network: curl -d @a localhost:3000
        project: curl localhost:3000/reset-password
        project: curl localhost:3000/css/reset.css
        remote: curl localhost:3000/admin/reset-db
        remote: curl 'localhost:3000/api?action=dropTables'
        remote: curl -X DELETE https://example.com/users/1
        remote: wget -O- --post-data a=b https://example.com
        """,
    ),
    Row(
        "docker podman",
        verbs(
            local="ps images logs version info top port image.ls container.ls volume.ls network.ls system.df",
            reporting=_DOCKER_REPORTING,
            special={"compose": _COMPOSE},
            publish="push image.push",
            secret="login inspect",
            other="system",
        ),
        """
        read-only: docker ps
        read-only: docker compose -f compose.dev.yml logs web
        system: docker compose -f compose.dev.yml down
        publish +publish: docker push image
        system: docker run alpine
        """,
        needs={"docker": "*"},
    ),
    Row(
        "docker-compose",
        _COMPOSE,
        """
        read-only: docker-compose ps
        system: docker-compose down -v
        """,
        needs={"docker": "*"},
    ),
    Row(
        "systemctl",
        verbs(
            flags="--user --no-pager",
            local="status is-active is-enabled list-units",
            reporting="-alq -nt= --user --no-pager --all --full --quiet --failed --type= --state= --lines=",
            other="system",
        ),
        """
        read-only: systemctl status nginx
        unknown-argument: systemctl status -H other
        system: systemctl restart nginx
        """,
    ),
    Row(
        "apt apt-cache",
        verbs(
            local="list show info search policy depends madison",
            reporting="-a --installed --upgradable --all-versions --names-only",
            flags="--installed",
            other="system",
        ),
        """
        read-only: apt list --installed
        read-only: apt info jq
        system +install: apt install jq
        """,
        means={"install": _INSTALLS},
    ),
    Row(
        "brew",
        _brew,
        """
        read-only: brew list
        query: brew info jq
        system: brew info ./jq.rb
        system: brew outdated
        system +install: brew install jq
        """,
        means={"install": _INSTALLS},
    ),
    Row(
        "dnf yum winget choco scoop",
        verbs(query="list search info show", reporting="--installed --available", other="system"),
        """
        query: dnf list --installed
        query: winget show jq
        system +install: winget install jq
        """,
        means={"install": _INSTALLS},
    ),
    Row(
        "apt-get apk zypper snap flatpak port",
        always("system"),
        "system +install: apt-get install jq",
        means={"install": _INSTALLS},
    ),
    Row(
        "dpkg rpm pacman nix-env service launchctl umount diskutil fdisk"
        " parted mkfs mkfs.ext4 wipefs shutdown reboot halt poweroff useradd userdel usermod passwd iptables nft ufw"
        " sysctl modprobe defaults osascript open xdg-open reg setx sc net netsh msiexec diskpart format bcdedit adb"
        " nginx apachectl supervisorctl pg_ctl certbot"
        " tmux screen rustup nvm pyenv asdf",
        always("system"),
        "system: reboot",
    ),
    # Whatever it is asked, it first starts its daemon.
    Row("pm2", lambda run: concern(run, "system"), "system: pm2 --version"),
    Row("sbatch srun salloc scancel qsub qdel bsub bkill", always("remote"), "remote: sbatch train.sh"),
    Row(
        "mount",
        only_reports("-l"),
        """
        read-only: mount
        system: mount /dev/sdb1 /mnt
        """,
    ),
    Row("crontab at schtasks direnv", always("plants"), "plants: crontab jobs"),
    # Husky takes any argument, even `--version`, for the folder of its hooks.
    Row("husky lefthook", services.install_hooks, "plants: husky --version"),
    Row("ssh-add ssh-keygen", always("secret"), "secret: ssh-add -l", needs={"ssh": "*"}),
    Row("gpg", always("secret"), "secret: gpg --sign a", needs={"signing": "*"}),
    Row(
        "security keyctl pass op vault secret-tool cmdkey history dotenv sops age rage bw lpass gopass git-crypt"
        " kubeseal ansible-vault doppler infisical aws-vault chamber",
        always("secret"),
        "secret: pass show a",
    ),
    Row("ssh scp sftp", services.ssh, "remote: ssh host ls", needs={"ssh": "*"}),
    Row("ansible ansible-playbook", always("remote"), "remote: ansible all -m ping", needs={"ssh": "*", "cloud": "*"}),
    Row("ftp telnet nc ncat socat http https xh sendmail mail", always("remote"), "remote: nc example.com 80"),
    Row(
        "aws az gcloud gsutil pulumi netlify fly flyctl heroku wrangler firebase serverless sls cdk sam supabase rclone"
        " doctl railway eksctl azd bq s3cmd s5cmd azcopy stripe twilio jira hub tea fastlane kamal consul crane"
        " restic borg modal sky databricks snow airflow flux argocd skaffold nomad packer terragrunt sentry-cli turso"
        " pscale neonctl oci linode-cli hcloud ibmcloud aliyun ossutil tccli coscmd",
        always("remote"),
        """
        remote: aws s3 ls
        remote +publish: firebase deploy
        """,
        needs={"cloud": "*"},
    ),
    Row(
        "psql mysql mariadb mongo mongosh redis-cli createdb dropdb pg_dump pg_restore mysqldump mysqladmin"
        " mongorestore sqlcmd clickhouse-client flyway liquibase pgcli mycli usql cqlsh snowsql valkey-cli"
        " etcdctl influx cockroach mongoimport",
        services.database,
        "remote: psql -h db.example.com -c 'select 1'",
        needs={"database": "*"},
    ),
    Row(
        "kubectl oc",
        verbs(special={"version": only_reports("--client")}, other="remote"),
        """
        read-only: kubectl version --client
        remote +publish: kubectl apply -f a.yaml
        """,
        means={"publish": "apply"},
        needs={"cloud": "*"},
    ),
    Row("vercel", always("remote"), "remote +publish: vercel --prod", means={"publish": "*"}, needs={"cloud": "*"}),
    Row(
        "twine semantic-release release-it changeset goreleaser gh-pages vsce",
        always("publish"),
        "publish +publish: twine upload dist/a.whl",
    ),
    Row(
        "reins",
        services.reins,
        """
        read-only: reins doctor
        unknown-argument: reins doctor --try
        dsh-settings: reins plugins check something
        changes-reins: reins uninstall
        """,
    ),
    Row(
        "dsh",
        services.dsh,
        """
        read-only: dsh --version
        dsh-settings: dsh plugin add something
        """,
    ),
)
