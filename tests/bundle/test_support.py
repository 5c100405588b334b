"""The bundle on a DSH that is too old for it, or lacks something that it needs."""

from dsh_reins.dsh.scripted import bash


def seam_rows(web):
    return [row for row in web.api.reins("reins.health") if row["id"] == "seams"]


def test_nothing_is_missing_from_the_embedded_dsh(web):
    assert [row["state"] for row in seam_rows(web)] == ["ok"], seam_rows(web)


def test_a_missing_service_is_named_in_the_health_rows_and_told(stage):
    stage.install()
    with stage.web([{"id": "config-editor", "disabled": True}]) as web:
        web.play(web.session(), "Hello.")
        assert any("configEditor" in row["detail"]["en"] and row["state"] == "warn" for row in seam_rows(web))
        assert "without its configEditor part" in web.process.output


def test_an_older_dsh_runs_as_stock_and_says_so(stage):
    stage.install()
    old = stage.home.profile("web") / "node_modules/dsh-reins/node_modules/@deepseek-ai/dsh-session"
    old.mkdir(parents=True)
    (old / "package.json").write_text('{"version": "0.1.5-rc.1", "exports": "./index.js"}')
    (old / "index.js").touch()
    with stage.web() as web:
        [result] = web.play(web.session(), bash("echo stock"))
        assert "stock" in result
        assert "needs DSH 0.2 or later, and this is 0.1.5-rc.1" in web.process.output
        assert "Reins always refuses" not in stage.model.requests[-1].system
