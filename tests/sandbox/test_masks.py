"""Secret values of the workspace's files, in what the model is sent."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.dsh import logs
from dsh_reins.dsh.home import Home
from dsh_reins.dsh.scripted import bash, call
from dsh_reins.sandbox.masks import Secrets, values_in
from tests.sandbox.lab import THE_CALL, write

KEY, PASSWORD = "k9Xw27Lq0Zp4Rt81Vb", "tr0ub4dor-and-3"
ENV = f"PORT=3000\nNODE_ENV=development\nMAIL_KEY={KEY}\nDATABASE_URL=postgres://app:{PASSWORD}@db/app\n"
SHOW = "print(open('.' + 'env').read())"


def test_no_tool_shows_a_secret_and_no_mask_is_written_back(lab):
    project = lab.project({".env": ENV, "show.py": SHOW, "settings.py": f"MAIL = '{KEY}'\nDEBUG = True\n"})
    session = lab.session(project)
    results = lab.play(
        session,
        bash("python3 show.py; exit 3"),
        call("read", file_path="settings.py"),
        call("grep", pattern="MAIL =", include="*.py"),
        call("write", file_path="settings.py", content="MAIL = '[masked:MAIL_KEY]'\nDEBUG = False\n"),
        bash("echo 'MAIL_KEY=[masked:MAIL_KEY]' > copy.txt"),
        call("edit", file_path="settings.py", old_string="True", new_string="False"),
        allowing="show.py",
    ).results

    assert "PORT=3000\nNODE_ENV=development\nMAIL_KEY=[masked:MAIL_KEY]\n" in results[0]
    assert "postgres://app:[masked:DATABASE_URL]@db/app" in results[0]
    assert "[exit code: 3]" in results[0]
    assert all("[masked:MAIL_KEY]" in result for result in results[1:5])
    assert (project / "settings.py").read_text() == f"MAIL = '{KEY}'\nDEBUG = False\n"
    assert not (project / "copy.txt").exists()
    logged = repr([event.data for event in logs.events(logs.find(Home(lab.home / ".dsh"), session))])
    for stored in (lab.sent_to_the_model(), logged):
        assert KEY not in stored
        assert PASSWORD not in stored


def test_a_program_gets_the_real_value_and_its_output_the_mask(lab):
    project = lab.project({".env": ENV, "settings.py": f"MAIL = '{KEY}'\n"})
    code = """const text = JSON.stringify(await tools.read({ file_path: 'settings.py' }))
    await tools.write({ file_path: 'copy.txt', content: text })
    return text"""
    session = lab.session(project, "ptc")
    [result] = lab.play(session, call("run_code", code=code, description="Copy"), allowing=THE_CALL).results
    assert "[masked:MAIL_KEY]" in result
    assert KEY in (project / "copy.txt").read_text()


def test_an_approved_read_shows_the_value_that_once(lab):
    session = lab.session(lab.project({".env": "API_TOKEN=approved-0f3a9c51\n", "show.py": SHOW}))
    approved, later = lab.play(session, bash("cat .env"), bash("python3 show.py"), allowing=THE_CALL).results
    assert "approved-0f3a9c51" in approved
    assert "[masked:API_TOKEN]" in later


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY={}",
        "\ufeffexport API_KEY='{}' # The live one\r\n",
        'API_KEY = "{}"',
        "API_KEY={} # The live one",
        "REDIS_URL=redis://:{}@cache:6379",
        "HOOK=https://chat.example/hooks/{}{}",
        '{{"type": "service", "client_secret": "{}", "n": 1}}',
        "db:\n  password: {}\n",
        "//registry.example/:_authToken={}",
        "machine a.example login ana password {}",
        "-----BEGIN PRIVATE KEY-----\n{}{}\n-----END PRIVATE KEY-----\n",
        '{{"private_key": "-----BEGIN PRIVATE KEY-----\\n{}{}\\n-----END PRIVATE KEY-----\\n"}}',
        "{}{}\n",
        "API_TOKEN=`{}`",
        'API_TOKEN="first-line\r\n{}"\nPORT=1',
        'API_TOKEN="first-line\\n{}"',
        'TITLE="never closed\nAPI_TOKEN={}\nOTHER="x"',
        'password = """\n{}\n"""',
        "db:\n  password: >-\n    {}\n  user: ana",
        "API_TOKEN={}#comment",
        'AUTH_TOKEN="Bearer {}"',
        "API_KEYS=first,{}",
        '{{"api_keys": ["{}"]}}',
        "DB=Server=db;User Id=ana;Password={};",
        'DSN="host=db password={} dbname=app"',
        "DSN=ana:{}@tcp(db:3306)/app",
        "URL=jdbc:mysql://db/app?user=ana&password={}",
        """LOGIN='{{"user": "ana", "password": "{}"}}'""",
    ],
)
@given(seed=st.integers(0, 5))
def test_a_secret_is_found_however_it_is_stored(text, seed):
    value = "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=17)) + "7"
    assert value * text.count("{}") in values_in(text.format(value, value), "file")


def test_the_heading_of_a_private_key_is_left_alone():
    key = rf"-----BEGIN PRIVATE KEY-----\n{KEY}{KEY}\n-----END PRIVATE KEY-----"
    assert list(values_in(f"""LOGIN='{{"private_key": "{key}"}}'""", ".env")) == [KEY + KEY]


def test_short_and_ordinary_values_are_left_alone():
    text = """PORT=3000
    DB_PASSWORD=postgres
    PIN_SECRET=1234
    APP_NAME=storefront
    APP_PASSWORD=storefront
    API_URL=https://api.example.com/v1/resources
    AUTH_PROVIDER=keycloak
    TOKEN_TTL=86400000
    JWT_SECRET=changeme
    API_KEY=your_api_key_here
    SIGNING_KEY=./keys/signing.pem
    OTHER_TOKEN=${SHARED_TOKEN}
    NEXT_PUBLIC_MAPS_KEY=a8Jd72kLq09Zx4Vb61Nm
    IMAGE=postgres:16.2-bookworm
    TZ=America/Los_Angeles
    SECRET_FIELDS=password,credit_card
    JAVA_OPTS="-Xmx512m -Dfile.encoding=UTF-8"
    CERT="-----BEGIN CERTIFICATE-----
    MIIBszCCAVmgAwIBAgIUQ81zXw7Lm20Zk29dQ81xWp7LmZk29dQ81xWp7LmAbCd
    -----END CERTIFICATE-----"
    """
    assert values_in(text, ".env") == {}


def test_a_value_stays_masked_after_its_file_has_gone_unless_it_is_the_example(tmp_path):
    write(tmp_path / "api/.env", f"A_KEY={KEY}\nB_SECRET=local-only-secret\n")
    write(tmp_path / "api/.env.example", "A_KEY=\nB_SECRET=local-only-secret\n")
    secrets = Secrets()
    assert secrets.masks(str(tmp_path), []) == {KEY: "[masked:A_KEY]"}
    (tmp_path / "api/.env").rename(tmp_path / "notes.txt")
    assert secrets.masks(str(tmp_path), []) == {KEY: "[masked:A_KEY]"}
