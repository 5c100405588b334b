import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_reins.redact import MASK, excerpt, printable, redact

SECRET = "Zq8vW2xK9mT4"
TOKEN_BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"
CARRIERS = [
    "API_KEY={} node server.js",
    "export DEEPSEEK_API_KEY='{}'",
    '$env:GITHUB_TOKEN = "{}"',
    "PGPASSWORD={} psql",
    "DB_PASS={} make",
    "serve --password {} --port 80",
    "serve --client-secret={}",
    "serve --auth-token {}",
    "psql postgres://app:{}@db.example/app",
    "redis://:{}@cache.example",
    "curl -H 'Authorization: Bearer {}' https://api.example",
    'curl -H "X-Api-Key: {}" https://api.example',
    "curl -s -u ana:{} https://api.example",
    "http://127.0.0.1:3080/?token={}&x=1",
    "mysql -u root -p{} shop",
    "sshpass -p {} ssh box",
    "docker login -u ana -p {}",
    "redis-cli -h cache -a {} ping",
    "npm config set //host/:_authToken {}",
    '{{"accessToken": "{}", "n": 1}}',
    '"{{\\"password\\":\\"{}\\"}}"',
    "数据库密码：{}，请保密",
    "mongosh -u ana -p {}",
    "sqlcmd -U sa -P {} -Q 'select 1'",
    "zip -P {} all.zip notes",
    "echo {} | docker login -u ana --password-stdin",
    "gh secret set DEPLOY --body {}",
    f"https://chat.example/bot123456789:{{}}{TOKEN_BODY}/send",
    *(
        form.replace("{}", "{}R7tB3nY6")
        for form in (
            "<password>{}</password>",
            '<add key="ApiKey" value="{}" />',
            "machine host.example login ana password {}",
            "CREATE USER ana WITH PASSWORD '{}';",
            "ALTER USER ana IDENTIFIED BY '{}';",
            "The API key is {}, use it for now",
            'os.environ["API_KEY"] = "{}"',
            'client.setApiKey("{}")',
            "ENV API_KEY {}",
            "- name: API_KEY\n  value: {}",
            "DB_PASSWORD_PROD={}",
            "aws_secret_access_key      = {}",
            "| **password** | `{}` |",
            "密钥 {}",
        )
    ),
    *(f"echo {prefix}{{}}{TOKEN_BODY}" for prefix in ("gsk_", "xai-", "whsec_", "ya29.", "AKID", "dckr_pat_")),
    "数据库密码是 {}，请保密",
    'token := "{}"',
    "'password' => '{}',",
    'password: str = "{}"',
    "STRIPE_KEY={} npm start",
    "stripe_key: {}",
    "GITHUB_PAT={}",
    "https://maps.example/api?key={}&q=1",
    "config/token:{}",
    "auth: password={}",
    'cache_key="token={}"',
    "token: {} is the one",
    "Cookie: theme=dark; session={}",
    "TOKEN=${{TOKEN:-{}}}",
    "Server=db;Uid=ana;Pwd={};",
    "curl https://hooks.slack.com/services/T0000/B0000/{}",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nlQdG{}\n-----END PGP PRIVATE KEY BLOCK-----",
    f'"keys:\\nghp_{{}}{TOKEN_BODY}"',
    "-----BEGIN RSA PRIVATE KEY-----\nMIIE{}\n-----END RSA PRIVATE KEY-----",
    *(f"echo {prefix}{{}}{TOKEN_BODY}" for prefix in ("sk-", "sk_live_", "ghp_", "xoxb-", "npm_", "AKIA", "AIza")),
]


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_secret_goes_and_redacting_again_changes_nothing(carrier):
    cleaned = redact(carrier.format(SECRET))
    assert SECRET not in cleaned
    assert MASK in cleaned
    assert redact(cleaned) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "git commit -m 'fix the token parser'",
        "python -m http.server --bind 127.0.0.1 8000",
        "mkdir -p src/auth && ls task-management-dashboard-frontend",
        "https://example.com:8443/path?page=2",
        "git log --author=ana",
        "if token == other: pass",
        "不要提交密码文件",
        "密码是否正确",
        "令牌为null时不要重试",
        "tokens.map(token => token.id)",
        "token := lexer.Next()",
        "cache_key=user_id",
        '"cookie": "0.7.1", "jsonwebtoken": "^9.0.2", "next-auth": "~4.24.5"',
        'eos_token="</s>" max_token=100000',
        "password = models.CharField(max_length=128)",
        "api_key: SecretStr | None",
        "private_key = X25519PrivateKey.generate()",
        "密码：至少八位。令牌：已过期，请重新登录",
        "Do not touch the secret: leave it alone",
        "set token expiry to one hour",
        "git checkout -b sk-learn-migration-2024",
        "The bearer instrument was sold",
        "https://example.com:443?email=a@b.example",
        "kubectl get secret my-application-tls-2024 -o yaml",
        "TOKEN_HASH=9f86d081884c7d659a2feaa0c55ad015 /token/9f86d081884c7d659a2feaa0c55ad015",
        "the token src/components/LoginForm2024.tsx reads",
        "unzip a.zip && grep -P needle notes",
        "CACHE_KEY=9f86d081884c7d65 sort_key: created_at, s3_key='reports/2024.csv'",
        "<li key={item.id}> sorted(rows, key=len) --sort-key name ?key=title&code=404",
        "Never touch src/auth: it is frozen",
        "src/auth: frozen",
        "auth: handle expired sessions",
        "cookie: keep the banner closed",
        "Invalid password: please try again",
        "token: undefined",
        '{"token": null, "password": "", "auth": true, "credentials": "include"}',
        "def login(password: str, token: Optional[str] = None):",
        "connect(password=password, token=next_page)",
        "token = next(stream)",
        "auth = base64.b64encode(pair).decode()",
        "const token = match[0];",
        'print("token=" + value)',
        "PASS: the list is sorted",
        "const apiKey = process.env.API_KEY",
        "API_KEY=$API_KEY TOKEN=${TOKEN} SECRET=$(cat file)",
        "curl -H 'Authorization: Bearer $TOKEN' https://api.example",
        "pass: 12, fail: 0, max_token=4096",
        "Use the --token flag for bearer authentication, or --no-auth server.js",
        "npm_config_ignore_scripts=true sk-learn-compatible-estimator",
        "private_key: ~/.ssh/deploy",
        "signingkey = 3AA5C34371567BD2",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "carrier",
    [
        "PGPASSWORD={} psql",
        "password: {}",
        "password: {} and the user is ana",
        "password = {}",
        "user=ana, password={}, host=db",
        "APP_KEY={}",
        "token={}",
        "token: {}",
        '"token": "{}"',
        "serve --token {} --port 80",
        "密码：{}",
    ],
)
@pytest.mark.parametrize("word", ["swordfish", "hunter2", "open_sesame", "Tr0ub4dor(3", "123456", "my.dog.rex"])
def test_a_secret_that_a_person_chose_goes(carrier, word):
    assert redact(carrier.format(word)) == carrier.format(MASK).replace(f'"{MASK}"', MASK)


@given(st.sampled_from(CARRIERS), st.integers())
def test_a_random_secret_goes(carrier, seed):
    value = "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=24))
    assert value not in redact(carrier.format(value))


@given(st.sampled_from(CARRIERS), st.integers(2, 120))
def test_cutting_never_shows_part_of_a_secret(carrier, limit):
    shown = excerpt(carrier.format(SECRET), limit)
    assert len(shown) <= limit
    assert SECRET[:3] not in shown


@pytest.mark.parametrize("unit", ["a", "-", "token", "://", "curl ", "eyJ", "--x-", "-----BEGIN ", "token: null "])
def test_a_long_repetitive_line_is_left_whole(unit):
    text = unit * (100_000 // len(unit))
    assert redact(text) == text


@given(st.text())
def test_printable_text_holds_no_terminal_control(text):
    assert not set(printable(text)) & set("\x1b\x07\r\x9b\x00\u202e")
