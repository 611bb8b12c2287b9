import pytest
from hypothesis import HealthCheck, settings

from tests.scripted import ScriptedModel
from tests.serving import Served
from tests.sites import Sites
from tests.support import Shell

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.server.shutdown()
    scripted.server.server_close()


@pytest.fixture
def sites():
    started = Sites()
    yield started
    started.close()


@pytest.fixture
def serve(shell):
    started = []

    def start(*arguments):
        started.append(Served(shell, *arguments))
        return started[-1]

    yield start
    for server in started:
        server.close()
