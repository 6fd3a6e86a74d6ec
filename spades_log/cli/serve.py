import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.views.terminal.output import print_notice, write

if TYPE_CHECKING:
    import socket

    from starlette.types import ASGIApp

# Far above any real table's, with room for each browser's spare connections.
_MAX_CONNECTIONS = 400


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
) -> None:
    """Keep score from the table's phones.

    It prints an address and a QR code. Phones on the same Wi-Fi open it, with no app and no internet.

    \b
    Example:
      spades-log serve
      spades-log serve --players Ann,Bob --rule target=300
    """
    from spades_log.collection.database import home_database
    from spades_log.collection.opening import open_collection
    from spades_log.game.setup import setup_for
    from spades_log.log.paths import one_matching
    from spades_log.recorder.session import GameFilter, Session
    from spades_log.web import saved_state
    from spades_log.web.requests import NewGame
    from spades_log.web.server import addresses
    from spades_log.web.server.app import Routes
    from spades_log.web.server.auth import AuthMiddleware
    from spades_log.web.table import Table

    file = Path(one_matching(str(file))) if file else None
    wanted = GameFilter(*options.names_and_rules(players, rule, table))
    new_game = NewGame(setup_for(wanted.names, wanted.options), 0) if wanted.names else None
    hosts = [addresses.checked_host(host)] if host else [*addresses.own_private_addresses(), addresses.LOOPBACK]
    state_file = home.folder() / "serve.json"
    kept = saved_state.ServerState.read(state_file)
    sockets = addresses.listening_sockets(hosts, port, kept.port)
    kept.port, kept.key = sockets[0].getsockname()[1], saved_state.new_key() if new_key else kept.key
    collection = open_collection(print_notice, also=file)
    with Session(home.games_folder(), file) as session:
        shared = Table(
            session,
            kept,
            lambda: kept.write(state_file),
            lambda game_id: Path(collection.contents().find(game_id).file),
        )
        try:
            shared.open(wanted, new_game)
            kept.write(state_file)
            routes = Routes(
                shared, collection, wanted.options, lambda: home_database(print_notice, also=file), print_notice
            )
            _announce([addresses.address_of(each, kept.port, kept.key) for each in hosts], is_for_phones=host is None)
            while shared.notices:
                print_notice(shared.notices.pop(0))
            _run(AuthMiddleware(routes.app(), kept.key, kept.port), sockets)
        finally:
            farewell = session.finish()
            for sentence in (*farewell.notices, *farewell.said):
                print_notice(sentence)


def _announce(links: list[str], is_for_phones: bool) -> None:
    from spades_log.views.terminal.qr import qr_code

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
        print_notice(f"If a phone can't connect, try {other}")
    print_notice("Leave this window open while you play. Ctrl-C stops it, and the game is kept.")


def _run(app: "ASGIApp", sockets: "list[socket.socket]") -> None:
    import uvicorn

    # Unlike a replay, each request leaves cycles behind, so garbage is collected at Python's usual pace.
    gc.set_threshold(700, 10, 10)
    config = uvicorn.Config(
        app,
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
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets)
