import pytest

from tests.browser.server import running_process


@pytest.fixture(scope="session")
def local_server(tmp_path_factory):
    """Its process and its address."""
    folder = tmp_path_factory.mktemp("server")
    with running_process(folder, CHUNKSCOPE_ALLOWED_HOSTS="tools.example") as server:
        yield server
