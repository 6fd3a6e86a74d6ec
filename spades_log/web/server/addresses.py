"""Where to listen: on this computer, and on its private network."""

import errno
import ipaddress
import re
import socket
from collections.abc import Iterable, Sequence

import segno

from spades_log.errors import SpadesError
from spades_log.log.disk import on_windows
from spades_log.text import quoted

LOOPBACK = "127.0.0.1"
USUAL_PORT = 5252
# In the order in which a home's Wi-Fi is likely to use them.
_PRIVATE = [ipaddress.ip_network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vmware|virtual|vbox|hyper-v|wsl|tun|tap|wg|vpn|zerotier|^zt|hamachi"
)
_WIRELESS = re.compile(r"wi-?fi|wireless|wlan|802\.11|^wl|^en0$")
_BACKLOG = 256


def private_addresses(adapters: Iterable[tuple[str, str]]) -> list[str]:
    """Pick the private addresses from adapters' names and addresses, the likeliest for the phones first."""
    ranked = []
    for name, address in adapters:
        for place, network in enumerate(_PRIVATE):
            if ipaddress.ip_address(address) in network:
                ranked.append((bool(_VIRTUAL.search(name.lower())), not _WIRELESS.search(name.lower()), place, address))
    return list(dict.fromkeys(address for *_, address in sorted(ranked)))


def own_private_addresses() -> list[str]:
    import ifaddr

    adapters = ifaddr.get_adapters()
    found = private_addresses((each.nice_name, ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str))
    return [address for address in found if _is_up(address)]


def _is_up(address: str) -> bool:
    """Whether it can be listened on. Windows lists the fixed address of an adapter that is unplugged."""
    with socket.socket() as trial:
        try:
            trial.bind((address, 0))
        except OSError:
            return False
    return True


def checked_host(typed: str) -> str:
    """Read --host. Plain HTTP is for a network that you trust, so a public address is refused."""
    try:
        address = ipaddress.ip_address(LOOPBACK if typed.lower() == "localhost" else typed.strip("[]"))
    except ValueError:
        raise SpadesError(f"--host takes an address such as 127.0.0.1 or 192.168.1.20, not {quoted(typed)}.") from None
    if address.is_global or address.is_unspecified:
        raise SpadesError(f"{typed} could let the internet in. Leave --host out, or give a private address.")
    return str(address)


def listening_sockets(hosts: Sequence[str], asked_port: int | None, last_port: int | None) -> list[socket.socket]:
    """Open a socket for each host, on one port. Unless a port is asked for, the last is kept while it is free."""
    ports = [asked_port] if asked_port else [last_port or (USUAL_PORT if asked_port is None else 0), 0]
    for port in ports:
        sockets: list[socket.socket] = []
        try:
            for host in hosts:
                sockets.append(_listening(host, sockets[0].getsockname()[1] if sockets else port))
        except OSError as error:
            problem = error
            for opened in sockets:
                opened.close()
        else:
            return sockets
    if problem.errno == errno.EADDRNOTAVAIL:
        raise SpadesError(f"{hosts[0]} is not an address of this computer. Leave --host out, and it is found for you.")
    raise SpadesError(f"Port {ports[0]} cannot be used: {(problem.strerror or '').lower()}. Give another --port.")


def _listening(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        # Elsewhere this lets a restart have its port back at once. On Windows it would let two servers share one.
        if not on_windows():
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(_BACKLOG)
    except OSError:
        listener.close()
        raise
    return listener


def address_of(host: str, port: int, key: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?key={key}"


def qr_picture(address: str) -> str:
    """Draw an address's QR code, as a data URL. It is black on white even on a dark page, for the cameras' sake."""
    return segno.make_qr(address, error="L").svg_data_uri(border=3, light="white", omitsize=True)
