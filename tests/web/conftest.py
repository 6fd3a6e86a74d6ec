from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

from tests.web.serving import Phone, Server, ServerProcess


def _servers_of(kind):
    with ExitStack() as stack:

        def started(*args):
            server = kind(*args)
            stack.callback(lambda: server.is_running and server.stop())
            return server

        yield started


@pytest.fixture
def serve(monkeypatch):
    """Start a server in this process. Its slow pages are made in threads."""
    monkeypatch.setattr("spades_log.web.server.slow_pages.Background", partial(ThreadPoolExecutor, 1))
    yield from _servers_of(Server)


@pytest.fixture
def serve_process():
    yield from _servers_of(ServerProcess)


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
