"""`hoststand init`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from pydantic import TypeAdapter, ValidationError

from appliance.site.pins import new_pin
from appliance.site.reading import BadSite, parse_site, read_site
from appliance.site.values import SHORT_DAYS, Country, Day, TimeOfDay, Zone
from broker.accounts import Kind
from broker.files import replace_file
from broker.messages.base import Name
from broker.phone import e164
from provisioning import credentials
from provisioning.install.accounts import issue_the_stands_accounts
from provisioning.install.first_site import Answers, first_site_text
from provisioning.install.machine import CREDENTIALS, Machine, needs_root, root_option
from provisioning.places import Unusable


@click.command()
@root_option
@click.option(
    "--site",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write only a site file, here, for `hoststand run` or `replay`.",
)
def command(root: Path, site: Path | None) -> None:
    """Answer a few questions, to get a site file and credentials."""
    machine = Machine(root, say=lambda change: None)
    path = site or machine.site
    try:
        if path.exists() and not _is_new(path):
            raise Unusable(f"{path} already exists. Change it in the staff web, under Settings.")
        path.parent.mkdir(parents=True, exist_ok=True)
        answers = _ask_about_the_restaurant()
        text = first_site_text(answers)
        parse_site(text, str(path))
        if site is None:
            twilio = _ask_about_twilio(answers.country)
            issue_the_stands_accounts(machine)
            if twilio:
                cloudlink = credentials.file_of(machine.at(CREDENTIALS), Kind.CLOUDLINK)
                credentials.put(cloudlink, "twilio", twilio)
        replace_file(path, text, mode=0o640)
    except PermissionError as error:
        raise needs_root(error) from None
    except BadSite as problem:
        raise Unusable(str(problem)) from None
    click.echo(f"\nWrote {path}.\n{answers.manager}'s PIN is {answers.pin}. Write it down now.")
    click.echo(f"Next: hoststand run --site {site}" if site else "Next: sudo hoststand install")


def _is_new(path: Path) -> bool:
    try:
        return read_site(path).is_new
    except BadSite:
        return False


def _ask_about_the_restaurant() -> Answers:
    name = _ask("Restaurant's name", _as(Name))
    timezone = _ask("Time zone", _as(Zone), Machine(Path("/")).timezone)
    country = _ask("Country, in two letters", _as(Country), "US")
    days = _ask("Days open for dinner", _read_days, "mon-sun")
    opens = _ask("Opens at", _as(TimeOfDay), "17:00")
    last_seating = _ask("Last seating at", _as(TimeOfDay), "22:00")
    click.echo("Roughly how many tables? You can draw the real room in the browser afterwards.")
    tables = {
        seats: click.prompt(f"  Tables for {seats}", default=usual, type=click.IntRange(0, 100))
        for seats, usual in ((2, 6), (4, 8), (6, 2))
    }
    return Answers(
        name=name,
        timezone=timezone,
        country=country,
        days=days,
        opens=f"{opens:%H:%M}",
        last_seating=f"{last_seating:%H:%M}",
        tables_by_seats=tables,
        manager=_ask("Manager's name", _as(Name)),
        manager_mobile=_ask("Their mobile, for alerts", lambda t: t and e164(t, country), ""),
        pin=new_pin(),
    )


def _ask_about_twilio(country: str) -> dict[str, str] | None:
    sid = _ask("Twilio account SID (leave empty to set texting up later)", _read_sid, "")
    if not sid:
        return None
    token = click.prompt("Twilio auth token", hide_input=True).strip()
    number = _ask("Twilio number", lambda typed: e164(typed, country))
    return {"account_sid": sid, "auth_token": token, "number": number}


def _ask(question: str, read: Callable[[str], Any], default: str | None = None) -> Any:
    """Ask until the answer can be read, saying each time what was wrong with it."""
    while True:
        typed = click.prompt(question, default=default, show_default=bool(default))
        try:
            return read(typed.strip())
        except ValidationError as error:
            click.echo(f"  {error.errors()[0]['msg'].removeprefix('Value error, ')}")
        except ValueError as error:
            click.echo(f"  {error}")


def _as(kind: Any) -> Callable[[str], Any]:
    return TypeAdapter(kind).validate_python


def _read_days(typed: str) -> tuple[str, ...]:
    """Such as "tue-sun", "Fri, Sat" or "thu to mon"."""
    days: list[str] = []
    for stretch in re.split(r"[,\s]+", re.sub(r"\s*(-|–|\bto\b)\s*", "-", typed)):
        ends = [SHORT_DAYS.index(_as(Day)(day)) for day in stretch.split("-")]
        days += [SHORT_DAYS[(ends[0] + step) % 7] for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return tuple(dict.fromkeys(days))


def _read_sid(typed: str) -> str:
    if typed and not re.fullmatch(r"AC[0-9a-fA-F]{32}", typed):
        raise ValueError("An account SID is AC and 32 more characters, from the Twilio console")
    return typed
