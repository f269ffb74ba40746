"""Bookings made in the restaurant's own book: where from, how far ahead, and how they ended."""

from collections import Counter, defaultdict

from sqlalchemy import ColumnElement, Connection, case, func, inspect, select

from appliance.reports.figures import (
    SHARE,
    Figure,
    Measure,
    Report,
    Row,
    Unit,
    counted,
    percent,
    share_row,
)
from appliance.reports.selection import Selection
from appliance.store.history_tables import own_bookings, visits

_HOUR, _DAY = 3600, 86_400
_AHEAD = {
    "Under 3 hours": 3 * _HOUR,
    "3–24 hours": _DAY,
    "1–3 days": 3 * _DAY,
    "3–7 days": 7 * _DAY,
    "1–4 weeks": 28 * _DAY,
}
_BANDS = (*_AHEAD, "Over 4 weeks")
_MEASURES = (
    Measure("Bookings"),
    Measure("Cancelled", Unit.PERCENT),
    Measure("No-shows", Unit.PERCENT),
)
_NOTE = "No-shows are a share of those not cancelled, on nights when the stand was used."


def own_book(history: Connection, selection: Selection) -> Report:
    made = own_bookings.c
    stand_was_used = select(visits.c.id).where(selection.same_night(visits, own_bookings)).exists()
    facts = (
        select(
            made.channel,
            _band(made.starts_at - made.booked_at).label("ahead"),
            _band(made.starts_at - made.cancelled_at).label("notice"),
            case(
                ((made.outcome == "cancelled") | stand_was_used, made.outcome), else_="unknown"
            ).label("ended"),
        )
        .where(selection.covers(own_bookings))
        .subquery()
    )
    query = select(*facts.c, func.count().label("many")).group_by(*facts.c)
    # A backup from before the own book is read as it is.
    rows = history.execute(query).all() if inspect(history).has_table(own_bookings.name) else ()
    by_source, by_lead = (defaultdict[object, Counter[str]](Counter) for _ in range(2))
    notice: Counter[int] = Counter()
    for row in rows:
        channel, ahead, cancelled_ahead, outcome, count = (
            row.channel,
            row.ahead,
            row.notice,
            row.ended,
            row.many,
        )
        by_source[channel][outcome] += count
        by_lead[ahead][outcome] += count
        notice[cancelled_ahead] += count * (outcome == "cancelled")
    if not rows:
        return Report("No booking was made in the restaurant’s own book.")
    sources = sorted(by_source.items(), key=lambda pair: -pair[1].total())
    total, cancelled, missed = _row("", sum(by_source.values(), Counter())).values
    notices = (
        share_row(_BANDS[band], n, notice.total()) for band, n in sorted(notice.items()) if n
    )
    figures = (
        Figure(
            "By source",
            _MEASURES,
            tuple(_row(str(k).capitalize(), v) for k, v in sources),
            note=_NOTE,
        ),
        Figure(
            "By how far ahead they booked",
            _MEASURES,
            tuple(
                _row(label, by_lead[band]) for band, label in enumerate(_BANDS) if band in by_lead
            ),
        ),
        Figure("Cancellations, by the notice given", (SHARE, Measure("Cancelled")), tuple(notices)),
    )
    rest = "" if missed is None else f", and {SHARE.show(missed)} of the rest never came"
    return Report(
        f"{counted(int(total or 0), 'booking was', 'bookings were')} made here: "
        f"{SHARE.show(cancelled)} were cancelled{rest}.",
        tuple(figure for figure in figures if figure.rows),
    )


def _band(seconds: ColumnElement[int]) -> ColumnElement[int]:
    limits = ((seconds < limit, band) for band, limit in enumerate(_AHEAD.values()))
    return case(*limits, else_=len(_AHEAD))


def _row(label: str, ended: Counter[str]) -> Row:
    cancelled = percent(ended["cancelled"], ended.total())
    missed = percent(ended["no_show"], ended["no_show"] + ended["came"])
    aside = f"{SHARE.show(cancelled)} cancelled, {SHARE.show(missed)} no-shows"
    return Row(label, (ended.total(), cancelled, missed), aside=aside)
