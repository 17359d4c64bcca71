import pytest
from hypothesis import HealthCheck, settings

from tests.servers import Redis, Site

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def serve():
    sites = []

    def start(pages, delay=0):
        sites.append(Site(pages, delay))
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def redis_server(tmp_path):
    server = Redis(tmp_path)
    yield server
    server.stop()
