from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_reins.capability import settings_sections


def test_requests_that_arrive_together_share_one_part(app):
    with ThreadPoolExecutor(8) as pool:
        assert len({id(part) for part in pool.map(lambda _: app.policy, range(8))}) == 1


@pytest.mark.parametrize("section", settings_sections())
def test_a_misspelt_key_in_any_section_fails_the_settings_row(app, section):
    app.home.reins.mkdir(parents=True)
    app.config.path.write_text(f"[{section}]\nmisspelt = 1\n")
    [row] = (row for row in app.health() if row.id == "settings")
    assert row.state == "fail"
    assert "misspelt" in row.detail.render("en")
