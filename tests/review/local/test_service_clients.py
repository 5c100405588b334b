"""Code that changes a remote service through that service's own library."""

import sys

import pytest

from dsh_reins.review.policy.settings import Rule
from tests.review.local.support import judge, lines

CHANGES = lines(r"""
python -c "import stripe; stripe.Refund.create(charge='ch_1')"
python -c "import os, boto3 as b; b.client('rds').delete_db_instance(DBInstanceIdentifier='shop')"
python -c "from twilio.rest import Client; Client().messages.create(to=number)"
python -c "import smtplib; smtplib.SMTP(host).send_message(letter)"
python -c "from google.cloud import pubsub; pubsub.PublisherClient().publish(topic, b'a')"
python -c "from slack_sdk import WebClient; WebClient().conversations.archive(channel=c)"
node -e "require('stripe')(key).subscriptions.update(id, {})"
node -e "import {Octokit} from '@octokit/rest'; new Octokit().repos.delete({repo})"
node -e "const {DeleteStackCommand} = require('@aws-sdk/client-cloudformation'); new DeleteStackCommand({})"
python -c "import mailchimp_marketing as m; m.Client().campaigns.send(7)"
ruby -e "Stripe::Refund.create(charge: id)"
php -r 'error_reporting(0); use Twilio; $client->messages->create($to);'
php -r '\Stripe\Refund::create([]);'
""")
MAY_CHANGE = lines("""
python -c "import stripe; print(stripe.Charge.list())"
python -c "import slack_sdk; print(slack_sdk.WebClient().users_list())"
python -c "import acme_billing; acme_billing.Invoice.cancel(7)"
python -c "from acme import Api; Api().delete_customer(7)"
node -e "require('@acme/sdk').orders.update(7, {})"
""")
HARMLESS = lines("""
python -c "import acme_billing; print(acme_billing.__version__)"
python -c "import sys, acme; sys.path.insert(0, 'src'); seen = {}; seen.update(acme.DEFAULTS)"
python -c "import openpyxl; openpyxl.Workbook().create_sheet('a')"
python -c "import asyncio; asyncio.create_task(main())"
python -c "print('a stripe, sent by post')"
node -e "require('acme').parse(require('fs').createReadStream('a'))"
node -e "require('acme-dom'); row.classList.remove(name); row.removeChild(document.createTextNode('a'))"
node -e "console.log(require('github-slugger').slug('A b'))"
ruby -e "puts create_list(1) # Sorted using GitHub's order"
""")
REFUNDS = "import stripe\n\ndef refund_all():\n    stripe.Refund.create(charge='ch_1')\n"
on_disk = pytest.mark.skipif(sys.platform == "win32", reason="bash paths")


@pytest.mark.parametrize("command", CHANGES)
def test_a_change_is_reviewed_even_contained_since_its_host_may_have_been_allowed_for_a_read(command):
    assert {judge(command).rule, judge(command, contained=True).rule} == {"remote"}


@pytest.mark.parametrize("command", MAY_CHANGE)
def test_a_possible_change_is_reviewed_unless_the_sandbox_judges_its_host(command):
    assert (judge(command).rule, judge(command, contained=True).rule) == ("screened-code", "contained")


@pytest.mark.parametrize("command", HARMLESS)
def test_a_near_miss_runs(command):
    assert judge(command).rule == "project"


@pytest.mark.parametrize(("package", "rule"), [("stripe/stripe-go", "remote"), ("spf13/cobra", "project")])
def test_a_go_import_is_known_by_its_owner_and_not_its_host(package, rule):
    code = f'import "github.com/{package}"\nfunc main() {{ plans.Cancel(id) }}'
    assert judge(f"cat > main.go <<'E'\n{code}\nE\ngo run main.go").rule == rule


@on_disk
def test_the_projects_own_modules_count_only_if_they_use_a_service(project):
    project.commit({"shop/billing.py": REFUNDS, "shop/cart.py": "def remove_line(): ..."})
    assert project.bash("python -c 'from shop.billing import refund_all; refund_all()'").rule == "screened-code"
    assert project.bash("python -c 'from shop.billing import RATE; print(RATE)'").rule == "project"
    assert project.bash("python -c 'from shop.cart import remove_line; remove_line()'").rule == "project"


@on_disk
def test_a_committed_script_that_changes_a_service_is_reviewed_where_no_host_is_judged(project):
    project.commit({"fix.py": REFUNDS, "report.py": "import stripe\nstripe.Charge.list()", "test_fix.py": REFUNDS})
    found = project.bash("python fix.py")
    assert (found.rule, "Refund.create" in found.reason.render("en")) == ("calls-service", True)
    assert project.bash("python fix.py", rules=[Rule("allow", command="python fix.py")]).verdict == "allow"
    assert project.bash("python fix.py", protection=project.protection()).rule == "contained"
    assert [project.bash(each).rule for each in ("python report.py", "pytest test_fix.py")] == ["project"] * 2


@on_disk
def test_a_module_beside_the_script_is_no_service_for_being_named_after_one(project):
    project.commit({"jira_export.py": "def merge_rows(): ...", "supabase/config.toml": ""})
    project.agent_writes({"report.py": "from jira_export import merge_rows\nmerge_rows()"})
    assert project.bash("python report.py").rule == "project"
    assert project.bash("python -c 'import supabase; supabase.storage.remove(name)'").rule == "remote"


def test_code_that_is_handed_to_an_unknown_program_is_not_waived_as_contained():
    assert judge("shopctl 'Stripe::Refund.create(charge: id)'", contained=True).verdict == "review"


@on_disk
def test_a_committed_job_that_empties_a_table_is_not_an_application_that_could(project):
    job = "import psycopg\npsycopg.connect().execute('delete from users')\n"
    project.commit({"tidy.py": job, "app.py": f"import flask\n{job}"})
    assert [project.bash(f"python {name}").rule for name in ("tidy.py", "app.py")] == ["calls-service", "project"]
