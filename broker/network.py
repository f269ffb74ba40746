"""This machine's address on the restaurant's network, for whatever cannot look up `.local`."""

import fcntl
import socket
from pathlib import Path

ROUTES = Path("/proc/net/route")
_GET_ADDRESS = 0x8915  # SIOCGIFADDR
_EVERYWHERE = "00000000"


def lan_address() -> str | None:
    """Of the interface that leads to the router, or failing that any. Only Linux is asked."""
    try:
        routes = [line.split() for line in ROUTES.read_text().splitlines()[1:]]
    except OSError:
        return None
    # The columns are the interface, the destination and, seventh, the metric.
    routes.sort(key=lambda route: (route[1] != _EVERYWHERE, int(route[6])))
    return next(filter(None, (_address_of(route[0]) for route in routes)), None)


def _address_of(interface: str) -> str | None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as any_socket:
        try:
            answer = fcntl.ioctl(any_socket, _GET_ADDRESS, interface.encode().ljust(40, b"\0"))
        except OSError:
            return None
    return socket.inet_ntoa(answer[20:24])
