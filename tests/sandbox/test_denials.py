import sys

import pytest

from dsh_reins.sandbox.denials import hidden_in


@pytest.mark.skipif(sys.platform == "win32", reason="there is no tight sandbox")
def test_a_hidden_path_is_found_in_a_home_whose_name_has_a_space(tmp_path, monkeypatch):
    home = tmp_path / "my home (2)"
    monkeypatch.setenv("HOME", str(home))
    paths = {f"{home}/.kube": "hidden"}
    assert hidden_in(f"cat: '{home}/.kube/config': No such file or directory", paths) == f"{home}/.kube/config"
    assert hidden_in(f"cat: '{home}/absent': No such file or directory", paths) == ""
