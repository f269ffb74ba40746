"""The staff web as a process of its own."""

import logging
import signal
import threading
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from waitress.server import create_server

from appliance.web.app import MAX_REQUEST_BYTES, create_app
from broker.admin import admin_at
from broker.client import Client
from broker.login import Login
from broker.watchdog import FEED_SECONDS, Watchdog

THREADS = 8
MAX_CONNECTIONS = 400
"""A browser keeps up to six open, and waitress's own limit of 100 would shut out the 17th phone."""
IDLE_CONNECTION_SECONDS = 30
MAX_BODY_BYTES = 3 * MAX_REQUEST_BYTES
"""Up to this, an upload that is too large gets our explanation and not waitress's."""

log = logging.getLogger(__name__)


def serve(
    login: Login,
    database: Path,
    data_dir: Path,
    host: str,
    port: int,
    admin_socket: Path | None = None,
) -> None:
    """Serve until interrupted or terminated."""
    client = Client(login)
    server = create_server(
        create_app(
            client, database, data_dir, admin=admin_at(admin_socket) if admin_socket else None
        ),
        host=host,
        port=port,
        threads=THREADS,
        connection_limit=MAX_CONNECTIONS,
        channel_timeout=IDLE_CONNECTION_SECONDS,
        # Uploads name guests, so none may spill into a temporary file.
        inbuf_overflow=MAX_BODY_BYTES,
        max_request_body_size=MAX_BODY_BYTES,
        ident="hoststand",
    )
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_prove_alive, args=(host, port), name="watchdog", daemon=True).start()
    log.info("Listening on %s:%d", host, port)
    with client:
        server.run()


def _prove_alive(host: str, port: int) -> None:
    """Feed the watchdog only while a real request gets an answer."""
    watchdog = Watchdog()
    watchdog.ready()
    while True:
        connection = HTTPConnection("127.0.0.1" if host == "0.0.0.0" else host, port, timeout=10)
        try:
            connection.request("HEAD", "/health")
            connection.getresponse()
            watchdog.progress()
        except (OSError, HTTPException):
            log.warning("The staff web does not answer its own requests")
        finally:
            connection.close()
        time.sleep(FEED_SECONDS)
