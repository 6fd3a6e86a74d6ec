"""The `serve` command: it opens the room, listens, and prints the address."""

import asyncio
import gc
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
import uvicorn

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.collection.opening import open_collection
from spades_log.game.setup import setup_for
from spades_log.log.paths import one_matching
from spades_log.parallel import stop_workers
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.session import GameFilter
from spades_log.views.terminal.output import print_notice, write
from spades_log.views.terminal.qr import qr_code
from spades_log.web.default_game import describe_wanted
from spades_log.web.handlers import Handlers
from spades_log.web.room import Room
from spades_log.web.saved_state import StateFile
from spades_log.web.server import addresses, instance
from spades_log.web.server.app import Routes
from spades_log.web.server.auth import AuthMiddleware

# Windows can wait on 512 sockets at once.
_MAX_CONNECTIONS = 500
_OPEN_FILES = 1024
# How long a thread that is busy with an audit may keep a tap waiting, each time that the tap needs its turn.
_SWITCH_SECONDS = 0.001


def serve(
    file: options.LogToWrite = None,
    players: options.PlayersOption = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    host: Annotated[
        str | None, typer.Option("--host", metavar="ADDRESS", help="Listen only here. 127.0.0.1 is just this computer.")
    ] = None,
    port: Annotated[
        int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any that is free.")
    ] = None,
    new_key: Annotated[bool, typer.Option("--new-key", help="Shut out every phone that had the old address.")] = False,
    all_codes: Annotated[
        bool, typer.Option("--all-codes", help="A QR code for each address of this computer.")
    ] = False,
) -> None:
    """Keep score from the phones, at any number of tables.

    It prints an address and a QR code. Phones on the same Wi-Fi open it, with no app and no internet.

    \b
    Example:
      spades-log serve
      spades-log serve --players Ann,Bob --rule target=300
    """
    file = Path(one_matching(str(file))) if file else None
    wanted = GameFilter(*options.names_and_rules(players, rule, table))
    with open_server(file, wanted, host, port, new_key) as server:
        _announce(server.links, host is None, all_codes)
        try:
            _run(server)
        finally:
            collection = server.room.collection
            print_notice(f"Saved in {collection.extra_log or collection.home.games}")


class OpenServer(NamedTuple):
    """A server that has its room and its sockets, and has yet to be run."""

    room: Room
    routes: Routes
    config: uvicorn.Config
    sockets: list[socket.socket]
    links: list[str]


@contextmanager
def open_server(
    file: Path | None, wanted: GameFilter, host: str | None, port: int | None, new_key: bool
) -> Iterator[OpenServer]:
    new_game = NewGame(setup_for(wanted.names, wanted.options)) if wanted.names else None
    hosts = [addresses.checked_host(host)] if host else [*addresses.own_private_addresses(), addresses.LOOPBACK]
    with instance.own_state_file(home.folder(), describe_wanted(wanted), port) as state_file:
        saved = StateFile(state_file, print_notice)
        sockets = addresses.listening_sockets(hosts, port, saved.state.port)
        saved.state.port = port = sockets[0].getsockname()[1]
        key = instance.key_of(home.folder(), new_key)
        with Room(open_collection(print_notice, extra_log=file), saved, print_notice, file) as room:
            links = [addresses.address_of(each, port, key) for each in hosts]
            handlers = Handlers(room, wanted.options, addresses.qr_picture(links[0]))
            handlers.default.begin(wanted, new_game)
            routes = Routes(handlers)
            config = uvicorn.Config(
                AuthMiddleware(routes.app(), key, port),
                # A log of requests would hold the key.
                access_log=False,
                log_level="error",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                server_header=False,
                limit_concurrency=_MAX_CONNECTIONS,
                timeout_graceful_shutdown=3,
            )
            yield OpenServer(room, routes, config, sockets, links)


def _announce(links: list[str], is_for_phones: bool, all_codes: bool) -> None:
    first, *others = links
    is_only_here = first.startswith(("http://127.", "http://[::1]"))
    if sys.stdout.isatty():
        write(qr_code(first))
    write(f"{first}\n", flush=True)
    if not is_only_here:
        print_notice("Scan the code with each phone. They must be on the same Wi-Fi as this computer.")
    elif is_for_phones:
        print_notice("This computer is on no private network, so phones can't reach it. Join a Wi-Fi, and start again.")
    else:
        print_notice("Open that address in a browser. It works only on this computer.")
    for other in others[:-1]:
        print_notice(f"If a phone can't connect, try {other}{'' if all_codes else ' (--all-codes shows its code)'}")
        if all_codes and sys.stdout.isatty():
            write(qr_code(other), flush=True)
    print_notice("Leave this window open while you play. Ctrl-C stops it, and every game is kept.")


def _run(server: OpenServer) -> None:
    _allow_enough_open_files()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Unlike a replay, each request leaves cycles behind, so garbage is collected at Python's usual pace.
    gc.set_threshold(700, 10, 10)
    try:
        # Windows' usual loop closes a listener for good after one connection that fails as it is accepted.
        with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            task = runner.get_loop().create_task(server.routes.review_as_games_end())
            runner.run(uvicorn.Server(server.config).serve(server.sockets))
            task.cancel()
    finally:
        stop_workers()


def _allow_enough_open_files() -> None:
    """Raise the limit on open files, which on a Mac begins at 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, _OPEN_FILES), most))
