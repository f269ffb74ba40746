"""Closing the night: settling what is left, and telling the manager how it went."""

from collections import Counter
from datetime import timedelta
from statistics import median

from appliance.floor.tables import is_occupied, vacate
from appliance.house import House
from appliance.outbox.budget import SPENT, is_spent
from appliance.outbox.texts import is_left_to_staff, queue_text
from appliance.reservations.book import on_the_day_of
from appliance.reservations.holding import they_came
from appliance.reservations.model import EXPECTED, Reservation, Standing
from appliance.reservations.stand import mark_no_show
from appliance.rulebook import Refused, Rulebook, doubt
from appliance.shift.undo import offer_undo
from appliance.site.hours import business_day, openings_from
from appliance.waitlist.leaving import sweep
from appliance.waitlist.model import FINISHED, IN_LINE, Party
from appliance.waitlist.telling import ask_host_to_say_closed, text_party, why_texts_wait, words
from broker import notation
from broker.messages.kinds import TextKind
from broker.messages.nights import NightAsk, NightClose, NightSummary
from broker.messages.shift import ShiftChanged
from broker.messages.vocabulary import Source, Stage

SUMMARY_LASTS_MINUTES = 12 * 60
GONE_HOME_AFTER = timedelta(hours=3)
"""A party that was left on the list for this long is not woken by a text."""

rules = Rulebook()


@rules.on(NightAsk)
def summarise(house: House, query: NightAsk) -> NightSummary:
    manager = house.site.restaurant.manager_mobile
    return NightSummary(
        figures=_figures(house),
        to_settle=_to_settle(house),
        closed=house.shift.closed_on == business_day(house.site, house.now),
        texts_manager=bool(manager) and manager not in house.opt_outs,
    )


@rules.on(NightClose)
def close_the_night(house: House, command: NightClose) -> None:
    today, shift, left = business_day(house.site, house.now), house.shift, _to_settle(house)
    if shift.closed_on == today and not left:
        raise Refused("The night is closed already")
    if left:
        doubt(house, " ".join(left))
    for booking in _never_came(house):
        mark_no_show(house, booking)
    for party in house.parties:
        may_be_waiting = _may_be_waiting(house, party)
        if party.stage not in FINISHED:
            sweep(house, party)
        if may_be_waiting:
            _say_we_have_closed(house, party)
    vacate(house, tuple(table.id for table in house.tables if is_occupied(table)))
    for party in house.parties:
        party.bar_seats = ()
    if _takes_remote_joins(house):
        shift.paused = True
        house.emit(ShiftChanged(pace_minutes=shift.pace_minutes, paused=True))
    shift.closed_on = today
    restaurant = house.site.restaurant
    if restaurant.manager_mobile:
        body = f"{restaurant.name}, {notation.date_name(today)}: {' '.join(_figures(house))}"
        manager, minutes = restaurant.manager_mobile, SUMMARY_LASTS_MINUTES
        queue_text(house, manager, TextKind.ALERT, body, minutes=minutes, despite_flag=True)
    offer_undo(house, "Closed the night", about="shift")


def _say_we_have_closed(house: House, party: Party) -> None:
    if why := _why_no_text(house, party):
        ask_host_to_say_closed(house, party, why)
    body = words(house, party, "closed_for_tonight")
    text_party(house, party, TextKind.RELEASED, body, true_while=(party.stage,))


def _why_no_text(house: House, party: Party) -> str:
    if is_left_to_staff(house, party.mobile):
        return "Texts paused"
    return why_texts_wait(house, party) or (SPENT if is_spent(house) else "")


def _to_settle(house: House) -> tuple[str, ...]:
    stages = Counter(party.stage for party in house.parties)
    lines = []
    if seated := stages[Stage.SEATED]:
        lines.append(f"Finishes {_parties(seated)} still seated.")
    if waiting := sum(stages[stage] for stage in (*IN_LINE, Stage.INQUIRY)):
        lines.append(f"Takes {_parties(waiting)} off the list.")
    hopeful = [party for party in house.parties if _may_be_waiting(house, party)]
    if texted := sum(not _why_no_text(house, party) for party in hopeful):
        lines.append(f"Texts {_parties(texted)} to say that you have closed.")
    if untold := len(hopeful) - texted:
        lines.append(f"{_parties(untold)} cannot be texted: tell them yourself.")
    if missed := len(_never_came(house)):
        lines.append(f"Marks {notation.count(missed, 'booking')} as no-show.")
    if _takes_remote_joins(house):
        lines.append("Pauses remote joins, since the last seating is still to come.")
    return tuple(lines)


def _figures(house: House) -> tuple[str, ...]:
    """No guest is named, so the text needs no erasing."""
    today = business_day(house.site, house.now)
    parties = [party for party in house.parties if party.day == today]
    seated = [party for party in parties if party.seated_at]
    stages = Counter(party.stage for party in parties if not party.swept)
    unseated = sum(not party.seated_at and party.swept for party in parties)
    standings = Counter(each.standing for each in on_the_day_of(house, house.now))
    waits = [
        (party.seated_at - party.joined_at) / timedelta(minutes=1)
        for party in seated
        if party.seated_at and party.seated_at > party.joined_at
        if party.source is not Source.RESERVATION
    ]
    by_server = Counter(party.server for party in seated if party.server for _ in range(party.size))
    covers = notation.count(sum(party.size for party in seated), "cover")
    no_shows = notation.count(stages[Stage.NO_SHOW] + standings[Standing.NO_SHOW], "no-show")
    lines = [
        f"{covers} in {_parties(len(seated))}, {standings[Standing.ARRIVED]} of them booked.",
        f"{stages[Stage.WALKED_AWAY]} walked away, {no_shows}.",
    ]
    if unseated:
        lines.append(f"{_parties(unseated)} taken off the list at closing.")
    if waits:
        lines.append(f"Median wait {median(waits):.0f} min, longest {max(waits):.0f}.")
    if allergies := sum(bool(party.allergy) for party in seated):
        lines.append(f"{notation.count(allergies, 'allergy table')}.")
    if by_server:
        shares = (f"{name} {number}" for name, number in by_server.most_common())
        lines.append(f"Covers: {', '.join(shares)}.")
    return tuple(lines)


def _may_be_waiting(house: House, party: Party) -> bool:
    return party.stage in IN_LINE and house.now - party.joined_at < GONE_HOME_AFTER


def _never_came(house: House) -> list[Reservation]:
    """One that is not yet late, that its feed has dropped, or whose number is here, is left."""
    late_by = house.now - timedelta(minutes=house.site.reservations.late_minutes)
    in_line = {party.mobile for party in house.parties if party.mobile and party.stage in IN_LINE}
    return [
        each
        for each in on_the_day_of(house, house.now)
        if each.standing in EXPECTED and each.starts <= late_by and not each.missing
        if each.mobile not in in_line and not they_came(house, each)
    ]


def _takes_remote_joins(house: House) -> bool:
    today = business_day(house.site, house.now)
    to_come = any(each.day == today for each in openings_from(house.site, house.now, days=0))
    return to_come and not house.shift.paused


def _parties(number: int) -> str:
    return notation.count(number, "party", "parties")
