import os

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.apiserver import ApiServers  # noqa: E402


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with ApiServers(tmp_path_factory.mktemp("servers")) as started:
        yield started


os.environ.pop("KUBERNETES_SERVICE_HOST", None)  # in a pod, no test may fall back on the pod's cluster


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that `-m "not server and not browser"` leaves out whatever uses one."""
    for item in items:
        for fixture, marker in {"servers": "server", "browser": "browser"}.items():
            if fixture in item.fixturenames:
                item.add_marker(marker)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip is a failure, so that a missing program cannot hide a test."""
    report = yield
    if report.skipped and os.environ.get("KUBEFIX_NO_SKIP"):
        report.outcome = "failed"
    return report
