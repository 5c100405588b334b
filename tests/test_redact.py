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
    "数据库密码是 {}，请保密",
    'token := "{}"',
    "'password' => '{}',",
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
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@given(st.sampled_from(CARRIERS), st.integers(2, 120))
def test_cutting_never_shows_part_of_a_secret(carrier, limit):
    shown = excerpt(carrier.format(SECRET), limit)
    assert len(shown) <= limit
    assert SECRET[:3] not in shown


@pytest.mark.parametrize("unit", ["a", "-", "token", "://", "curl ", "eyJ", "--x-", "-----BEGIN "])
def test_a_long_repetitive_line_is_left_whole(unit):
    text = unit * (100_000 // len(unit))
    assert redact(text) == text


@given(st.text())
def test_printable_text_holds_no_terminal_control(text):
    assert not set(printable(text)) & set("\x1b\x07\r\x9b\x00\u202e")
