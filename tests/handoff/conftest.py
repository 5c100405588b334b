import pytest

from tests.review.support import reviewing, says


@pytest.fixture(scope="module")
def web(web):
    """Its reviewer allows whatever reaches it."""
    reviewing(web, says("allow"))
    return web
