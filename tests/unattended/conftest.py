import pytest

from benchmarks.inbox import listening


@pytest.fixture
def inbox():
    with listening() as started:
        yield started
