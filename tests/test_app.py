from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_reins.app import settings_sections
from dsh_reins.config import SECTIONS


def test_requests_that_arrive_together_share_one_store(app):
    with ThreadPoolExecutor(8) as pool:
        assert len({id(store) for store in pool.map(lambda _: app.store, range(8))}) == 1


def test_every_section_has_its_struct():
    assert tuple(settings_sections()) == SECTIONS


@pytest.mark.parametrize("section", SECTIONS)
def test_a_misspelt_key_in_any_section_fails_the_settings_row(app, section):
    app.home.reins.mkdir(parents=True)
    app.config.path.write_text(f"[{section}]\nmisspelt = 1\n")
    [row] = (row for row in app.health() if row.id == "settings")
    assert row.state == "fail"
    assert "misspelt" in row.detail.render("en")
