import pytest

from dsh_reins.errors import Refused


def test_a_chain_reads_the_same_from_every_generation(app):
    app.lineage.add_generation("a", "b")
    app.lineage.add_generation("b", "c")
    assert [app.lineage.chain(session) for session in "abc"] == [["a", "b", "c"]] * 3
    assert (app.lineage.origin("c"), app.lineage.generation("c")) == ("a", 3)
    assert app.lineage.chain("other") == ["other"]


def test_the_current_session_follows_restores_and_a_handoff_that_fails_leaves_it(app):
    lineage = app.lineage
    lineage.add_generation("a", "b")
    assert (lineage.current("a"), lineage.current("other")) == ("b", "other")
    lineage.make_current("a")
    assert lineage.current("b") == "a"
    lineage.add_generation("b", "c")
    assert lineage.current("a") == "c"
    lineage.drop_generation("c")
    assert lineage.current("b") == "a"


def test_a_source_has_one_successor(app):
    app.lineage.add_generation("a", "b")
    with pytest.raises(Refused):
        app.lineage.add_generation("a", "twin")
    app.lineage.drop_generation("b")
    assert app.lineage.chains() == []


def test_asides_follow_their_parent_through_a_handoff(app):
    app.lineage.add_aside("a", "question")
    app.lineage.add_generation("a", "b")
    assert app.lineage.asides("b") == ["question"]
    assert (app.lineage.aside_parent("question"), app.lineage.aside_parent("b")) == ("a", None)
