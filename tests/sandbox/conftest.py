from contextlib import ExitStack
from functools import cache

import pytest

from tests.sandbox import lab as labs


@pytest.fixture(scope="package")
def open_lab(request, tmp_path_factory):
    """One DSH for each identity. Modules run in separate processes, so each module keeps to one."""
    if request.config.getoption("--quick") or not labs.can_be_built():
        pytest.skip("needs DSH on Linux, with iproute2, npm and the right to make a network namespace")
    with ExitStack() as stack:
        yield cache(lambda identity: stack.enter_context(labs.opened(tmp_path_factory.mktemp(identity), identity)))


@pytest.fixture
def lab(open_lab, request):
    opened = open_lab(getattr(request.module, "IDENTITY", "user"))
    opened.reached_outside()
    opened.connections_served()
    yield opened
    (opened.home / ".dsh/reins/config.toml").unlink(missing_ok=True)
