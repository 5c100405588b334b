import pkgutil
import re
from pathlib import Path
from string import Formatter

import pytest

import dsh_reins
from dsh_reins import locale
from dsh_reins.locale import Text

AREAS = [module.name for module in pkgutil.iter_modules(locale.__path__)]


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_take_the_same_values(area):
    assert [key for key, (en, zh) in locale.table(area).items() if fields(en) != fields(zh) or not zh] == []


def test_every_key_in_the_source_has_a_message():
    use = re.compile(r"\b(?:Text|tr|Refused|BadInput)\(\s*\"(\w+\.[\w.-]+)\"")
    sources = Path(dsh_reins.__file__).parent.rglob("*.py")
    keys = {key for source in sources for key in use.findall(source.read_text(encoding="utf-8"))}
    assert len(keys) > 20
    assert sorted(key for key in keys if not locale.has(key)) == []


def test_values_stay_text_and_lose_their_secrets():
    text = Text("base.system", error="{0.__class__} TOKEN=abc123")
    assert text.both() == {
        "en": "The system refused: {0.__class__} TOKEN=[redacted]",
        "zh": "系统拒绝了该操作：{0.__class__} TOKEN=[redacted]",
    }


@pytest.mark.parametrize(("value", "language"), [("zh_CN.UTF-8", "zh"), ("zh_TW", "zh"), ("de_DE", "en"), ("C", "en")])
def test_language_follows_the_locale(monkeypatch, value, language):
    monkeypatch.setenv("LC_ALL", value)
    assert locale.system_language() == language
