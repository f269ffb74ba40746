"""Looking the appliance over. What a running service can see, it reports for itself."""

import queue
import re
import socket
import ssl
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from appliance.health.devices import device_checks, failure, how_to_restart
from appliance.hub.disk import backup_check, space_check, stick_check
from appliance.hub.health import clock_check
from appliance.hub.wiring import SystemClocks
from appliance.site.reading import BadSite, parse_site, read_site_text
from appliance.site.warnings import warnings_in
from appliance.store.backups import damage
from broker import topics
from broker.accounts import Kind
from broker.boards import DeviceView, StaffBoard
from broker.client import Client, HubAway
from broker.messages.opening import WelcomeAsk
from broker.presence import Check
from provisioning import credentials
from provisioning.install.certificates import LIFETIME_DAYS, is_good_for
from provisioning.install.machine import AUTHORITY, CREDENTIALS, SETTINGS, UNITS, Machine
from provisioning.install.options import Options
from provisioning.spare.sticks import status_folder


def examine_the_stand(
    machine: Machine, seconds: float, site: Path | None = None
) -> Iterator[Check]:
    """The one list, for `hoststand doctor` and the staff web's health page."""
    names = set()
    for check in examine(site or machine.site, machine.database, machine.at(CREDENTIALS), seconds):
        names.add(check.name)
        yield check
    # The hub expects no screen, so one that has never started would be missed by nobody.
    has_a_screen = machine.at(UNITS / "hoststand.target.wants/hoststand-kiosk.service").is_symlink()
    if has_a_screen and "Service hub" in names and "Service kiosk" not in names:
        yield failure("Service kiosk", "It has not started", how_to_restart(Kind.KIOSK))
    if machine.at(AUTHORITY).exists():
        yield from examine_the_stick(machine)
    yield from examine_certificates(machine)
    yield from examine_https(machine, seconds)


def examine(site: Path, database: Path, secrets: Path, seconds: float) -> Iterator[Check]:
    public_url = None
    try:
        text = read_site_text(site)
        settings = parse_site(text, str(site))
        public_url = settings.restaurant.public_url
        warnings = " ".join(f"Warning: {each}" for each in warnings_in(settings, text))
        yield Check(name="Site file", ok=True, detail=warnings[:500])
    except BadSite as problem:
        yield failure("Site file", str(problem), "Correct it, or run `hoststand init` to make one.")
    yield from _examine_the_disk(database)
    yield clock_check(SystemClocks().is_synchronised())
    try:
        devices = yield from _ask_the_hub(secrets, seconds)
        if not any(each.account == Kind.CLOUDLINK and each.online for each in devices):
            yield from _ask_twilio(secrets, public_url)
    except credentials.CredentialsError as problem:
        yield failure("Credentials", str(problem), "Run this with sudo, after `hoststand install`.")


def examine_the_stick(machine: Machine) -> Iterator[Check]:
    folder = status_folder(machine)
    if folder.aside():
        fix = (
            "If no spare is in use, say so on the screen, or run `sudo hoststand stick serve-here`."
        )
        yield failure("Serving", "This Pi stands aside, since a spare may have taken over", fix)
    yield stick_check(folder)


def examine_certificates(machine: Machine) -> Iterator[Check]:
    if machine.at(AUTHORITY).exists():
        host = Options.of(machine).host
        if all(is_good_for(machine, server, host) for server in LIFETIME_DAYS):
            yield Check(name="Certificates", ok=True)
        else:
            detail = f"One is not for {host}, or is about to run out"
            yield failure("Certificates", detail, "Run `sudo hoststand install` again.")


def examine_https(machine: Machine, seconds: float) -> Iterator[Check]:
    """Ask for a page as a phone that trusts the stand would."""
    accepting = re.search(r"(?m)^accept = (?:\S*:)?(\d+)", machine.read(SETTINGS / "stunnel.conf"))
    if accepting is None:
        return
    port, host = int(accepting[1]), Options.of(machine).host
    try:
        phone = ssl.create_default_context(cafile=machine.at(AUTHORITY))
        with (
            socket.create_connection(("127.0.0.1", port), seconds) as plain,
            phone.wrap_socket(plain, server_hostname=host) as connection,
        ):
            connection.sendall(f"HEAD /health HTTP/1.0\r\nHost: {host}\r\n\r\n".encode())
            answered = connection.recv(5) == b"HTTP/"
        problem = "" if answered else "It does not lead to the staff web"
    except ssl.SSLCertVerificationError as error:
        problem = f"Port {port} shows a certificate that phones will refuse: {error.verify_message}"
    except OSError:
        problem = f"The staff web does not answer on port {port}"
    if problem:
        yield failure("HTTPS", problem, how_to_restart("https"))
    else:
        yield Check(name="HTTPS", ok=True)


def _examine_the_disk(database: Path) -> Iterator[Check]:
    if not database.exists():
        yield failure("Database", f"There is none at {database}", how_to_restart(Kind.HUB))
        return
    if problem := damage(database):
        fix = "Run `sudo systemctl stop hoststand.target`, then `sudo hoststand restore`."
        yield failure("Database", f"It is damaged: {problem}", fix)
    else:
        yield Check(name="Database", ok=True)
    yield space_check(database.parent)
    yield backup_check(database)


def _ask_the_hub(secrets: Path, seconds: float) -> Generator[Check, None, tuple[DeviceView, ...]]:
    boards: queue.SimpleQueue[StaffBoard] = queue.SimpleQueue()
    client = Client(credentials.load(credentials.file_of(secrets, Kind.CONSOLE)).login)
    client.subscribe(topics.STAFF_BOARD, StaffBoard, boards.put)
    with client:
        hub_online = client.wait_for_hub(seconds)
        if client.problem:
            yield failure("Broker", client.problem, how_to_restart("broker"))
            return ()
        yield Check(name="Broker", ok=True)
        try:
            board = boards.get(timeout=seconds) if hub_online else None
        except queue.Empty:
            board = None
        if board and board.is_new:
            yield from _not_set_up(client)
    devices = board.devices if board else ()
    if not devices:
        yield failure("Hub", "It is not answering", how_to_restart(Kind.HUB))
    for device in devices:
        yield from _as_checks(device)
    return devices


def _as_checks(device: DeviceView) -> Iterator[Check]:
    if device.account == Kind.HUB:
        # What is well with the hub's own machine has been looked at first hand already.
        news = (c for c in device.checks if not c.ok and c.name in ("Database", "Site file"))
        device = device.model_copy(update={"checks": tuple(news)})
    return device_checks(device)


def _not_set_up(client: Client) -> Iterator[Check]:
    """The code is for whoever can see the screen, or is root."""
    with suppress(HubAway):
        if code := client.ask(WelcomeAsk()).data.get("code"):
            fix = f"Open the staff web and give the code {code}, or run `sudo hoststand init`."
            yield failure("Opening day", "Nobody has set this stand up yet", fix)


def _ask_twilio(secrets: Path, public_url: str | None) -> Iterator[Check]:
    from cloudlink.credentials import Credentials
    from cloudlink.health import NO_ACCOUNT, check_twilio
    from cloudlink.texts.twilio_gateway import TwilioGateway

    path = credentials.file_of(secrets, Kind.CLOUDLINK)
    try:
        twilio = Credentials.model_validate(credentials.load(path).others).twilio
    except ValidationError as error:
        yield failure("Twilio account", str(credentials.mistake_in(path, error)), "Correct that.")
        return
    yield from check_twilio(TwilioGateway(twilio), public_url, False) if twilio else [NO_ACCOUNT]
