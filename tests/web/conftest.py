import pytest

from tests.web.serving import Phone, Server


@pytest.fixture
def serve():
    servers = []

    def started(*args):
        servers.append(Server(*args))
        return servers[-1]

    yield started
    for server in servers:
        if server.process.poll() is None:
            server.kill()


@pytest.fixture
def phone(browser):
    phones = []

    def opened(server, **options):
        phones.append(Phone(browser, server, **options))
        return phones[-1]

    yield opened
    for each in phones:
        each.page.context.close()
        assert not each.errors
