import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock

from spades_log.web.app.build import build
from tests.web.app_site import Site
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


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The app, built once for all of pytest's workers. BUILT_APP names one that is built already."""
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Node is missing, so the app is not built or tested.")
    if ready := os.environ.get("BUILT_APP"):
        return Path(ready)
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if os.environ.get("PYTEST_XDIST_WORKER") else shared
    with FileLock(shared / "app.lock"):
        if not (shared / "app" / "files.json").exists():
            build(shared / "app")
    return shared / "app"


@pytest.fixture
def site(built, tmp_path):
    site = Site(built, tmp_path / "site")
    yield site
    site.stop()
