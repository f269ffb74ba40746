"""Last night, the reports with their CSV files, and a party's timeline."""

from contextlib import AbstractContextManager
from datetime import date
from io import BytesIO

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from appliance.reports.catalogue import Entry, catalogue
from appliance.reports.night import last_night, night_after, night_before, summarise
from appliance.reports.selection import BadSelection, read_day
from appliance.reports.tabular import as_csv
from appliance.reports.timeline import latest_visit, read_visits, timeline
from appliance.site.hours import business_day
from appliance.store.history_tables import visits
from appliance.store.reading import reading
from appliance.web import live
from appliance.web.forms import posted
from appliance.web.hub import Refused
from appliance.web.office import current_site, now, office
from appliance.web.reports import charts
from appliance.web.reports.chosen import Chosen, arguments_for
from appliance.web.settings.document import put
from appliance.web.settings.saving import changing_the_site
from appliance.web.signin import requires
from broker.messages.vocabulary import Role

blueprint = Blueprint(
    "reports", __name__, url_prefix="/reports", template_folder="templates", static_folder="static"
)


@blueprint.errorhandler(BadSelection)
def bad_selection(error: BadSelection) -> ResponseReturnValue:
    return live.refused(Refused(f"{error}."))


@blueprint.get("/")
@requires(Role.MANAGER)
def night() -> ResponseReturnValue:
    with _history() as history:
        asked = request.args.get("day")
        day = read_day(asked) if asked else last_night(history, _today())
        return render_template(
            "reports/night.html",
            night=summarise(history, day, current_site()),
            earlier=night_before(history, day),
            later=night_after(history, day),
            arguments_for=arguments_for,
            charts=charts,
        )


@blueprint.get("/all")
@requires(Role.MANAGER)
def overview() -> ResponseReturnValue:
    chosen = _chosen()
    with _history() as history:
        headlines = [
            (name, entry.title, entry.headline(history, chosen.selection))
            for name, entry in _catalogue().items()
        ]
    return render_template("reports/overview.html", chosen=chosen, headlines=headlines)


@blueprint.get("/<name>")
@requires(Role.MANAGER)
def report(name: str) -> ResponseReturnValue:
    entry, chosen = _catalogue().get(name) or abort(404), _chosen()
    with _history() as history:
        found = entry.run(history, chosen.selection)
    site = current_site()
    return render_template(
        "reports/report.html",
        name=name,
        title=entry.title,
        report=found,
        chosen=chosen,
        baselines={each.name: site.reports.baseline_for(each.name) for each in site.services},
        charts=charts,
    )


@blueprint.get("/<name>.csv")
@requires(Role.MANAGER)
def download(name: str) -> ResponseReturnValue:
    entry, selection = _catalogue().get(name) or abort(404), _chosen().selection
    with _history() as history:
        content = as_csv(entry.run(history, selection))
    file_name = f"{name}-{selection.first}-to-{selection.last}.csv"
    return send_file(BytesIO(content), "text/csv", as_attachment=True, download_name=file_name)


@blueprint.post("/covers")
@requires(Role.MANAGER)
def set_baselines() -> ResponseReturnValue:
    site = current_site()
    # One for a service that only a special date has is not on this form, and stays.
    shown = {each.name.casefold() for each in site.services}
    saved = site.reports.covers_baseline
    baselines = {name: covers for name, covers in saved.items() if name.casefold() not in shown}
    for service in site.services:
        box = f"baseline-{service.name}"
        try:
            baselines |= {service.name: int(posted(box))} if posted(box) else {}
        except ValueError:
            raise Refused("A baseline is a whole number of covers.", box) from None
    with changing_the_site() as document:
        put(document.table("reports"), {"covers_baseline": baselines or None})
    return redirect(url_for(".report", name="covers", **_chosen().arguments))


@blueprint.get("/visit/<int(max=1000000000000):number>")
@requires(Role.MANAGER)
def visit(number: int) -> ResponseReturnValue:
    with _history() as history:
        (found,) = read_visits(history, visits.c.id == number) or abort(404)
        return render_template("reports/visit.html", visit=found, moments=timeline(history, found))


@blueprint.get("/party/<path:party>")
@requires(Role.MANAGER)
def party(party: str) -> ResponseReturnValue:
    with _history() as history:
        found = latest_visit(history, party) or abort(404)
    return redirect(url_for(".visit", number=found.id))


def _history() -> AbstractContextManager[Connection]:
    return reading(office().database)


def _catalogue() -> dict[str, Entry]:
    return catalogue(current_site().reports)


def _today() -> date:
    return business_day(current_site(), now())


def _chosen() -> Chosen:
    site = current_site()
    return Chosen(request.args, _today(), [each.name for each in site.services]).at(site, now())
