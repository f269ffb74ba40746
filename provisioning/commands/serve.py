"""`hoststand serve`. Each service is imported only in the process that runs it."""

import logging
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click
from pydantic import ValidationError

from broker.demand import ON_DEMAND, Demand
from broker.logs import start_logging
from broker.messages.traits import SCREENS, Kind, kind_of
from provisioning import credentials
from provisioning.idling import run_while_needed

DATABASE_NAME = "hoststand.db"


class CannotStart(click.ClickException):
    """Starting again will not help, which this exit status tells whoever supervises."""

    exit_code = 2


@dataclass(frozen=True)
class _Launch:
    secrets_file: Path
    secrets: credentials.Credentials
    state: Path
    site: Path | None
    database: Path
    listen: str
    port: int
    windowed: bool
    rotation: int
    inches: float
    stop: threading.Event
    demand: Demand | None
    admin_socket: Path | None
    web_url: str | None
    screen_secrets: Path | None


def _hub(launch: _Launch) -> None:
    from appliance.hub.service import serve
    from appliance.site.reading import BadSite
    from appliance.writer import CannotSave

    if launch.site is None:
        raise CannotStart("The hub needs --site")
    try:
        serve(
            launch.secrets.login,
            launch.site,
            launch.database,
            stop=launch.stop,
            demand=launch.demand,
        )
    except BadSite as error:
        raise CannotStart(str(error)) from None
    except CannotSave as error:
        # A full disk may clear, so this one is worth starting again.
        raise click.ClickException(f"{launch.database}: {error}") from None


def _web(launch: _Launch) -> None:
    from appliance.web.service import serve

    folder = launch.screen_secrets
    files = [credentials.file_of(folder, kind) for kind in SCREENS] if folder else []
    serve(
        launch.secrets.login,
        launch.database,
        launch.state,
        launch.listen,
        launch.port,
        launch.admin_socket,
        [credentials.load(file).login for file in files],
    )


def _kiosk(launch: _Launch) -> None:
    from kiosk.service import serve
    from kiosk.stand.stick import StickLine

    stick = None
    # A second screen has no stick, and no root to ask.
    if launch.demand and launch.admin_socket and launch.secrets.login.account == Kind.KIOSK:
        stick = StickLine.at(launch.demand.folder, launch.admin_socket)
    logging.getLogger("kivy").addFilter(lambda record: record.levelno > logging.INFO)
    serve(
        launch.secrets.login,
        fullscreen=not launch.windowed,
        rotation=launch.rotation,
        diagonal_inches=launch.inches,
        web_url=launch.web_url,
        stick=stick,
    )


def _printer(launch: _Launch) -> None:
    from kiosk.printer.service import serve

    serve(launch.secrets.login, launch.state, launch.stop)


def _cloudlink(launch: _Launch) -> None:
    from cloudlink.credentials import Credentials
    from cloudlink.service import serve

    try:
        outside = Credentials.model_validate(launch.secrets.others)
    except ValidationError as error:
        raise credentials.mistake_in(launch.secrets_file, error) from None
    serve(launch.secrets.login, outside, launch.state, launch.stop)


def _handheld(launch: _Launch) -> None:
    from pager.handheld_service import serve

    serve(launch.secrets.login, launch.state, launch.stop)


def _bridge(launch: _Launch) -> None:
    from pager.bridge_service import serve

    serve(launch.secrets.login, launch.state, launch.stop)


def _transmitter(launch: _Launch) -> None:
    from pager.transmitter_service import serve

    serve(launch.secrets.login, launch.stop)


_SERVICES: dict[str, Callable[[_Launch], None]] = {
    Kind.HUB: _hub,
    Kind.WEB: _web,
    Kind.KIOSK: _kiosk,
    Kind.PRINTER: _printer,
    Kind.CLOUDLINK: _cloudlink,
    Kind.HANDHELD: _handheld,
    Kind.BRIDGE: _bridge,
    Kind.TRANSMITTER: _transmitter,
}
_FILE = click.Path(dir_okay=False, path_type=Path)


def _run(service: str, launch: _Launch) -> None:
    if launch.demand is None or service not in ON_DEMAND:
        _SERVICES[service](launch)
    elif any(launch.secrets.others.values()):
        # A Twilio account or a till's secret is work that the hub knows nothing of.
        launch.demand.idle(service).unlink(missing_ok=True)
        _SERVICES[service](launch)
    else:
        run_while_needed(launch.demand, service, lambda: _SERVICES[service](launch), launch.stop)


@click.command()
@click.argument("service", type=click.Choice([str(kind) for kind in _SERVICES]))
@click.option("--credentials", "secrets_file", type=_FILE, required=True, help="Its own secrets.")
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="STATE_DIRECTORY",
    required=True,
    help="A folder that it can write to.  [default: $STATE_DIRECTORY]",
)
@click.option("--site", type=_FILE, help="hub: the site file.")
@click.option("--database", type=_FILE, help=f"hub, web.  [default: STATE/{DATABASE_NAME}]")
@click.option("--listen", default="127.0.0.1", show_default=True, help="web: its address.")
@click.option("--port", type=click.IntRange(1, 65535), default=8080, help="web: its port.")
@click.option("--windowed", is_flag=True, help="kiosk: a window, not the whole screen.")
@click.option(
    "--rotation", type=click.Choice(["0", "90", "180", "270"]), default="0", help="kiosk."
)
@click.option("--inches", type=click.FloatRange(4, 40), default=7.0, help="kiosk: its diagonal.")
@click.option("--web-url", help="kiosk: where a new stand is set up.  [default: this machine]")
@click.option("--admin-socket", type=_FILE, help="web, kiosk: where `hoststand admin` answers.")
@click.option(
    "--screen-credentials",
    "screen_secrets",
    type=click.Path(file_okay=False, path_type=Path),
    help="web: the folder with lobby.toml and tablet.toml.",
)
@click.option(
    "--on-demand",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder through which idle services are stopped, and the USB stick is reported.",
)
def command(
    service: str,
    secrets_file: Path,
    state: Path,
    site: Path | None,
    database: Path | None,
    listen: str,
    port: int,
    windowed: bool,
    rotation: str,
    inches: float,
    web_url: str | None,
    screen_secrets: Path | None,
    admin_socket: Path | None,
    on_demand: Path | None,
) -> None:
    """Run one service in the foreground."""
    start_logging(service)
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    try:
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CannotStart(f"{state}: {error.strerror}") from None
    try:
        secrets = credentials.load(secrets_file)
        if kind_of(secrets.login.account) != service:
            raise CannotStart(f"{secrets_file} is for {secrets.login.account}, not {service}")
        launch = _Launch(
            secrets_file=secrets_file,
            secrets=secrets,
            state=state,
            site=site,
            database=database or state / DATABASE_NAME,
            listen=listen,
            port=port,
            windowed=windowed,
            rotation=int(rotation),
            inches=inches,
            stop=stop,
            demand=Demand(on_demand) if on_demand else None,
            admin_socket=admin_socket,
            web_url=web_url,
            screen_secrets=screen_secrets,
        )
        _run(service, launch)
    except credentials.CredentialsError as error:
        raise CannotStart(str(error)) from None
