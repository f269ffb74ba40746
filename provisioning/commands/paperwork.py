"""`hoststand paperwork`."""

from pathlib import Path

import click

from broker.accounts import Kind
from broker.phone import BadNumber, e164
from provisioning import credentials
from provisioning.install.machine import CREDENTIALS
from provisioning.places import INSTALLED_SITE, Unusable, site_at


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--site", type=click.Path(path_type=Path), default=INSTALLED_SITE, show_default=True)
@click.option("--number", help="The number that guests text.  [default: the installed Twilio's]")
@click.option("--placement", "placements", multiple=True, help="[default: door, pavement, bar]")
def command(folder: Path, site: Path, number: str | None, placements: tuple[str, ...]) -> None:
    """Write posters, blank sheets, the privacy policy, terms and 10DLC answers into FOLDER."""
    from appliance.paperwork.pages import PLACEMENTS, NoPoster, blank_sheets, notice_page, posters
    from appliance.paperwork.registration import registration_text
    from broker.settings.cloudlink import NoticeKind

    settings = site_at(site)
    try:
        number = e164(number, settings.restaurant.country) if number else _installed_number()
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / "blank-sheets.html", blank_sheets(settings))
        _write(folder / "10dlc-registration.txt", registration_text(settings, number))
        for kind in NoticeKind:
            _write(folder / f"{kind}.html", notice_page(settings, kind))
        _write(folder / "posters.html", posters(settings, number, placements or PLACEMENTS))
    except (BadNumber, NoPoster, OSError) as problem:
        raise Unusable(str(problem)) from None


def _installed_number() -> str | None:
    try:
        secrets = credentials.load(credentials.file_of(CREDENTIALS, Kind.CLOUDLINK))
    except credentials.CredentialsError:
        return None
    return str(secrets.others.get("twilio", {}).get("number", "")) or None


def _write(path: Path, text: str) -> None:
    path.write_text(text, "utf-8")
    click.echo(path)
