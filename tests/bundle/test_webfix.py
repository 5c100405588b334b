"""The embedded DSH, as a newcomer first sees it."""


def test_the_embedded_dsh_starts_with_no_warning_and_lists_its_plugins_with_no_error(web):
    assert "did not activate" not in web.process.output
    listed = [*web.api.call("pluginManager/listBundles"), *web.api.call("pluginManager/listPlugins")]
    metas = [each.get("meta", {}) for each in listed]
    assert [meta["error"] for meta in metas if "error" in meta] == []
    assert any(meta.get("title") == {"en": "Agent Teams", "zh": "智能体团队"} for meta in metas)
    assert any("icon" in meta for meta in metas)
