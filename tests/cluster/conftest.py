import pytest

from tests.cluster.support import Site


@pytest.fixture
def old(servers, tmp_path):
    return Site(servers["1.24"], tmp_path)


@pytest.fixture
def new(servers, tmp_path):
    return Site(servers["1.34"], tmp_path)
