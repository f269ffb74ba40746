"""`hoststand import-reservations`."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, get_args

import click

from broker import notation
from broker.bookings.booking import DateOrder, Diary, Reading
from broker.bookings.files import read_bookings
from broker.bookings.headings import BOOKINGS
from broker.bookings.sync import summary
from broker.client import Client, HubAway
from broker.columns import Survey, plain
from broker.messages.base import Command
from broker.messages.imports import EVERY_UPLOAD, Plan, ReservationsImport, ReservationsPreview
from broker.messages.reservations import SyncOutcome
from broker.settings.layouts import ClockStyle, Layout, StatusMeaning
from broker.spreadsheet import MAX_FILE_BYTES, UnclearColumnsError, UnreadableFileError
from provisioning import credentials
from provisioning.places import INSTALLED_SITE

if TYPE_CHECKING:
    from appliance.site.schema import Site

HUB_SECONDS = 15
SOME_ROWS_LEFT_OUT = 1

_FILE = click.Path(dir_okay=False, path_type=Path)


class NothingImported(click.ClickException):
    exit_code = 2


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--site", "site_file", type=_FILE, default=INSTALLED_SITE, show_default=True)
@click.option("--credentials", "secrets_file", type=_FILE, help="The console account's file.")
@click.option("--check", is_flag=True, help="Show what the file holds, and import nothing.")
@click.option(
    "--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 01/02/2027."
)
@click.option("--clock", type=click.Choice(get_args(ClockStyle)), help="How to read 7:30.")
@click.option("--column", multiple=True, metavar="HEADING=MEANING", help="What a column means.")
@click.option("--status", multiple=True, metavar="WORD=MEANING", help="live, cancelled or skip.")
@click.option(
    "--replaces",
    multiple=True,
    metavar="UPLOAD",
    help='An earlier upload, or "all". Without this, nothing is cancelled.',
)
@click.option("--yes", is_flag=True, help="Do not ask first. Only a terminal is ever asked.")
def command(
    file: BinaryIO,
    site_file: Path,
    secrets_file: Path | None,
    check: bool,
    date_order: DateOrder | None,
    clock: ClockStyle | None = None,
    column: tuple[str, ...] = (),
    status: tuple[str, ...] = (),
    replaces: tuple[str, ...] = (),
    yes: bool = False,
) -> None:
    """Import bookings from a calendar, a CSV export or an .xlsx into the running hub.

    A bad row is named and the rest are imported, with exit status 1.
    """
    from appliance.reservations.files import diary_of, import_of
    from appliance.site.reading import BadSite, read_site

    if secrets_file is None and not check:
        raise click.UsageError("Give --credentials to import the file, or --check to only read it.")
    given = Layout(date_order=date_order, clock=clock).model_copy(
        update={
            "columns": _pairs("--column", column, tuple(BOOKINGS.labels)),
            "statuses": _pairs("--status", status, get_args(StatusMeaning)),
        }
    )
    try:
        site = read_site(site_file)
        layouts = {name: _laid_over(each, given) for name, each in site.layouts.items()}
        diary = replace(diary_of(site, datetime.now(UTC)), layouts=layouts, otherwise=given)
        reading = read_bookings(file.read(MAX_FILE_BYTES + 1), diary)
    except BadSite as problem:
        raise NothingImported(str(problem)) from None
    except UnreadableFileError as problem:
        if isinstance(problem, UnclearColumnsError):
            _tell(_how_it_was_read(problem.survey))
        raise NothingImported(f"{file.name}: {problem}") from None
    _tell(_how_it_was_read(reading.survey))
    if unknown := given.columns.keys() - {each.key for each in reading.survey.columns}:
        raise NothingImported(f'{file.name} has no column "{min(unknown)}"')
    _tell(_left_out(reading, file.name))
    upload = import_of(reading, diary, replaces)
    for line in _as_lines(upload, diary) if check else ():
        click.echo(line)
    click.echo(summary(reading, upload))
    if secrets_file:
        _send(upload, site, secrets_file, check=check, ask=not yes and sys.stdin.isatty())
    if reading.problems:
        raise SystemExit(SOME_ROWS_LEFT_OUT)


def _pairs(flag: str, given: tuple[str, ...], meanings: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for each in given:
        name, _, meaning = each.rpartition("=")
        if not name or meaning not in meanings:
            raise click.UsageError(f"{flag} takes NAME=MEANING, with one of: {', '.join(meanings)}")
        repeat = re.search(r" \(\d+\)$", name)
        pairs[plain(name[: repeat.start()]) + repeat[0] if repeat else plain(name)] = meaning
    return pairs


def _laid_over(remembered: Layout, given: Layout) -> Layout:
    return Layout(
        columns=remembered.columns | given.columns,
        statuses=remembered.statuses | given.statuses,
        date_order=given.date_order or remembered.date_order,
        clock=given.clock or remembered.clock,
    )


def _tell(findings: Iterator[str]) -> None:
    """On standard error, so that a program reading the bookings finds only them."""
    for line in findings:
        click.echo("".join(each for each in line if each.isprintable()), err=True)


def _how_it_was_read(survey: Survey) -> Iterator[str]:
    for each in survey.columns:
        if each.filled:
            yield f'Column "{each.heading}": {BOOKINGS.labels[each.meaning]}, as in "{each.sample}"'
    for status in survey.statuses.values():
        meaning = status.meaning or "not known; say with --status"
        yield f'Status "{status.word}": {meaning} ({status.rows})'
    yield from survey.notices


def _left_out(reading: Reading, file_name: str) -> Iterator[str]:
    yield from (f"Marked cancelled: {name}" for name in reading.cancelled_names)
    yield from (f"Not a booking: {who}" for who in reading.skipped)
    for each in reading.problems:
        yield from [f"Unreadable: {each.name}"] if each.name else []
        yield f"{file_name}: {each}"


def _as_lines(upload: ReservationsImport, diary: Diary) -> Iterator[str]:
    from appliance.reservations.allergies import allergies_in, together

    for each in upload.bookings:
        found = allergies_in(each, upload.remarks.get(each.reservation))
        allergy = reduce(together, found, each.allergy or "")
        allergy = allergy and f"ALLERGY: {allergy}"
        details = ("+".join(each.tables), each.mobile, allergy, each.occasion, each.notes)
        starts = f"{each.starts.astimezone(diary.zone):%a %Y-%m-%d %H:%M}"
        yield "  ".join((starts, f"{each.name} ({each.size})", *filter(None, details)))


def _plan_lines(plan: Plan, site: "Site") -> Iterator[str]:
    from appliance.reservations.files import described

    for upload in plan.earlier:
        yield f"--replaces {upload.source}: the {': '.join(described(upload, site))}"
    for group in plan.groups.values():
        for each in group.lines:
            starts = f"{each.starts.astimezone(site.restaurant.zone):%a %Y-%m-%d %H:%M}"
            who = f"{group.title}: {starts} {each.name} ({each.size})"
            yield notation.dotted(who, each.allergy and f"ALLERGY: {each.allergy}", each.detail)
        if more := group.count - len(group.lines):
            yield f"{group.title}: {more} more"


def _send(
    upload: ReservationsImport, site: "Site", secrets_file: Path, *, check: bool, ask: bool
) -> None:
    try:
        with Client(credentials.load(secrets_file).login) as hub:
            plan = Plan.model_validate(_answer(hub, ReservationsPreview(upload=upload)))
            _tell(_plan_lines(plan, site))
            if unknown := {*upload.replaces} - {EVERY_UPLOAD, *(e.source for e in plan.earlier)}:
                raise NothingImported(f"There is no upload {min(unknown)} to replace.")
            if check:
                return
            if ask and not click.confirm("Import?", err=True):
                raise NothingImported("Nothing was imported.")
            done = _answer(hub, upload.model_copy(update={"seen": plan.digest}))
    except (credentials.CredentialsError, HubAway) as problem:
        if not check:
            raise NothingImported(str(problem)) from None
        click.echo(f"Not compared with the book: {problem}", err=True)
    else:
        click.echo(f"Imported: {SyncOutcome.model_validate(done)}")


def _answer(hub: Client, question: Command) -> dict[str, Any]:
    answer = hub.ask(question, HUB_SECONDS)
    if not answer.ok:
        raise NothingImported(answer.reason)
    return answer.data
